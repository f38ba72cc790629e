#include "consensus/envelope.hpp"

#include "base/error.hpp"
#include "chain/stand_in.hpp"
#include "crypto/hash.hpp"

namespace perdix::consensus {
namespace {

/// As cardano-node allows.
constexpr UnixTime kClockSkew = 2000;
constexpr u8 kMainnet = 1;

std::string describe(const std::optional<Hash32>& hash) { return hash ? toHex(*hash) : "the genesis"; }

}  // namespace

void checkLink(const Header& header, const std::optional<Tip>& parent, const Genesis& genesis) {
  std::optional<Hash32> expectedHash;
  if (isByron(header.era)) expectedHash = genesis.byronHash;
  u64 expectedHeight = 0;
  Slot leastSlot;
  if (parent) {
    expectedHash = parent->hash;
    expectedHeight = parent->height + (header.boundary && !parent->boundary ? 0 : 1);
    leastSlot = parent->slot + (parent->boundary && !header.boundary && isByron(header.era) ? 0 : 1);
  }
  if (header.previous != expectedHash) {
    refuse("UnexpectedPrevHash", "its parent is {}, but it follows {}", describe(header.previous),
           describe(expectedHash));
  }
  if (header.height != expectedHeight)
    refuse("UnexpectedBlockNo", "its height is {}, not {}", header.height, expectedHeight);
  if (header.slot < leastSlot)
    refuse("UnexpectedSlotNo", "its slot is {}, and must be at least {}", header.slot, leastSlot);
  // Nobody signs a boundary block, so a run of them would let anyone pass off an empty chain as a current one.
  const Slot lastSlot = !parent ? Slot{0} : parent->slot + (parent->boundary ? 0 : genesis.calendar.byronEpochSlots);
  if (header.boundary && header.slot > lastSlot) {
    refuse("OutsideForecastRange", "the boundary block in slot {} follows an epoch with no signed block", header.slot);
  }
}

void checkCheckpoint(const Header& header, const Checkpoints& checkpoints) {
  const auto checkpoint = checkpoints.find(header.height);
  if (header.boundary || checkpoint == checkpoints.end() || checkpoint->second == header.hash) return;
  refuse("CheckpointMismatch", "the network's checkpoint at height {} is block {}", header.height, checkpoint->second);
}

void checkEra(const Header& header, Era era, Epoch epoch) {
  if (header.era == era) return;
  refuse("HardForkEnvelopeErrWrongEra", "it is a {} block, but epoch {} belongs to {}", header.era, epoch, era);
}

void checkNotFromFuture(const Header& header, const Calendar& calendar, UnixTime now) {
  const i128 early = calendar.timeOf(header.slot) - now;
  if (early > kClockSkew) {
    refuse("BlockFromFuture", "by this device's clock, slot {} begins only in {} seconds", header.slot, early / 1000);
  }
}

void checkHeaderLimits(const Header& header, const ProtocolParams& params, const Genesis& genesis) {
  if (header.raw.size() > params.maxBlockHeaderSize) {
    refuse("HeaderSizeTooLarge", "the header has {} bytes, and the limit is {}", header.raw.size(),
           params.maxBlockHeaderSize);
  }
  if (header.praos.bodySize > params.maxBlockBodySize) {
    refuse("BlockSizeTooLarge", "the body has {} bytes, and the limit is {}", header.praos.bodySize,
           params.maxBlockBodySize);
  }
  if (has(header.era, feature::kHeaderVersionCheck) && genesis.network == kMainnet &&
      header.praos.version.major > params.version.major + 1) {
    refuse("HeaderProtVerTooHigh", "the header states protocol {}, while the chain runs {}", header.praos.version.major,
           params.version.major);
  }
}

void checkBody(const Block& block) {
  const PraosHeader& header = block.header.praos;
  if (const Hash32 hash = bodyHash(block.bodyParts); hash != header.bodyHash) {
    refuse("InvalidBodyHashBBODY", "the body hashes to {}, but the header states {}", hash, header.bodyHash);
  }
  u64 size = 0;
  for (const ByteView part : block.bodyParts) size += part.size();
  if (size != header.bodySize) {
    refuse("WrongBlockBodySizeBBODY", "the body has {} bytes, but the header states {}", size, header.bodySize);
  }
}

Hash32 bodyHash(std::span<const ByteView> parts) {
  Bytes hashes;
  for (const ByteView part : parts) append(hashes, hashOfPart(part));
  return crypto::blake2b256(hashes);
}

}  // namespace perdix::consensus
