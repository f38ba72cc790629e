#include "pipeline/split_format.hpp"

#include <numeric>

namespace perdix::pipeline::split {
namespace {

/// One of the numbers that open a skippable frame (RFC 8878, 3.1.2). The frame's size follows, low byte first.
constexpr std::string_view kIndexMagic = "\x52\x2a\x4d\x18";
constexpr size_t kIndexHeadSize = 8;

auto fieldsOf(auto& e) {
  return std::array{&e.opening, &e.header, &e.bodies, &e.witnesses, &e.auxiliary, &e.closing, &e.hint};
}

}  // namespace

void Entry::write(cbor::Writer& out) const {
  for (const u32* field : fieldsOf(*this)) out.uint(*field);
}

Entry Entry::read(cbor::Reader& in) {
  Entry entry;
  for (u32* field : fieldsOf(entry)) *field = in.uintAs<u32>();
  return entry;
}

Bytes Index::encode() const {
  cbor::Writer content;
  for (const u32 size : packedSizes) content.uint(size);
  content.bytes(headersHash).bytes(witnessesHash);

  Bytes frame = copyOf(asBytes(kIndexMagic));
  frame.resize(kIndexHeadSize);
  frame[kIndexMagic.size()] = static_cast<u8>(content.view().size());
  append(frame, content.view());
  return frame;
}

bool startsWithIndex(ByteView bytes) { return asText(bytes).starts_with(kIndexMagic); }

Files findFiles(ByteView bytes) {
  Files files;
  Index& index = files.index;
  cbor::Reader in(bytes.subspan(std::min(kIndexHeadSize, bytes.size())));
  for (u32& size : index.packedSizes) size = in.uintAs<u32>();
  index.headersHash = in.fixed<Hash32>();
  index.witnessesHash = in.fixed<Hash32>();
  if (!equal(in.since(bytes.data()), index.encode())) throw FormatError("an index that is not in its shortest form");

  ByteView rest = in.rest();
  const u64 whole = std::accumulate(index.packedSizes.begin(), index.packedSizes.end(), u64{0});
  files.hasWitnesses = rest.size() == whole;
  if (!files.hasWitnesses && rest.size() != whole - index.packedSizes[kWitnesses])
    throw FormatError("an index whose sizes are not those that the manifest gives for its files");
  for (size_t stream = 0; stream < (files.hasWitnesses ? kStreams : kWitnesses); ++stream) {
    if (stream == kHeaders) files.chunk = bytes.first(bytes.size() - rest.size());
    files.packed[stream] = rest.first(index.packedSizes[stream]);
    rest = rest.subspan(index.packedSizes[stream]);
  }
  return files;
}

}  // namespace perdix::pipeline::split
