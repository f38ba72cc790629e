#include "pipeline/split_writer.hpp"

#include "base/zstd.hpp"
#include "chain/stand_in.hpp"
#include "crypto/hash.hpp"
#include "pipeline/split_format.hpp"

namespace perdix::pipeline::split {
namespace {

using namespace chain;

/// So many blocks are given to the hint maker at a time.
constexpr size_t kBlocksAtOnce = 2048;
constexpr size_t kBlocksPerDecodingTask = 64;

/// Hints depend on headers alone, but for the eras in which a transaction can propose entropy for a nonce.
void decodeIfNeeded(Block& block, u64 byronEpochSlots) {
  if (!has(block.header.era, feature::kTransitionalPraos)) return;
  try {
    block = decodeBlock(block.raw, byronEpochSlots);
  } catch (const Error&) {
    return;  // Its header still counts.
  }
}

/// Byron's blocks, and any whose parts cannot be told apart, keep all that follows the header with the bodies.
Entry entryFor(ByteView item, const Header& header) {
  const auto sizeOf = [](ByteView part) { return static_cast<u32>(part.size()); };
  Entry entry{.opening = static_cast<u32>(header.raw.data() - item.data()), .header = sizeOf(header.raw)};
  const ByteView body = item.subspan(entry.opening + entry.header);
  entry.bodies = sizeOf(body);
  if (isByron(header.era)) return entry;
  try {
    cbor::Reader in(body);
    const ByteView bodies = in.skip();
    const bool isList = in.peek() == cbor::Type::Array;
    const ByteView witnesses = in.skip();
    entry.auxiliary = sizeOf(in.skip());
    entry.closing = sizeOf(in.rest());
    entry.witnesses = isList && witnesses.size() >= kLeastStandInSize ? sizeOf(witnesses) : 0;
    entry.bodies = sizeOf(bodies) + sizeOf(witnesses) - entry.witnesses;
  } catch (const FormatError&) {
    return entry;  // The block has too few parts. A client will say so.
  }
  return entry;
}

class Streams {
 public:
  void addBlock(ByteView item, const Header& header, ByteView hint) {
    endOtherBytes();
    Entry entry = entryFor(item, header);
    entry.hint = static_cast<u32>(hint.size());
    entry.write(layout_);
    const auto move = [&](size_t size, Stream stream) {
      append(streams_[stream], item.first(size));
      item = item.subspan(size);
    };
    move(entry.opening, kOther);
    append(streams_[kHeaders], chainstate::headerPrefixOf(header));
    move(entry.header, kHeaders);
    move(entry.bodies, kBodies);
    if (entry.witnesses != 0) append(streams_[kWitnessHashes], crypto::blake2b256(item.first(entry.witnesses)));
    move(entry.witnesses, kWitnesses);
    move(entry.auxiliary, kAuxiliary);
    move(entry.closing, kOther);
    append(streams_[kHints], hint);
  }

  /// Those in a row share an entry, since each item may be a single byte.
  void addOtherBytes(ByteView bytes) {
    if (otherBytes_ + bytes.size() > chainstate::kFrameSize) endOtherBytes();
    append(streams_[kOther], bytes);
    otherBytes_ += static_cast<u32>(bytes.size());
  }

  ByStream<Bytes> take() {
    endOtherBytes();
    streams_[kLayout] = layout_.take();
    return std::move(streams_);
  }

 private:
  void endOtherBytes() {
    if (otherBytes_ != 0) Entry{.opening = std::exchange(otherBytes_, 0)}.write(layout_);
  }

  ByStream<Bytes> streams_;
  cbor::Writer layout_;
  u32 otherBytes_ = 0;
};

}  // namespace

std::vector<PlannedChunk> plan(ByteView stream, u64 byronEpochSlots, consensus::HintMaker& maker,
                               Scheduler& scheduler) {
  std::vector<PlannedChunk> chunks(1);
  std::vector<Block> waiting;
  const auto makeHints = [&] {
    scheduler.forEachSlice(Work::Parse, std::span(waiting), kBlocksPerDecodingTask, [&](std::span<Block> slice) {
      for (Block& block : slice) decodeIfNeeded(block, byronEpochSlots);
    });
    std::vector<const Block*> blocks;
    blocks.reserve(waiting.size());
    for (const Block& block : waiting) blocks.push_back(&block);
    cbor::Writer hints;
    for (const Bytes& hint : maker.hintsFor(blocks, scheduler)) hints.bytes(hint);
    append(chunks.back().hints, hints.view());
    waiting.clear();
  };
  const auto place = [&](ByteView bytes) {
    if (chunks.back().rawSize != 0 && chunks.back().rawSize + bytes.size() > kMaxRawSize) {
      makeHints();
      chunks.emplace_back();
    }
    chunks.back().rawSize += bytes.size();
  };
  const chainstate::CutStream cut = chainstate::cutIntoFrames(stream, [&](ByteView item) {
    place(item);
    if (auto header = chainstate::readableHeader(item, byronEpochSlots))
      waiting.push_back({.raw = item, .header = std::move(*header)});
    if (waiting.size() == kBlocksAtOnce) makeHints();
  });
  if (!cut.trailing.empty()) place(cut.trailing);
  makeHints();
  return chunks;
}

SplitChunk splitChunk(ByteView stream, ByteView hints, u64 byronEpochSlots, int level, Scheduler& scheduler) {
  if (stream.size() > kMaxRawSize) throw FormatError(format("a split chunk holds at most {} bytes", kMaxRawSize));
  SplitChunk split;
  Streams sorted;
  cbor::Reader nextHint(hints);
  const chainstate::CutStream cut = chainstate::cutIntoFrames(stream, [&](ByteView item) {
    const std::optional<Header> header = chainstate::readableHeader(item, byronEpochSlots);
    split.count(header);
    if (!header) return sorted.addOtherBytes(item);
    sorted.addBlock(item, *header, nextHint.atEnd() ? ByteView() : nextHint.bytes());
  });
  sorted.addOtherBytes(cut.trailing);
  split.rawSize = stream.size();
  split.trailingBytes = cut.trailing.size();

  ByStream<Bytes> streams = sorted.take();
  scheduler.forEach(Work::Parse, kStreams, [&](size_t i) { streams[i] = zstd::compressWidely(streams[i], level); });
  Index index{{}, crypto::blake2b256(streams[kHeaders]), crypto::blake2b256(streams[kWitnesses])};
  for (size_t i = 0; i < kStreams; ++i) index.packedSizes[i] = static_cast<u32>(streams[i].size());
  split.chunk = index.encode();
  for (size_t i = 0; i < kHeaders; ++i) append(split.chunk, streams[i]);
  split.headers = std::move(streams[kHeaders]);
  split.witnesses = std::move(streams[kWitnesses]);
  return split;
}

}  // namespace perdix::pipeline::split
