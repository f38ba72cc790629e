// Which eras' decoders take each encoding, as read from the Haskell ledger.
#include "chain/block.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::chain;

namespace {

std::string repeated(std::string_view hex, size_t times) {
  std::string result;
  for (; times > 0; --times) result += hex;
  return result;
}

/// Hex with spaces, in which `<n>` stands for a byte string of n zeros and `'n'` for a text of n letters.
Bytes assemble(std::string_view source) {
  std::string hex;
  for (size_t at = 0; at < source.size(); ++at) {
    const bool text = source[at] == '\'';
    if (text || source[at] == '<') {
      const size_t end = source.find(text ? '\'' : '>', at + 1);
      const size_t size = std::stoul(std::string(source.substr(at + 1, end - at - 1)));
      const FixedBytes<2> digits{{static_cast<u8>(size >> 8), static_cast<u8>(size)}};
      hex += size > 255 ? "59" + toHex(digits) : (text ? "78" : "58") + toHex(digits).substr(2);
      hex += repeated(text ? "61" : "00", size);
      at = end;
    } else if (source[at] != ' ') {
      hex += source[at];
    }
  }
  return fromHex(hex);
}

/// One letter for each era that accepts: Shelley, Allegra, Mary, alonZo, Babbage, Conway.
std::string erasThat(const std::function<void(Era)>& decode) {
  std::string letters;
  for (u8 i = 0; i < 6; ++i) {
    try {
      decode(static_cast<Era>(static_cast<u8>(Era::Shelley) + i));
      letters += "SAMZBC"[i];
    } catch (const FormatError&) {
      continue;
    }
  }
  return letters;
}

using Cases = std::initializer_list<std::pair<std::string, const char*>>;

/// Puts each case's source in the place of the `{}` in a transaction.
void checkIn(std::string_view frame, Cases cases) {
  for (const auto& [source, eras] : cases) {
    const Bytes tx = assemble(format(frame, source));
    CHECK_MESSAGE(erasThat([&tx](Era era) { decodeTx(tx, era); }) == eras, source.substr(0, 100));
  }
}

constexpr std::string_view kBody = "a4 0080 0180 0200 0300";
constexpr std::string_view kBodyField = "83 a5 0080 0180 0200 0300 {} a0 f6";
constexpr std::string_view kWitnessField = "83 a4 0080 0180 0200 0300 a1 {} f6";

std::string address() { return "581d61" + repeated("00", 28); }
std::string account() { return "581de1" + repeated("00", 28); }
std::string pool(std::string_view margin, std::string_view relays, std::string_view rest = "f6") {
  return format("8a 03 <28> <32> 00 00 {} {} 80 {} {}", margin, account(), relays, rest);
}

std::string header(Era era, std::string_view height = "00") {
  if (era >= Era::Babbage) {
    return format("82 8a {} 00 f6 <32> <32> 82<64><80> 00 <32> 84 <32> 00 00 <64> 82 00 00 <448>", height);
  }
  return format("82 8f {} 00 f6 <32> <32> 82<64><80> 82<64><80> 00 <32> <32> 00 00 <64> 00 00 <448>", height);
}

/// A block of two transactions.
Bytes block(Era era, std::string_view witnesses, std::string_view auxiliary, std::string_view invalid) {
  const bool flags = era >= Era::Alonzo;
  return assemble(format("82 0{} {} {} 82 {} {} {} {} {}", static_cast<int>(era), flags ? "85" : "84", header(era),
                         kBody, kBody, witnesses, auxiliary, flags ? invalid : ""));
}

}  // namespace

TEST_CASE("a transaction's fields") {
  checkIn("{}", {
                    {"83 a3 0080 0180 0200 a0 f6", "AMZBC"},
                    {"83 a3 0080 0180 0300 a0 f6", ""},
                    {"9f bf 009fff 019fff 021800 0300 ff bfff f6 ff", "SAMZBC"},
                    {format("84 {} a0 f4 f6", kBody), "ZBC"},
                    {format("83 {} a0 f6 00", kBody), ""},
                });
  checkIn(kBodyField, {
                          {"0200", ""},
                          {"0800", "AMZBC"},
                          {"09f6", "A"},
                          {"09a0", "MZB"},
                          {"09 a1 <28> a1 40 3b7fffffffffffffff", "MZBC"},
                          {"09 a1 <28> a1 40 1b8000000000000000", ""},
                          {"0a00", ""},
                          {"0f01", "ZBC"},
                          {"0f02", ""},
                          {"1100", "BC"},
                          {"1601", "C"},
                          {"1600", ""},
                      });
}

