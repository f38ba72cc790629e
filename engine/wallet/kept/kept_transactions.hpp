// The transactions of a `wallet` store: those that were kept, and whose blocks the reader's chain has.
#pragma once

#include "wallet/kept/schema.hpp"

namespace perdix::wallet {

class KeptTransactions final : public Transactions {
 public:
  KeptTransactions(const BlockReader& blocks, std::shared_ptr<const Kept> kept)
      : blocks_(blocks), kept_(std::move(kept)) {}

  bool all() const override { return false; }
  std::optional<Reach> reachOf(const Owner& owner) const override;
  u64 revision() const override { return kept_->revision; }
  void forEachMention(std::span<const index::Label> labels, const MentionRange& range,
                      const MentionVisitor& visit) const override;
  std::vector<StoredTx> at(std::span<const index::Ref> refs) const override;
  std::vector<std::optional<StoredOutput>> outputs(std::span<const OutRef> refs, index::Ref user) const override;

 private:
  const store::Tables& tables() const;
  Hash32 blockHashAt(index::Ref ref) const;

  const BlockReader& blocks_;
  std::shared_ptr<const Kept> kept_;
  /// One transaction can be met under thousands of labels.
  mutable std::map<index::Ref, Hash32> blockHashes_;
  mutable std::mutex mutex_;
};

}  // namespace perdix::wallet
