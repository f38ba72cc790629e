// The transactions of an `archive` store: the index points into the chain, and they are read from there.
#pragma once

#include "query/block_reader.hpp"
#include "query/transactions.hpp"

namespace perdix::query {

class ArchivedTransactions final : public Transactions {
 public:
  explicit ArchivedTransactions(const BlockReader& blocks) : blocks_(blocks) {}

  bool all() const override { return true; }
  std::optional<Reach> reachOf(const Owner&) const override { return Reach{.missingBefore = blocks_.firstKnownSlot()}; }
  u64 revision() const override { return 0; }
  void forEachMention(std::span<const index::Label> labels, const MentionRange& range,
                      const MentionVisitor& visit) const override;
  std::vector<StoredTx> at(std::span<const index::Ref> refs) const override;
  std::vector<std::optional<StoredOutput>> outputs(std::span<const OutRef> refs, index::Ref user) const override;

 private:
  /// Without its witnesses, and so quicker than `find`. It misses one whose id shares a label with its own input.
  std::shared_ptr<const Tx> findBody(const TxId& id, index::Ref user) const;
  std::shared_ptr<const Tx> bodyAt(index::Ref ref) const;

  const BlockReader& blocks_;
};

}  // namespace perdix::query
