// What the conformance suite leaves out: older semantics, the ledger's limits, and hostile scripts.
#include "plutus/script.hpp"

#include <random>
#include <thread>

#include "cbor/writer.hpp"
#include "plutus/assets.hpp"
#include "plutus/data.hpp"
#include "plutus/machine.hpp"
#include "plutus/text.hpp"
#include "plutus/well_formed.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::plutus;

namespace {

using enum Language;

constexpr Budget kAmple{1000000, 1000000};
const std::string kOutOfBudget = "it ran out of budget";

/// Every step then costs one unit, and a builtin about as many as its operands have words.
CostModel unitCosts(Language language, unsigned protocol) { return {language, protocol, std::vector<i64>(400, 1)}; }

std::string repeat(std::string_view text, size_t times) {
  std::string result;
  for (size_t i = 0; i < times; ++i) result += text;
  return result;
}

// Terms in flat, as strings of bits.
const std::string kDelay = "0001", kLambda = "0010", kApply = "0011", kForce = "0101", kError = "0110";
const std::string kUnit = "0100 10011 0", kInnermost = "0000 00000001";
std::string builtin(unsigned tag) { return "0111" + std::bitset<7>(tag).to_string(); }
std::string constr(size_t units) { return "1000 00000000" + repeat("1" + kUnit, units) + "0"; }
/// The empty list of lists of … of units.
std::string nestedList(size_t depth) { return "0100" + repeat("10111 10101", depth) + "10011 0 0"; }

Bytes script(std::string bits, u8 minorVersion = 0) {
  std::erase(bits, ' ');
  bits += std::string(7 - bits.size() % 8, '0') + "1";
  Bytes flat{1, minorVersion, 0};
  for (size_t at = 0; at < bits.size(); at += 8) flat.push_back(static_cast<u8>(std::stoi(bits.substr(at, 8), {}, 2)));
  return cbor::Writer().bytes(flat).take();
}

std::string failureOf(const Bytes& serialised, Language language, unsigned protocol) {
  return runScript(serialised, {}, unitCosts(language, protocol), kAmple).failure;
}

/// The result, or why there is none.
std::string evaluateText(const std::string& term, Language language, unsigned protocol, Budget limit = kAmple) {
  const auto program = test::parseProgram("(program 1.1.0 " + term + ")");
  Meter meter(limit);
  try {
    return test::showResult(*program, unitCosts(language, protocol), meter);
  } catch (const ScriptFailure& failure) {
    return failure.what();
  }
}

}  // namespace

TEST_CASE("a language and its builtins are well formed only from their protocol versions") {
  struct Row {
    std::string term;
    std::array<unsigned, 3> since;
  };
  for (const Row& row : {Row{kUnit, {5, 7, 9}}, Row{builtin(50), {5, 7, 9}}, Row{builtin(51), {11, 7, 9}},
                         Row{builtin(52), {11, 8, 9}}, Row{builtin(54), {11, 11, 9}}, Row{builtin(72), {11, 11, 9}},
                         Row{builtin(73), {11, 10, 9}}, Row{builtin(75), {11, 11, 10}}, Row{builtin(86), {11, 11, 10}},
                         Row{builtin(87), {11, 11, 11}}, Row{builtin(100), {11, 11, 11}}}) {
    for (const Language language : {V1, V2, V3}) {
      const unsigned since = row.since[static_cast<size_t>(language)];
      CHECK(isWellFormed(language, since, script(row.term)));
      CHECK_FALSE(isWellFormed(language, since - 1, script(row.term)));
    }
  }
  CHECK_FALSE(isWellFormed(V3, 11, script(builtin(101))));
}

TEST_CASE("only V1 and V2 allow bytes after the CBOR, and none allows them after the program") {
  Bytes trailing = script(kUnit);
  trailing.push_back(0);
  CHECK(isWellFormed(V1, 10, trailing));
  CHECK(isWellFormed(V2, 10, trailing));
  CHECK_FALSE(isWellFormed(V3, 10, trailing));
  CHECK_FALSE(isWellFormed(V1, 10, script(kUnit + "000001")));
  CHECK_FALSE(isWellFormed(V1, 10, script(kApply + kUnit)));
  CHECK_FALSE(isWellFormed(V1, 10, {}));
}

TEST_CASE("protocol 11 limits a constructor's fields and a constant's type") {
  CHECK(isWellFormed(V3, 11, script(constr(1024), 1)));
  CHECK_FALSE(isWellFormed(V3, 11, script(constr(1025), 1)));
  CHECK(isWellFormed(V3, 10, script(constr(1025), 1)));
  CHECK(isWellFormed(V3, 11, script(nestedList(15))));
  CHECK_FALSE(isWellFormed(V3, 11, script(nestedList(16))));
  CHECK(isWellFormed(V3, 10, script(nestedList(16))));
}

