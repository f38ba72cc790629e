// Our snapshot file, sound and spoiled.
#include "base/zstd.hpp"
#include "snapshot/ledgers.hpp"

namespace perdix::test {
namespace {

const Bytes& soundFile() {
  static const Bytes file = fileOf(conwayLedger());
  return file;
}

std::string failureOfFile(ByteView file) {
  return failureOf([file] {
    snapshot::RowsInMemory rows;
    snapshot::FileReader reader(rows);
    reader.feed(file);
    reader.finish();
  });
}

Bytes fileWithBlock(ByteView content) {
  Bytes file = snapshot::fileHeader();
  append(file, snapshot::packBlock(content));
  return file;
}

}  // namespace

TEST_CASE("a file gives back its ledger, however it is cut into pieces") {
  EditableLedger ledger = conwayLedger();
  // Enough for several blocks of one part.
  for (u32 number = 0; number < 3000; ++number) {
    const Hash32 id = crypto::blake2b256(index::numberKey<4>(number));
    ledger[Part::Outputs][std::string(asText(index::keyOf(chain::OutRef{id})))] = Bytes(1000, id[0]);
  }
  const Bytes file = fileOf(ledger);
  CHECK(snapshot::FileReader::statedDigest(file, file) == digestOf(ledger).whole);
  for (const size_t size : {size_t{1}, size_t{4099}, file.size()}) {
    snapshot::RowsInMemory rows;
    snapshot::FileReader reader(rows);
    for (ByteView rest = file; !rest.empty();) reader.feed(codec::take(rest, std::min(size, rest.size())));
    CHECK(reader.finish() == digestOf(ledger));
    CHECK(EditableLedger(rows).parts == ledger.parts);
  }
}

TEST_CASE("a file that is cut anywhere is said to be cut short") {
  const ByteView file = soundFile();
  CHECK_SAYS(failureOfFile({}), "empty file");
  for (size_t size = 1; size < file.size(); size += size < 40 || size > file.size() - 80 ? 1 : 37) {
    CAPTURE(size);
    CHECK_SAYS(failureOfFile(file.first(size)), "cut short");
    CHECK_SAYS(failureOf([&] { snapshot::FileReader::statedDigest(file.first(size), file.first(size)); }), "cut short");
  }
}

TEST_CASE("a file with any byte changed is refused") {
  for (size_t at = 0; at < soundFile().size(); at += at < 80 || at > soundFile().size() - 80 ? 1 : 13) {
    Bytes file = soundFile();
    file[at] ^= 0x10;
    CHECK_MESSAGE(failureOfFile(file) != "nothing", at);
  }
  Bytes file = soundFile();
  file[30] ^= 1;
  CHECK_SAYS(failureOfFile(file), "damaged at byte 16: a block has a wrong checksum");
  file = soundFile();
  file[file.size() - 9] ^= 1;
  CHECK_SAYS(failureOfFile(file), "damaged: it states the digest");
}

TEST_CASE("a file with a block left out is refused, and its sink is never finished") {
  struct Unfinished final : snapshot::LedgerSink {
    void take(Part, ByteView, ByteView) override {}
    void end() override { FAIL("the sink was finished"); }
  } sink;
  EditableLedger lacking = conwayLedger();
  lacking[Part::Counters].clear();
  Bytes file = fileOf(lacking);
  file.resize(file.size() - snapshot::kEndingSize);
  append(file, ByteView(soundFile()).last(snapshot::kEndingSize));
  snapshot::FileReader reader(sink);
  reader.feed(file);
  CHECK_SAYS(failureOf([&] { reader.finish(); }), "damaged: it states the digest");
}

TEST_CASE("a foreign file is refused by its first bytes") {
  CHECK_SAYS(failureOfFile(asBytes("<!doctype html><title>404</title>")), "not a Perdix snapshot");
  CHECK_SAYS(failureOfFile(asBytes("{}")), "not a Perdix snapshot");
  Bytes later = snapshot::fileHeader();
  later.back() = 2;
  CHECK_SAYS(failureOfFile(later), "has format 2, and this version reads format 1");
  CHECK_SAYS(failureOfFile(fileWithBlock(Bytes{200, 0, 0})), "a part that this version does not know");
}

TEST_CASE("an oversized file is refused before it is held") {
  Bytes file = soundFile();
  file.push_back(0);
  CHECK_SAYS(failureOfFile(file), "too long");

  file = snapshot::fileHeader();
  append(file, fromHex("7fffffff"));
  CHECK_SAYS(failureOfFile(file), "a block claims 2147483647 bytes");
  CHECK_SAYS(failureOfFile(fileWithBlock(Bytes(5 << 20))), "unpacks to more than the limit");
  CHECK_SAYS(failureOfFile(fileWithBlock(Bytes{0})), "a block is empty");
  CHECK_SAYS(failureOfFile(fileWithBlock(Bytes{0, 0, 9})), "ends inside an entry");

  const Bytes large(snapshot::kMaxRowSize + 1);
  Bytes content{static_cast<u8>(Part::Outputs)};
  snapshot::appendRow(content, {}, large);
  CHECK_SAYS(failureOfFile(fileWithBlock(content)), "too large: an entry in its outputs");

  snapshot::Tee nowhere({});
  const auto putManyPools = [&] {
    for (u8 number = 0; number < 200; ++number) nowhere.put(Part::Pools, {&number, 1}, ByteView(large).first(500'000));
  };
  CHECK_SAYS(failureOf(putManyPools), "too large: it has over 64 MiB of pools");
}

TEST_CASE("a file that packs far better than any ledger is refused") {
  Bytes file = snapshot::fileHeader();
  for (u8 number = 0; number < 200; ++number) {
    Bytes content{static_cast<u8>(Part::Outputs)};
    snapshot::appendRow(content, {&number, 1}, Bytes(1'000'000));
    append(file, snapshot::packBlock(content));
  }
  snapshot::Tee nowhere({});
  CHECK_SAYS(failureOf([&] { snapshot::FileReader(nowhere).feed(file); }), "as no real ledger does");
}

}  // namespace perdix::test
