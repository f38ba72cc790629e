#include "chain/stand_in.hpp"

#include "crypto/hash.hpp"

namespace perdix::chain {
namespace {

/// Opens a byte string whose length follows in four bytes.
constexpr u8 kLongByteString = 0x5a;
constexpr size_t kHeadSize = 5;

}  // namespace

void appendStandIn(Bytes& out, const Hash32& witnessesHash, size_t size) {
  out.resize(out.size() + size);
  const std::span<u8> standIn = std::span(out).last(size);
  standIn[0] = kLongByteString;
  writeBigEndian(standIn.first(kHeadSize).subspan(1), size - kHeadSize);
  std::ranges::copy(witnessesHash, standIn.subspan(kHeadSize).begin());
}

bool isStandIn(ByteView bytes) { return bytes.size() >= kLeastStandInSize && bytes[0] == kLongByteString; }

Hash32 hashOfPart(ByteView part) {
  return isStandIn(part) ? Hash32::from(part.subspan(kHeadSize, sizeof(Hash32))) : crypto::blake2b256(part);
}

}  // namespace perdix::chain
