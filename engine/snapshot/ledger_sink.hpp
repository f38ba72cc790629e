// The one interface through which a whole ledger passes, whoever reads it (a store, our snapshot file, the Haskell
// node's files) and whoever takes it (our file, the digest, the checks, a comparison, a new store).
//
// A ledger is a fixed list of parts, and a part is a sorted list of rows, each a key and a value. The rows are
// canonical: two ledgers that mean the same have the same bytes, however they were stored. A reader never encodes a row
// itself, but calls the functions of canonical.hpp. rows.hpp has each part's types, for a sink that looks inside.
//
// The order that a sink can rely on:
//   - Parts come in any order, because each reader finds them in its own. A part's rows are all together, and a
//     stake snapshot's pools come before its delegators.
//   - Within a part the keys rise strictly. That is the order of the key type's `<`, which is also the Haskell
//     ledger's: scripts before keys, and an output's index as a number.
//   - A part without rows is never mentioned. `finish` comes last.
// Nothing is known to be sound until `finish` returns, so a sink must be able to drop all that it has taken.
#pragma once

#include <bitset>
#include <optional>

#include "base/bytes.hpp"

namespace perdix::snapshot {

/// These numbers are in files and digests.
enum class Part : u8 {
  // One row each, with an empty key. Every ledger has them.
  Tip,
  Parameters,
  PreviousParameters,
  Pots,
  MarkFees,
  Nonces,
  Governance,
  GenesisKeys,
  Byron,
  // The rewards in progress. The pot has one row from when they are worked out until they are paid.
  RewardPot,
  Rewards,
  // Block production.
  Counters,
  Leaders,
  BlocksMade,
  PreviousBlocksMade,
  Pools,
  VrfKeys,
  // The three stake snapshots.
  MarkPools,
  MarkDelegators,
  SetPools,
  SetDelegators,
  GoPools,
  GoDelegators,
  // Governance.
  DReps,
  Proposals,
  Votes,
  LingeringDelegators,
  UnlistedDelegators,
  // Instant rewards, until Conway.
  RewardsFromReserves,
  RewardsFromTreasury,
  // The ada in unspent outputs, by the pointer or the credential that their addresses stake it with.
  PointerStake,
  Stake,
  Accounts,
  Outputs,
};
constexpr size_t kParts = static_cast<size_t>(Part::Outputs) + 1;

constexpr bool isSingleRow(Part part) { return part <= Part::RewardPot; }
constexpr size_t indexOf(Part part) { return static_cast<size_t>(part); }

/// The most bytes that a row's key and value have together.
constexpr size_t kMaxRowSize = 1 << 20;

/// For a reader that unpacks, with its totals so far. Throws `FormatError` if they show a decompression bomb.
void expectHonestPacking(u64 packedBytes, u64 unpackedBytes);

/// What messages and reports call it, such as "outputs".
std::string toText(Part part);

class LedgerSink {
 public:
  virtual ~LedgerSink() = default;

  /// The views last only for the call. Throws `FormatError` if the row is out of order or repeated, or if it or its
  /// part is larger than any real ledger's. So a reader need not check those things itself.
  void put(Part part, ByteView key, ByteView value);
  /// Throws `FormatError` if a part that every ledger has is missing.
  void finish();

 protected:
  virtual void take(Part part, ByteView key, ByteView value) = 0;
  virtual void end() {}

 private:
  std::bitset<kParts> begun_;
  std::optional<Part> current_;
  Bytes lastKey_;
  u64 partBytes_ = 0;
};

/// Hands each row to several sinks, in their order.
class Tee final : public LedgerSink {
 public:
  explicit Tee(std::vector<LedgerSink*> sinks) : sinks_(std::move(sinks)) {}

 private:
  void take(Part part, ByteView key, ByteView value) override {
    for (LedgerSink* sink : sinks_) sink->put(part, key, value);
  }
  void end() override {
    for (LedgerSink* sink : sinks_) sink->finish();
  }

  std::vector<LedgerSink*> sinks_;
};

}  // namespace perdix::snapshot
