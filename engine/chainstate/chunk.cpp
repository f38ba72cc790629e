#include "chainstate/chunk.hpp"

#include "base/zstd.hpp"
#include "cbor/writer.hpp"

namespace perdix::chainstate {

CutStream cutIntoFrames(ByteView stream, const std::function<void(ByteView)>& eachItem) {
  CutStream cut{{}, stream};
  size_t size = 0;
  const auto endFrame = [&] {
    cut.frames.push_back(cut.trailing.first(size));
    cut.trailing = cut.trailing.subspan(std::exchange(size, 0));
  };
  for (cbor::Reader reader(stream); !reader.atEnd();) {
    ByteView item;
    try {
      item = reader.skip();
    } catch (const FormatError&) {
      break;
    }
    if (eachItem) eachItem(item);
    if (size != 0 && !hasRoomFor(size, item.size())) endFrame();
    size += item.size();
  }
  if (size != 0) endFrame();
  return cut;
}

void PackedChunk::count(const std::optional<chain::Header>& header) {
  ++blocks;
  if (!header) return;
  firstSlot = firstSlot.value_or(header->slot);
  lastSlot = header->slot;
  lastHash = header->hash;
}

FixedBytes<2> headerPrefixOf(const chain::Header& header) {
  constexpr u8 kPair = 0x82;
  return {{kPair, header.boundary ? u8{0} : static_cast<u8>(header.era)}};
}

PackedChunk packChunk(ByteView stream, const PackOptions& options, Scheduler& scheduler) {
  PackedChunk packed;
  cbor::Writer headers;
  CutStream cut = cutIntoFrames(stream, [&](ByteView item) {
    const std::optional<chain::Header> header = readableHeader(item, options.byronEpochSlots);
    packed.count(header);
    if (header) headers.raw(headerPrefixOf(*header)).raw(header->raw);
  });
  packed.trailingBytes = cut.trailing.size();
  if (!cut.trailing.empty() && !options.dropTrailing) cut.frames.push_back(cut.trailing);

  std::vector<Bytes> frames(cut.frames.size());
  scheduler.forEach(Work::Parse, frames.size(),
                    [&](size_t i) { frames[i] = zstd::compress(cut.frames[i], options.level); });
  for (const Bytes& frame : frames) append(packed.chunk, frame);
  for (const ByteView frame : cut.frames) packed.rawSize += frame.size();
  // Headers are mostly hashes and signatures, on which more effort is wasted.
  packed.headers = zstd::compress(headers.view(), std::min(options.level, 3));
  return packed;
}

std::optional<chain::Header> readableHeader(ByteView item, u64 byronEpochSlots) {
  // Stray bytes can make millions of tiny items, and an exception for each would take minutes.
  if (item.size() < kLeastHeaderSize) return std::nullopt;
  try {
    return chain::decodeHeader(item, byronEpochSlots);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace perdix::chainstate
