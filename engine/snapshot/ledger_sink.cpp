#include "snapshot/ledger_sink.hpp"

#include "base/error.hpp"

namespace perdix::snapshot {
namespace {

// Each is well over ten times what mainnet has.
constexpr u64 kSmallPart = u64{64} << 20;
constexpr u64 kPartByAccount = u64{2} << 30;
constexpr u64 kPartByOutput = u64{64} << 30;

struct PartTerms {
  const char* name;
  u64 maxBytes = kSmallPart;
};

constexpr PartTerms kPartTerms[] = {
    {"tip"},
    {"parameters"},
    {"previous parameters"},
    {"pots"},
    {"fees of the last epoch"},
    {"nonces"},
    {"governance"},
    {"genesis keys"},
    {"Byron state"},
    {"reward pot"},
    {"rewards in progress", kPartByAccount},
    {"certificate counters"},
    {"leaders"},
    {"blocks made"},
    {"blocks made in the last epoch"},
    {"pools"},
    {"VRF keys"},
    {"mark pools"},
    {"mark delegators", kPartByAccount},
    {"set pools"},
    {"set delegators", kPartByAccount},
    {"go pools"},
    {"go delegators", kPartByAccount},
    {"DReps"},
    {"proposals"},
    {"votes"},
    {"lingering DRep delegators"},
    {"unlisted DRep delegators"},
    {"instant rewards from the reserves"},
    {"instant rewards from the treasury"},
    {"pointer stake"},
    {"stake", kPartByAccount},
    {"accounts", kPartByAccount},
    {"outputs", kPartByOutput},
};
static_assert(std::size(kPartTerms) == kParts);

}  // namespace

void expectHonestPacking(u64 packedBytes, u64 unpackedBytes) {
  // A real ledger packs to about half. A small one that repeats one large script may pack far better.
  constexpr u64 kAlwaysAllowed = u64{128} << 20;
  constexpr u64 kMostRatio = 100;
  if (unpackedBytes <= kAlwaysAllowed + kMostRatio * packedBytes) return;
  throw FormatError(format("The snapshot is too large: {} bytes of it unpack to over {} MiB, as no real ledger does.",
                           packedBytes, unpackedBytes >> 20));
}

std::string toText(Part part) { return kPartTerms[indexOf(part)].name; }

void LedgerSink::put(Part part, ByteView key, ByteView value) {
  if (part != current_) {
    if (begun_[indexOf(part)]) throw FormatError(format("The snapshot has its {} in two places.", part));
    begun_.set(indexOf(part));
    current_ = part;
    partBytes_ = 0;
  } else if (compare(key, lastKey_) <= 0) {
    throw FormatError(format("The snapshot has a repeated or misplaced entry in its {}.", part));
  }
  const size_t size = key.size() + value.size();
  if (size > kMaxRowSize) {
    throw FormatError(format("The snapshot is too large: an entry in its {} has {} bytes, and the limit is {}.", part,
                             size, kMaxRowSize));
  }
  partBytes_ += size;
  if (const u64 limit = kPartTerms[indexOf(part)].maxBytes; partBytes_ > limit)
    throw FormatError(format("The snapshot is too large: it has over {} MiB of {}.", limit >> 20, part));
  lastKey_.assign(key.begin(), key.end());
  take(part, key, value);
}

void LedgerSink::finish() {
  for (size_t index = 0; index <= indexOf(Part::Byron); ++index) {
    if (!begun_[index]) throw FormatError(format("The snapshot lacks its {}.", static_cast<Part>(index)));
  }
  end();
}

}  // namespace perdix::snapshot