TEST_CASE("a version of Plutus Core that is not available fails in phase 2, not in phase 1") {
  CHECK(isWellFormed(V2, 10, script(kUnit, 1)));
  CHECK(failureOf(script(kUnit, 1), V2, 10) == "its version of Plutus Core is not available");
  CHECK(failureOf(script(kUnit, 1), V2, 11).empty());
  CHECK(failureOf(script(kUnit, 1), V3, 9).empty());
  CHECK(failureOf(script(kUnit, 2), V3, 11) == "its version of Plutus Core is not available");
  CHECK_FALSE(isWellFormed(V3, 11, script(constr(0), 0)));
}

TEST_CASE("an unbound variable fails a script that never reaches it, unless it is inside a constr or case") {
  const std::string dropArgument = kApply + kLambda + kUnit + kDelay;
  CHECK(failureOf(script(dropArgument + kError), V3, 10).empty());
  CHECK(failureOf(script(dropArgument + kInnermost), V3, 10) == "it has an unbound variable");
  CHECK(failureOf(script(dropArgument + "1000 00000000 1" + kInnermost + "0", 1), V3, 10).empty());
}

TEST_CASE("a V3 script must return unit") {
  CHECK(failureOf(script(kDelay + kError), V2, 10).empty());
  CHECK(failureOf(script(kDelay + kError), V3, 10) == "it did not return unit");
}

TEST_CASE("a budget can be spent to the last unit, and arguments are paid for") {
  const Value argument = Value::ofInteger(7).asData();
  const auto run = [&](Budget limit) {
    return runScript(script(kLambda + kUnit), {&argument, 1}, unitCosts(V3, 10), limit);
  };
  // The start, the application, the lambda, the argument and the body.
  CHECK(run({5, 5}).succeeded());
  CHECK(run(kAmple).spent == Budget{5, 5});
  CHECK(run({4, 5}).failure == kOutOfBudget);
  CHECK(run({5, 4}).failure == kOutOfBudget);
}

TEST_CASE("what a short list of parameters leaves out cannot be afforded") {
  const CostModel costs(V2, 10, std::vector<i64>(175, 1));
  CHECK(costs.of(Builtin::verifySchnorrSecp256k1Signature).memory({}) == 1);
  CHECK(costs.of(Builtin::integerToByteString).cpu({1, 1, 1}) == kMaxCost);
  CHECK(costs.of(Step::Case) == Budget{kMaxCost, kMaxCost});
}

TEST_CASE("meanings change with the language and at protocol 11") {
  const std::string cons = "[(builtin consByteString) (con integer -18446744073709551617) (con bytestring #)]";
  CHECK(evaluateText(cons, V2, 11) == "#ff");
  CHECK(evaluateText(cons, V3, 10).starts_with("it gave consByteString"));

  const std::string shift = "[(builtin rotateByteString) (con bytestring #01) (con integer 18446744073709551617)]";
  CHECK(evaluateText(shift, V3, 10) == "#02");
  CHECK(evaluateText(shift, V3, 11).starts_with("it gave rotateByteString"));

  const std::string tag = "[(builtin serialiseData) [(builtin constrData) (con integer -1) (con (list data) [])]]";
  CHECK(evaluateText(tag, V3, 10) == "#d866822080");
  CHECK(evaluateText(tag, V3, 11).starts_with("it gave constrData"));

  const std::string index = "[(builtin indexByteString) (con bytestring #" + repeat("07", 65537) + ") (con integer 0)]";
  CHECK(evaluateText(index, V3, 10) == "(integer 7)");
  CHECK(evaluateText(index, V3, 11).starts_with("it gave indexByteString"));

  const std::string cases = "(case (con bool True) (error) (con unit ()))";
  CHECK(evaluateText(cases, V3, 10).starts_with("it took cases"));
  CHECK(evaluateText(cases, V3, 11) == "()");
}

TEST_CASE("our own hashes give the published results for messages of several blocks") {
  const auto hash = [](const char* name, ByteView message) {
    return evaluateText(format("[(builtin {}) (con bytestring #{})]", name, message), V3, 10);
  };
  CHECK(hash("ripemd_160", asBytes("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq")) ==
        "#12a053384a9c0c88e405a06c27dcf49ada62eb2b");
  CHECK(hash("ripemd_160", asBytes(repeat("1234567890", 8))) == "#9b752e45573d4b39f4dbd3323cab82bf63326bfb");
  CHECK(hash("keccak_256", Bytes(200, 0xa3)) == "#3a57666b048777f2c953dc4456f45a2588e1cb6f2da760122d530ac2ce607d4a");
}

