#include "pipeline/mirror_chunk.hpp"

#include "base/zstd.hpp"
#include "crypto/hash.hpp"
#include "pipeline/split_reader.hpp"

namespace perdix::pipeline {
namespace {

auto blamingChunk(std::string_view name, const auto& read) {
  try {
    return read();
  } catch (const FormatError& error) {
    throw damagedChunk(name, format("it holds {}", error.what()));
  }
}

split::Files filesWithWitnesses(ByteView bytes) {
  split::Files files = split::findFiles(bytes);
  if (!files.hasWitnesses) throw FormatError("an index that names other witnesses than the manifest does");
  return files;
}

struct NamedFile {
  std::string name;
  ByteView bytes;
  Hash32 hash;
  std::string_view namedBy;
};

}  // namespace

void checkHashes(ByteView files, std::string_view name, const Hash32& hash, Scheduler& scheduler) {
  std::vector<NamedFile> named{{std::string(name), files, hash, "the manifest"}};
  if (split::startsWithIndex(files)) {
    const auto [index, chunk, packed, hasWitnesses] = blamingChunk(name, [&] { return split::findFiles(files); });
    named.front().bytes = chunk;
    const auto add = [&](std::string_view folder, ByteView bytes, const Hash32& own) {
      named.push_back({format("{}/{}.zst", folder, own), bytes, own, "its chunk"});
    };
    add("headers", packed[split::kHeaders], index.headersHash);
    if (hasWitnesses) add("witnesses", packed[split::kWitnesses], index.witnessesHash);
  }
  scheduler.forEach(Work::Parse, named.size(), [&](size_t i) {
    const NamedFile& file = named[i];
    if (const Hash32 actual = crypto::blake2b256(file.bytes); actual != file.hash)
      throw damagedChunk(file.name,
                         format("its hash is {}, not the {} that {} gives", actual, file.hash, file.namedBy));
  });
}

std::optional<Bytes> unpackChunk(ByteView files, std::string_view name, size_t limit, Scheduler& scheduler) {
  if (!split::startsWithIndex(files)) return unpackIfZstd(files, name, limit);
  return blamingChunk(name, [&] {
    const split::Reader reader(filesWithWitnesses(files), scheduler);
    if (reader.rawSize() > limit) throw FormatError(format("blocks of more than the limit of {} bytes", limit));
    scheduler.forEach(Work::Parse, reader.frames(), [&](size_t i) { reader.checkWitnessHashes(i); });
    Bytes blocks;
    blocks.reserve(reader.rawSize());
    for (size_t i = 0; i < reader.frames(); ++i) reader.appendFrame(blocks, i);
    return blocks;
  });
}

Repacked repack(Bytes files, std::string_view name, const RepackOptions& options, Scheduler& scheduler) {
  Repacked repacked;
  std::vector<Bytes> packed;
  blamingChunk(name, [&] {
    const split::Reader reader(options.mayLackWitnesses ? split::findFiles(files) : filesWithWitnesses(files),
                               scheduler);
    files = Bytes();
    packed.resize(reader.frames());
    repacked.frames.resize(reader.frames());
    scheduler.forEach(Work::Parse, reader.frames(), [&](size_t i) {
      if (options.checksWitnessHashes) reader.checkWitnessHashes(i);
      Bytes raw;
      reader.appendFrame(raw, i);
      packed[i] = zstd::compress(raw, options.level);
      repacked.frames[i].hints = reader.hintsOf(i);
      if (reader.rawSize() <= options.mostRawSize) repacked.frames[i].raw = std::make_shared<Bytes>(std::move(raw));
    });
  });
  size_t size = 0;
  for (const Bytes& frame : packed) size += frame.size();
  repacked.chunk.reserve(size);
  for (const Bytes& frame : packed) append(repacked.chunk, frame);
  return repacked;
}

}  // namespace perdix::pipeline
