// Finds blocks, transactions and outputs in a committed store, whatever it keeps.
#pragma once

#include "query/block_reader.hpp"
#include "query/transactions.hpp"

namespace perdix::query {

/// An output, and the transaction that names it.
struct Use {
  OutRef output;
  index::Ref user{index::Ref::kLimit};
};

/// For one query. It sees the store as it was committed when the reader was made.
class ChainReader : public BlockReader {
 public:
  using OpenTransactions = std::function<std::unique_ptr<const Transactions>(const BlockReader&)>;

  /// Reads the last commit, and finds transactions in the archive. Without a `scheduler` it works on the caller's
  /// thread alone.
  ChainReader(chainstate::ChainStore& store, FrameCache& frames, Scheduler* scheduler = nullptr);
  /// For a store whose transactions are kept outside its archive.
  ChainReader(const BlockReader& blocks, Scheduler* scheduler, const OpenTransactions& open)
      : BlockReader(blocks), scheduler_(scheduler), transactions_(open(*this)) {}
  ChainReader(const ChainReader&) = delete;

  const Transactions& transactions() const { return *transactions_; }

  /// Runs `body(0)` to `body(count - 1)`, in parallel if it can.
  void forEach(size_t count, const std::function<void(size_t)>& body) const;
  Scheduler* scheduler() const { return scheduler_; }

  /// Looks up many labels, in parallel and in the tables' order. `visit` is called by one thread at a time.
  void forEachMention(std::vector<index::Label> labels, const MentionRange& range, const MentionVisitor& visit) const;

  /// `refs` are in order, rising or falling. The answer holds a frame in memory for each, so ask for
  /// `countReadTogether`.
  std::vector<StoredTx> txsAt(std::span<const index::Ref> refs) const;
  StoredTx txAt(index::Ref ref) const { return txsAt({&ref, 1}).front(); }

  /// Those of the outputs that the store has, spent or not. A front has those of the snapshot too.
  std::map<OutRef, StoredOutput> findOutputs(std::vector<Use> uses) const;
  /// For an output whose absence means damage.
  StoredOutput output(const OutRef& ref) const;

 private:
  Scheduler* scheduler_;
  std::unique_ptr<const Transactions> transactions_;
};

/// How many of the first items to give `txsAt` at once: a few dozen, and beyond those all that lie close to the first.
size_t countReadTogether(const auto& items, const auto& refOf) {
  constexpr size_t kScattered = 32;
  constexpr u64 kDenseStretch = 512 << 10;
  const auto distanceTo = [&](size_t i) {
    const u64 first = std::invoke(refOf, items[0]).offset;
    const u64 other = std::invoke(refOf, items[i]).offset;
    return std::max(first, other) - std::min(first, other);
  };
  size_t count = std::min(kScattered, items.size());
  while (count < items.size() && distanceTo(count) < kDenseStretch) ++count;
  return count;
}

/// In the order of the tables' keys, and each once.
std::vector<index::Label> inOrder(std::vector<index::Label> labels);

[[noreturn]] void throwLostOutput(const OutRef& ref);

}  // namespace perdix::query