TEST_CASE("sets, duplicates and empty fields") {
  checkIn(kBodyField, {
                          {"0d 80", "ZB"},
                          {"0d 82 82<32>00 82<32>1800", "ZB"},
                          {"0d d90102 81 82<32>00", "C"},
                          {"0d d90103 81 82<32>00", ""},
                          {"0d 81 82<32>1a00010000", ""},
                          {"04 80", "SAMZB"},
                          {"04 82 8200 8200<28> 9f00 8200<28> ff", "SAMZB"},
                          {"04 82 8200 8200<28> 8200 8201<28>", "SAMZBC"},
                          {"05 a0", "SAMZB"},
                          {format("05 a2 {}00 {}01", account(), account()), "SAMZB"},
                          {"13 a1 8204<28> a0", ""},
                          {"13 a1 8204<28> a1 82<32>00 8202f6", "C"},
                          {"13 a1 8205<28> a1 82<32>00 8202f6", ""},
                      });
  const std::string info = format("84 00 {} 8106 82'1'<32>", account());
  checkIn(kBodyField, {{"14 81" + info, "C"}, {"14 82" + info + info, ""}});
  checkIn(kWitnessField, {
                             {"00 80", "SAMZB"},
                             {"00 82 82<32><64> 82<32><64>", "SAMZBC"},
                             {"00 d90102 81 82<32><64>", "C"},
                             {"00 81 82<32><63>", ""},
                             {"02 81 84<32><64><5><0>", "SAMZBC"},
                             {"03 82 <1><1>", "ZB"},
                             {"04 82 00 00", "ZBC"},
                             {"06 80", "ZB"},
                             {"06 81 <1>", "BC"},
                             {"07 81 <1>", "C"},
                             {"05 80", "ZB"},
                             {"05 81 84 04 00 00 820000", "C"},
                             {"05 81 84 00 00 00 82 1b8000000000000000 00", ""},
                             {"05 a2 820000 8200820000 820000 8200820000", "C"},
                             {"05 a1 820000 9f00820000ff", ""},
                         });
}

TEST_CASE("outputs") {
  const auto holding = [](std::string_view assets) { return format("82 {} 82 00 {}", address(), assets); };
  const auto manyAssets = [&](size_t count) {
    std::string assets = "a1 <28> bf";
    for (size_t i = 0; i < count; ++i) assets += "44" + toHex(asBytes(toText(1000 + i))) + "01";
    return holding(assets + "ff");
  };
  checkIn("83 a4 0080 01 81 {} 0200 0300 a0 f6", {
                                                     {format("83 {} 00 <32>", address()), "ZBC"},
                                                     {format("a2 00{} 0100", address()), "BC"},
                                                     {format("a1 00{}", address()), ""},
                                                     {format("a3 00{} 0100 02 8201 d8184100", address()), "BC"},
                                                     {format("a3 00{} 0100 02 8201 d818420000", address()), ""},
                                                     {format("a3 00{} 0100 03 d81843820340", address()), "C"},
                                                     {holding("a0"), "MZBC"},
                                                     {holding("a1 <28> a0"), "MZB"},
                                                     {holding("a1 <28> a1 <32> 00"), "MZB"},
                                                     {holding("a1 <28> a1 <33> 01"), ""},
                                                     {holding("a1 <28> a1 40 20"), ""},
                                                     {holding("a1 <28> a2 40 01 40 02"), "MZB"},
                                                     {holding("a2 <28> a1 40 01 <28> a1 <1> 01"), "MZB"},
                                                     {manyAssets(1488), "MZBC"},
                                                     {manyAssets(1489), ""},
                                                 });
}

TEST_CASE("certificates and updates") {
  const std::string half = "d81e820102";
  checkIn(format(kBodyField, "04 81 {}"),
          {
              {"84 05 <28><28><32>", "SAMZB"},
              {"82 06 82 01 a1 8200<28> 20", "SAMZB"},
              {"83 09 8200<28> 8102", "C"},
              {"84 09 8200<28> 8102 00", ""},
              {"83 02 8200<28> <27>", ""},
              {pool(half, "83 8400 01 <4> <16> 8301 f6 '64' 8202 '1'"), "SAMZBC"},
              {pool(half, "81 8400 f6 <5> f6"), ""},
              {pool(half, "81 8202 '65'"), "C"},
              {pool(half, "80", "82 '129' <32>"), ""},
              {pool(half, "80", "82 61ff <32>"), ""},
              {pool("d81e820302", "80"), ""},
              {pool("d81e820000", "80"), ""},
              {pool("820102", "80"), ""},
              {pool("d81e822021", "80"), "SAMZBC"},
              {pool("d81e82 c249010000000000000000 c249020000000000000000", "80"), "SAMZBC"},
              {pool("d81e82 01 c249020000000000000000", "80"), ""},
          });
  for (const auto& [source, eras] : Cases{{"a1 0f00", "SAM"},
                                          {"a1 0c d81e820001", "SAMZ"},
                                          {"a1 0e 820400", "AMZB"},
                                          {"a1 1100", "ZBC"},
                                          {"a1 12 a1 00 8100", "C"},
                                          {"a1 12 a1 00 98a6" + repeated("20", 166), "ZBC"},
                                          {"a1 181e 00", "C"},
                                          {"a1 04 1a00010000", ""},
                                          {"a2 0000 0000", ""}}) {
    const Bytes update = assemble(source);
    CHECK_MESSAGE(erasThat([&update](Era era) { decodeParamUpdate(update, era); }) == eras, source);
  }
}

