// The transactions of a `wallet` store: those that were kept, and whose blocks the reader's chain has.
#pragma once

#include "watch/schema.hpp"

namespace perdix::watch {

class KeptTransactions final : public query::Transactions {
 public:
  KeptTransactions(const query::BlockReader& blocks, std::shared_ptr<const Kept> kept)
      : blocks_(blocks), kept_(std::move(kept)) {}

  bool all() const override { return false; }
  std::optional<query::Reach> reachOf(const query::Owner& owner) const override;
  u64 revision() const override { return kept_->revision; }
  void forEachMention(std::span<const index::Label> labels, const query::MentionRange& range,
                      const query::MentionVisitor& visit) const override;
  std::vector<query::StoredTx> at(std::span<const index::Ref> refs) const override;
  std::vector<std::optional<query::StoredOutput>> outputs(std::span<const OutRef> refs, index::Ref user) const override;

 private:
  const store::Tables& tables() const;
  Hash32 blockHashAt(index::Ref ref) const;

  const query::BlockReader& blocks_;
  std::shared_ptr<const Kept> kept_;
  /// The start and the hash of each block that was met, since thousands of mentions can lie in one.
  mutable std::map<index::Ref, std::pair<index::Ref, Hash32>> blocksByEnd_;
  mutable std::mutex mutex_;
};

}  // namespace perdix::watch