TEST_CASE("deep terms and types need no stack") {
  constexpr size_t kDepth = 100000;
  CHECK(failureOf(script(repeat(kForce, kDepth) + repeat(kDelay, kDepth) + kUnit), V3, 10).empty());
  CHECK(failureOf(script(repeat(kApply + kLambda, kDepth) + kInnermost + repeat(kUnit, kDepth)), V3, 10).empty());
  CHECK(isWellFormed(V3, 10, script(nestedList(kDepth / 4))));
}

TEST_CASE("a long list of huge tuples of units is decoded without copies") {
  const std::string tuple = repeat(
                                "10111 10111"
                                "10110 10011",
                                2000) +
                            "10011";
  CHECK(isWellFormed(V2, 10, script("0100 10111 10101" + tuple + "0" + repeat("1", 60000) + "0")));
}

TEST_CASE("endless and explosive scripts run out of budget") {
  const auto loop = [](const std::string& next, const std::string& first) {
    return format("[(lam f [f f {}]) (lam f (lam x [f f {}]))]", first, next);
  };
  CHECK(evaluateText("[(lam x [x x]) (lam x [x x x])]", V3, 10) == kOutOfBudget);
  CHECK(evaluateText(loop("[(builtin appendByteString) x x]", "(con bytestring #00)"), V3, 10) == kOutOfBudget);
  CHECK(evaluateText(loop("[(builtin multiplyInteger) x x]", "(con integer 3)"), V3, 10) == kOutOfBudget);

  // Each application doubles the size of the data.
  const std::string twice = "(lam d [(builtin listData) [cons d [cons d (con (list data) [])]]])";
  const auto withHugeData = [&](const std::string& use) {
    const std::string huge = repeat("[twice ", 80) + "(con data (I 0))" + repeat("]", 80);
    return evaluateText(
        format("[(lam cons [(lam twice [(lam x {}) {}]) {}]) (force (builtin mkCons))]", use, huge, twice), V3, 10);
  };
  CHECK(withHugeData("[(builtin serialiseData) x]") == kOutOfBudget);
  CHECK(withHugeData("[(builtin equalsData) x x]") == kOutOfBudget);
  CHECK(withHugeData("[(builtin equalsData) x (con data (List [I 0]))]") == "False");
}

TEST_CASE("a budget that pays for more memory than there is gives an error, not a verdict") {
  const std::string doubling =
      "[(lam f [f f (con bytestring #00)]) (lam f (lam x [f f [(builtin appendByteString) x x]]))]";
  CHECK_THROWS_WITH_AS(evaluateText(doubling, V3, 10, {kMaxCost, kMaxCost}), "a Plutus script needs over 256 MiB",
                       Error);
}

TEST_CASE("deep data is decoded, compared and encoded without a stack") {
  constexpr size_t kDepth = 100000;
  const Bytes encoded = fromHex(repeat("d8799f", kDepth) + "00" + repeat("ff", kDepth));
  const Bytes other = fromHex(repeat("d87981", kDepth) + "01");
  Arena arena;
  const DataBuilder data(arena);
  const Value deep = data.decode(encoded);
  CHECK(dataSize(deep) == 4 * kDepth + 5);
  CHECK(equalData(deep, data.decode(encoded)));
  CHECK_FALSE(equalData(deep, data.decode(other)));
  CHECK(encodeData(deep) == encoded);
}

