#include "pipeline/split_reader.hpp"

#include "base/zstd.hpp"
#include "chain/stand_in.hpp"
#include "chainstate/chunk.hpp"
#include "consensus/hint_maker.hpp"
#include "crypto/hash.hpp"

namespace perdix::pipeline::split {
namespace {

/// The layout, the hashes and the hints add far less than this to the blocks.
constexpr u64 kMaxStreamsSize = kMaxRawSize + kMaxRawSize / 2;
/// The other bytes between two blocks share an entry.
constexpr size_t kMaxEntries = 2 * kMaxRawSize / chainstate::kLeastHeaderSize;

/// The era before a header is what chains are compared by, so it must be the one that the block has.
void checkEra(ByteView headerItem, ByteView opening) {
  cbor::Reader listed(headerItem);
  cbor::Reader own(opening);
  own.array();
  if (!listed.record(2).definite || listed.uint() != own.uint())
    throw FormatError("a header that is listed under another era than its block's");
}

}  // namespace

Reader::Reader(const Files& files, Scheduler& scheduler) : hasWitnesses_(files.hasWitnesses) {
  const size_t count = hasWitnesses_ ? kStreams : kWitnesses;
  ByStream<size_t> sizes{};
  u64 total = 0;
  for (size_t i = 0; i < count; ++i) total += sizes[i] = zstd::statedSize(files.packed[i], kMaxStreamsSize);
  if (total > kMaxStreamsSize)
    throw FormatError(format("streams that unpack to more than the limit of {} bytes", kMaxStreamsSize));
  scheduler.forEach(Work::Parse, count, [&](size_t i) { streams_[i] = zstd::decompress(files.packed[i], sizes[i]); });
  findFrames();
}

void Reader::findFrames() {
  Rest rest;
  std::ranges::copy(streams_, rest.begin());
  for (size_t entries = 0; !rest[kLayout].empty(); ++entries) {
    const Rest start = rest;
    const Parts parts = next(rest);
    const u64 size = parts.sizes.rawSize();
    if (size == 0 || entries == kMaxEntries) throw FormatError("a layout with an empty entry, or with too many");
    if (size > kMaxRawSize - rawSize_)
      throw FormatError(format("blocks of more than the limit of {} bytes", kMaxRawSize));
    if (!parts.headerItem.empty()) checkEra(parts.headerItem, parts.opening);

    if (frames_.empty() || !chainstate::hasRoomFor(frames_.back().rawSize, static_cast<size_t>(size)))
      frames_.push_back({start});
    ++frames_.back().entries;
    frames_.back().rawSize += static_cast<size_t>(size);
    rawSize_ += static_cast<size_t>(size);
  }
  if (!std::ranges::all_of(rest, &ByteView::empty)) throw FormatError("a stream that is longer than its layout says");
}

Reader::Parts Reader::next(Rest& rest) const {
  const auto take = [&rest](Stream stream, u64 size) {
    if (size > rest[stream].size()) throw FormatError("a stream that is shorter than its layout says");
    const ByteView taken = rest[stream].first(static_cast<size_t>(size));
    rest[stream] = rest[stream].subspan(taken.size());
    return taken;
  };
  cbor::Reader layout(rest[kLayout]);
  const Entry sizes = Entry::read(layout);
  rest[kLayout] = layout.rest();
  if (sizes.witnesses != 0 && sizes.witnesses < chain::kLeastStandInSize)
    throw FormatError("witnesses that are too short to be left out");
  if (sizes.hint > consensus::kMaxHintSize) throw FormatError("a hint that is too long");
  return {sizes,
          take(kOther, sizes.opening),
          take(kHeaders, sizes.header == 0 ? 0 : u64{sizes.header} + kHeaderPrefixSize),
          take(kBodies, sizes.bodies),
          take(kWitnesses, hasWitnesses_ ? sizes.witnesses : 0),
          take(kWitnessHashes, sizes.witnesses == 0 ? 0 : sizeof(Hash32)),
          take(kAuxiliary, sizes.auxiliary),
          take(kOther, sizes.closing),
          take(kHints, sizes.hint)};
}

void Reader::forEachEntry(size_t frame, const std::function<void(const Parts&)>& visit) const {
  Rest rest = frames_[frame].start;
  for (size_t i = 0; i < frames_[frame].entries; ++i) visit(next(rest));
}

void Reader::appendFrame(Bytes& out, size_t frame) const {
  out.reserve(out.size() + frames_[frame].rawSize);
  forEachEntry(frame, [&](const Parts& parts) {
    append(out, parts.opening);
    append(out, parts.headerItem.last(parts.sizes.header));
    append(out, parts.bodies);
    if (hasWitnesses_) {
      append(out, parts.witnesses);
    } else if (parts.sizes.witnesses != 0) {
      chain::appendStandIn(out, Hash32::from(parts.witnessesHash), parts.sizes.witnesses);
    }
    append(out, parts.auxiliary);
    append(out, parts.closing);
  });
}

std::vector<Bytes> Reader::hintsOf(size_t frame) const {
  std::vector<Bytes> hints;
  if (!streams_[kHints].empty()) forEachEntry(frame, [&](const Parts& parts) { hints.push_back(copyOf(parts.hint)); });
  return hints;
}

void Reader::checkWitnessHashes(size_t frame) const {
  forEachEntry(frame, [](const Parts& parts) {
    if (!parts.witnesses.empty() && !equal(crypto::blake2b256(parts.witnesses), parts.witnessesHash))
      throw FormatError("a hash of witnesses that is not theirs");
  });
}

}  // namespace perdix::pipeline::split
