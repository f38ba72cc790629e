// A mirror's split chunk. Real blocks make a good corpus, since each input is used in three ways: as the files that a
// mirror sends, as a block stream that must come back as it was, and as that stream's chunk with one stream changed.
#include "base/zstd.hpp"
#include "chain/properties.hpp"
#include "chain/stand_in.hpp"
#include "pipeline/split_reader.hpp"
#include "pipeline/split_writer.hpp"

namespace {

using namespace perdix;
using namespace pipeline;

constexpr u64 kByronEpochSlots = 21600;

Scheduler& scheduler() {
  static Scheduler one(1);
  return one;
}

/// Whatever the reader accepts, it must be able to rebuild.
Bytes rebuild(const split::Reader& reader) {
  Bytes blocks;
  for (size_t i = 0; i < reader.frames(); ++i) {
    reader.appendFrame(blocks, i);
    reader.hintsOf(i);
    test::accepts([&] { reader.checkWitnessHashes(i); });
  }
  if (blocks.size() != reader.rawSize()) throw std::logic_error("the blocks have not the size of the layout");
  return blocks;
}

void readHostile(split::Files files) {
  for (const bool hasWitnesses : {files.hasWitnesses, false}) {
    files.hasWitnesses = hasWitnesses;
    std::optional<split::Reader> reader;
    if (!test::accepts([&] { reader.emplace(files, scheduler()); })) continue;
    const Bytes blocks = rebuild(*reader);
    test::accepts([&] { chain::decodeBlockWithStandIn(blocks, kByronEpochSlots); });
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView input(data, size);
  split::Files files;
  if (test::accepts([&] { files = split::findFiles(input); })) readHostile(files);

  const split::SplitChunk made = split::splitChunk(input, {}, kByronEpochSlots, 1, scheduler());
  Bytes whole = made.chunk;
  append(whole, made.headers);
  append(whole, made.witnesses);
  files = split::findFiles(whole);
  if (!equal(rebuild(split::Reader(files, scheduler())), input)) throw std::logic_error("other bytes came back");

  // The input's checksum picks the change, and half of the changes are to the layout.
  const u64 choice = checksum(input);
  const size_t stream = choice & 8 ? size_t{split::kLayout} : static_cast<size_t>(choice % split::kStreams);
  Bytes changed = zstd::decompress(files.packed[stream], split::kMaxRawSize);
  if (changed.empty() || (choice >> 4 & 7) == 0) changed.emplace_back();
  changed[static_cast<size_t>((choice >> 16) % changed.size())] = static_cast<u8>(choice >> 8);
  const Bytes packed = zstd::compress(changed, 1);
  files.packed[stream] = packed;
  readHostile(files);
  return 0;
}