TEST_CASE("data has many encodings, and serialises to one") {
  const auto normalised = [](const std::string& hex) {
    Arena arena;
    return toHex(encodeData(DataBuilder(arena).decode(fromHex(hex))));
  };
  CHECK(normalised("d8669f0180ff") == "d87a80");
  CHECK(normalised("d8668207820102") == "d905009f0102ff");
  CHECK(normalised("d9057880") == "d9057880");
  CHECK(normalised("d8668218809fff") == "d86682188080");
  CHECK(normalised("bf01020102ff") == "a201020102");
  CHECK(normalised("c2420001") == "01");
  CHECK(normalised("c348ffffffffffffffff") == "3bffffffffffffffff");
  CHECK(normalised("c35f4101480000000000000000ff") == "c349010000000000000000");
  CHECK(normalised("5f41aa5840" + repeat("aa", 64) + "ff") == "5f5840" + repeat("aa", 64) + "41aaff");
  for (const std::string& bad : std::vector<std::string>{"5841" + repeat("aa", 65), "d8024101", "d9057980", "d87880",
                                                         "6161", "f6", "bf01ff", "d866830080", "8201", "c201"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(normalised(bad), FormatError);
  }
}

TEST_CASE("a value stays sorted and counted through insertions and removals") {
  std::array<u8, 24> keys;
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<u8>(i);
  std::mt19937 random(1);
  std::map<u8, std::map<u8, int>> model;
  Arena arena;
  Assets assets;
  for (int round = 0; round < 3000; ++round) {
    const u8 policy = random() % keys.size(), name = random() % (policy + 1U);
    const int quantity = random() % 2 == 0 ? 0 : round % 500 == 0 ? -1 : round;
    assets = assets.with(arena, {{&keys[policy], 1}, {&keys[name], 1}, quantity});
    model[policy][name] = quantity;
    if (quantity == 0) model[policy].erase(name);
    if (model[policy].empty()) model.erase(policy);
    if (round % 25 != 0) continue;

    std::vector<std::array<int, 3>> expected, found;
    size_t mostNames = 0;
    for (const auto& [key, names] : model) {
      mostNames = std::max(mostNames, names.size());
      for (const auto& entry : names) expected.push_back({key, entry.first, entry.second});
    }
    for (const Asset& asset : assets.sorted())
      found.push_back({asset.policy[0], asset.name[0], static_cast<int>(asset.quantity)});
    REQUIRE(found == expected);
    REQUIRE(assets.size() == expected.size());
    REQUIRE(assets.depth() == static_cast<u32>(std::bit_width(model.size()) + std::bit_width(mostNames)));
    REQUIRE(assets.hasNegative() ==
            std::any_of(found.begin(), found.end(), [](const auto& asset) { return asset[2] < 0; }));
  }
}

TEST_CASE("a cached script is priced and hashed as it is asked for, not as it was before") {
  const Bytes serialised = script(kForce + kDelay + kUnit);
  for (const i64 price : {1, 7, 1}) {
    const auto costs = CostModel::shared(V2, 10, std::vector<i64>(400, price));
    CHECK(runScript(serialised, {}, *costs, kAmple).spent == Budget{4 * price, 4 * price});
  }
  CHECK(CostModel::shared(V1, 10, std::vector<i64>(400, 1))->language() == V1);
  CHECK(CostModel::shared(V2, 8, std::vector<i64>(400, 1))->protocolMajor() == 8);

  // The hashes of the well-known script that always succeeds, and of bytes that are no script.
  using chain::ScriptLanguage;
  const Bytes succeeds = fromHex("4d01000033222220051200120011");
  for (int round = 0; round < 2; ++round) {
    CHECK(toHex(hashOf({ScriptLanguage::PlutusV1, succeeds})) ==
          "67f33146617a5e61936081db3b2117cbf59bd2123748f58ac9678656");
    CHECK(toHex(hashOf({ScriptLanguage::PlutusV2, succeeds})) ==
          "793f8c8cffba081b2a56462fc219cc8fe652d6a338b62c7b134876e7");
    CHECK(toHex(hashOf({ScriptLanguage::PlutusV2, fromHex("00")})) ==
          "1c08800d8c82a42adb1a41b97396718806c4e6cac8a4d19ebe224098");
  }
}

TEST_CASE("the meter is exact at the ends of 64 bits") {
  Meter meter(Budget{kMaxCost, 10});
  meter.spend({-5, 10});
  meter.spend({kMaxCost, 0});
  CHECK(meter.spent() == Budget{kMaxCost - 5, 10});
  meter.spend({5, 0});
  CHECK_THROWS_AS(meter.spend({1, 0}), ScriptFailure);
}

TEST_CASE("threads share the cache while it evicts") {
  // Each decodes to about 2 MB, so together they fill both generations.
  std::vector<Bytes> scripts;
  for (size_t i = 0; i < 30; ++i) {
    Bytes flat{1, 0, 0};
    flat.resize(70000 + i, 0x11);
    flat.push_back(0x61);
    scripts.push_back(cbor::Writer().bytes(flat).take());
  }
  const auto countSuccesses = [&](size_t& count) {
    for (const Bytes& serialised : scripts) count += failureOf(serialised, V2, 10).empty();
  };
  size_t here = 0, there = 0;
  std::thread thread([&] { countSuccesses(there); });
  countSuccesses(here);
  thread.join();
  CHECK(here == scripts.size());
  CHECK(there == scripts.size());
}