TEST_CASE("Plutus data, native scripts and metadata") {
  checkIn(format(kWitnessField, "04 81 {}"), {
                                                 {"<64>", "ZBC"},
                                                 {"<65>", ""},
                                                 {"5f <64> <64> ff", "ZBC"},
                                                 {"c3 5f <64> <1> ff", "ZBC"},
                                                 {"c2 <65>", ""},
                                                 {"d802 <1>", ""},
                                                 {"d866 9f 05 9f 00 ff ff", "ZBC"},
                                                 {"d90578 80", "ZBC"},
                                                 {"d90579 80", ""},
                                                 {"bf 00 ff", ""},
                                                 {"'1'", ""},
                                                 {repeated("81", 30000) + "00", "ZBC"},
                                                 {repeated("81", 70000) + "00", ""},
                                             });
  checkIn(format(kWitnessField, "01 81 {}"), {
                                                 {"83 03 20 82 8200<28> 9f 02 80 ff", "SAMZBC"},
                                                 {"82 01 81 820400", "AMZBC"},
                                                 {"82 06 00", ""},
                                                 {repeated("820181", 10000) + "820180", "SAMZBC"},
                                             });
  checkIn(format("83 {} a0 {}", kBody, "{}"), {
                                                  {"a1 00 a2 00 7f'1''1'ff 00 5f<1>ff", "SAMZBC"},
                                                  {"a2 0000 0000", "SAMZB"},
                                                  {"a1 00 c2<1>", ""},
                                                  {"a1 00 61ff", ""},
                                                  {"82 a0 80", "AMZBC"},
                                                  {"d90103 a1 02 80", "ZBC"},
                                                  {"d90103 a1 03 80", "BC"},
                                                  {"d90103 a1 05 80", ""},
                                              });
}

TEST_CASE("what is repeated comes out as the ledger holds it") {
  const std::string other = "581c" + repeated("01", 28);
  const Bytes mint =
      assemble(format("a3 {} a3 4162 01 426161 00 426162 02 <28> a1 40 03 <28> a2 4101 04 4101 24", other));
  std::string assets;
  for (const Asset& asset : decodeAssets(mint))
    assets += format("{}.{}={} ", asset.policy[0], asset.name, asset.quantity);
  CHECK(assets == "0.01=-5 1.6162=2 1.62=1 ");

  const Bytes cbor = assemble(
      "84 a3 00 83 82<32>02 82<32>01 82<32>02 0180 0200 a1 05 83 84010001820000 84000002820000 84010003820000 f4 f6");
  const Tx tx = decodeTx(cbor, Era::Babbage);
  CHECK(tx.inputs == std::vector<OutRef>{{{}, 1}, {{}, 2}});
  REQUIRE(tx.witnesses.redeemers.size() == 2);
  CHECK(toHex(tx.witnesses.redeemers[1].data) == "03");
  CHECK(tx.size == cbor.size() - 1);
}

TEST_CASE("a block's parts must agree") {
  const auto eras = [](std::string_view witnesses, std::string_view auxiliary, std::string_view invalid) {
    return erasThat([&](Era era) { decodeBlock(block(era, witnesses, auxiliary, invalid), 1); });
  };
  CHECK(eras("82a0a0", "a101a0", "820001") == "SAMZBC");
  CHECK(eras("81a0", "a0", "80") == "");
  CHECK(eras("83a0a0a0", "a0", "80") == "");
  CHECK(eras("82a0a0", "a102a0", "80") == "");
  CHECK(eras("82a0a0", "a201a001a0", "80") == "SAMZB");
  for (const char* invalid : {"8102", "820100", "820101"}) CHECK(eras("82a0a0", "a0", invalid) == "SAM");

  const Bytes crowded = assemble(format("8207 85 {} 9f {}", header(Era::Conway), repeated(kBody, 65537)));
  CHECK_THROWS_WITH(decodeBlock(crowded, 1), "a block of over 65536 transactions");

  const Bytes item = block(Era::Conway, "82a0a0", "a101a0", "8101");
  const Block decoded = decodeBlock(item, 1);
  CHECK(decoded.txs[0].valid);
  CHECK(!decoded.txs[1].valid);
  CHECK(toHex(decoded.txs[1].auxiliary) == "a0");
}

TEST_CASE("a header is hashed as it came, and signed in its shortest form") {
  for (const Era era : {Era::Mary, Era::Conway}) {
    const auto item = [era](std::string_view height) {
      return assemble(format("82 0{} 85 {}", static_cast<int>(era), header(era, height)));
    };
    const Bytes shortest = item("05");
    const Bytes padded = item("1805");
    CHECK(decodeHeader(shortest, 1).hash != decodeHeader(padded, 1).hash);
    CHECK(decodeHeader(shortest, 1).praos.reencoded == nullptr);
    CHECK(toHex(decodeHeader(shortest, 1).praos.signedBytes) == toHex(decodeHeader(padded, 1).praos.signedBytes));
  }
}

TEST_CASE("an era after Conway asks for an update") {
  CHECK_THROWS_WITH(decodeHeader(fromHex("820880"), 1), "a block is of era 8, which is after Conway: update the app");
}
