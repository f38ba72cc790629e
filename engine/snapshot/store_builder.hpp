// Makes a store's tables from a ledger, so that a sync can go on from its tip.
//
// The tables hold the ledger and the index of unspent outputs, but no block and no history. The chain's offsets and its
// counts of blocks and transactions start at zero. A ledger does not hold its tip's header, so Praos's tie-breaks know
// nothing of that block.
#pragma once

#include "chainstate/working_state.hpp"
#include "snapshot/canonical.hpp"
#include "snapshot/output_tables.hpp"
#include "snapshot/rows.hpp"

namespace perdix::snapshot {

/// It believes the ledger, so `Checks` must take the rows first. It commits nothing: if it is dropped, the files that
/// it wrote are garbage, which the database collects. Nothing else may use that database meanwhile.
class StoreBuilder final : public LedgerSink {
 public:
  /// `outputsPerShare` is for `OutputTables`.
  StoreBuilder(chainstate::Replica& replica, const Genesis& genesis, Scheduler& scheduler,
               size_t outputsPerShare = 1 << 20);

  /// After `finish`, for the caller to commit.
  const chainstate::StoredChain& chain() const { return chain_.value(); }

 private:
  /// The rows of a part that has one for each account, by partition. They are held until that part ends.
  template <class Row>
  using Partitions = std::array<std::vector<Row>, ledger::Accounts::kPartitions>;

  void take(Part part, ByteView key, ByteView value) override;
  void end() override;
  void takeSingleRow(Part part, ByteView key, ByteView value);
  void takeDelegator(Part part, ByteView key, ByteView value);
  void closePart();
  /// Sets what the rows leave out because it follows from them.
  void derive();

  const Genesis& genesis_;
  chainstate::WorkingState state_;
  Part part_ = Part::Tip;

  std::shared_ptr<ledger::PoolDistribution> leaders_ = std::make_shared<ledger::PoolDistribution>();
  /// By `Stage`.
  std::array<ledger::StakeSnapshot, 3> stakeSnapshots_;
  Partitions<ledger::StakeSnapshot::Delegator> delegators_;
  std::optional<RewardPotRow> rewardPot_;
  ledger::ByAccount<ledger::RewardUpdate::Reward> rewards_;
  Partitions<ledger::RewardUpdate::Reward> unpackedRewards_;
  bool hasRewards_ = false;
  OutputTables outputs_;

  std::optional<chainstate::StoredChain> chain_;
};

}  // namespace perdix::snapshot
