// Where a query finds transactions: in an `archive` store among all the blocks, and in a `wallet` store among those
// that were kept. Any number of threads may use one.
#pragma once

#include <utility>

#include "index/mentions.hpp"
#include "query/account_keys.hpp"

namespace perdix::query {

using namespace chain;

struct Owner;

/// What a transaction shares with its block.
struct BriefHeader {
  Era era = Era::Byron;
  Slot slot;
  u64 height = 0;
  Hash32 hash{};

  static BriefHeader of(const Header& header) { return {header.era, header.slot, header.height, header.hash}; }
  static auto fields(auto& header) { return std::tie(header.era, header.slot, header.height, header.hash); }
};

struct StoredTx {
  /// Keeps alive the bytes that it is a view of.
  std::shared_ptr<const Tx> tx;
  index::Ref ref;
  BriefHeader block;

  const BriefHeader& header() const { return block; }
};

/// As wallets submit it.
Bytes encodeAlone(const Tx& tx);

/// A transaction without the rest of its block.
struct LoneTx {
  BriefHeader block;
  Bytes cbor;
  /// If so, `cbor` has an empty set in their place.
  bool withoutWitnesses = false;

  static LoneTx of(const Tx& tx, const Header& header);
  StoredTx decode(index::Ref ref) &&;
  static constexpr codec::Tagged kTagged{.untaggedFields = 2};
  static auto fields(auto& lone) { return std::tie(lone.block, lone.cbor, lone.withoutWitnesses); }
};

struct StoredOutput {
  std::shared_ptr<const Bytes> raw;
  Output output;
  bool fromGenesis = false;

  static StoredOutput of(ByteView cbor, bool fromGenesis = false);
};

/// Null if the transaction made no output with this index.
const Output* producedAt(const Tx& tx, size_t index);

void forEachProduced(const Tx& tx, const auto& visit) {
  OutRef ref{tx.id, static_cast<u16>(tx.firstProducedIndex())};
  for (const Output& output : tx.produced()) {
    visit(std::as_const(ref), output);
    ++ref.index;
  }
}

/// A transaction that may have to do with a label.
struct Mention {
  index::Ref ref;
  index::InputSet inputs;
};

/// Which of a label's mentions are wanted: the newest `limit` from `from` up to `before`.
struct MentionRange {
  index::Ref from;
  index::Ref before{index::Ref::kLimit};
  size_t limit = SIZE_MAX;
};

using MentionVisitor = std::function<void(index::Label, Mention)>;

/// Visits the mentions in a table that is keyed as `index::kMentions` is, of those entries that `count`.
void scanMentions(const store::Tables& tables, const store::Table& table, std::span<const index::Label> labels,
                  const MentionRange& range, const std::function<bool(index::Ref, ByteView key)>& count,
                  const MentionVisitor& visit);

/// How much of an owner's history a store has.
struct Reach {
  index::Ref from;
  /// Empty if it has all.
  std::optional<Slot> missingBefore;
  /// How many of an account's keys a `wallet` store looks for.
  KeyCounts watchedKeys{};
};

class Transactions {
 public:
  virtual ~Transactions() = default;

  /// Whether these are all that the chain has. A front's chain begins at the snapshot.
  virtual bool all() const = 0;
  /// Empty if the owner's history is not kept.
  virtual std::optional<Reach> reachOf(const Owner& owner) const = 0;
  /// Changes when more or less becomes known of blocks that the chain had already.
  virtual u64 revision() const = 0;

  /// `labels` are distinct and rising. Each one's mentions come newest first.
  virtual void forEachMention(std::span<const index::Label> labels, const MentionRange& range,
                              const MentionVisitor& visit) const = 0;
  /// Quickest for refs that lie close together. A `tx` is null where none starts, as when a block shares a label.
  virtual std::vector<StoredTx> at(std::span<const index::Ref> refs) const = 0;
  /// Outputs of one transaction, spent or not, which was made before `user`.
  virtual std::vector<std::optional<StoredOutput>> outputs(std::span<const OutRef> refs, index::Ref user) const = 0;

  /// Newest first: at most `limit`, all older than `before`.
  std::vector<Mention> mentions(index::Label label, size_t limit, index::Ref before) const;
  std::optional<StoredTx> find(const TxId& id) const;
  /// For each of a transaction's outputs that another has spent, by its index, that other's id.
  std::map<u16, TxId> spendersOf(const TxId& id) const;

 private:
  std::vector<Mention> everyMention(const TxId& id) const;
};

}  // namespace perdix::query
