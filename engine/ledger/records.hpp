// What the ledger asks of a store: records of bytes under keys of one size, and its accounts.
#pragma once

#include <memory>

#include "base/codec.hpp"
#include "crypto/hash.hpp"
#include "ledger/accounts.hpp"
#include "ledger/tracked_map.hpp"

namespace perdix::ledger {

/// These numbers are stored.
enum class RecordKind : u8 {
  // One record each.
  Core,
  Pots,
  GenesisKeys,
  Byron,
  Governance,
  Leaders,
  Mark,
  Set,
  Go,
  PendingRewards,
  // One for each entry of a map.
  Pool,
  VrfKey,
  PointerStake,
  BlocksMade,
  PreviousBlocksMade,
  RewardFromReserves,
  RewardFromTreasury,
  DRep,
  Proposal,
  Vote,
  LingeringDelegator,
  UnlistedDelegator,
  CertificateCounter,  ///< Ouroboros's, which is saved beside the ledger.
  // One for each epoch and partition of the accounts.
  Delegators,
  Rewards,
};

/// A partition of the accounts, so that their rows are written and read in parallel, or else zero; a kind; a name.
using RecordKey = FixedBytes<2 + sizeof(Hash28)>;

inline RecordKey recordKey(RecordKind kind, const Hash28& name = {}, size_t partition = 0) {
  RecordKey key{{static_cast<u8>(partition), static_cast<u8>(kind)}};
  std::ranges::copy(name, key.begin() + 2);
  return key;
}

struct RecordChange {
  RecordKey key{};
  std::shared_ptr<const Bytes> value;  ///< Null to delete the record.
};

/// All that has been saved. Several threads may read at once.
class Records {
 public:
  virtual ~Records() = default;
  /// Throws if there is no such record.
  virtual Bytes record(const RecordKey& key) const = 0;
  virtual void forEachRecord(ByteView keyPrefix, const std::function<void(ByteView value)>& visit) const = 0;
  /// May use several threads, but only one for each partition.
  virtual void forEachAccount(const Accounts::Visitor& visit) const = 0;
};

/// A record holds an entry's key and value, and is named by the key's hash.
template <class Key, class Value>
void saveEntries(RecordKind kind, TrackedMap<Key, Value>& map, std::vector<RecordChange>& changes) {
  map.takeChanges([&](const Key& key, const Value* value) {
    Bytes bytes = codec::encode(key);
    RecordChange& change = changes.emplace_back(RecordChange{recordKey(kind, crypto::blake2b224(bytes))});
    if (value == nullptr) return;
    codec::write(bytes, *value);
    change.value = std::make_shared<Bytes>(std::move(bytes));
  });
}

template <class Key, class Value>
void restoreEntries(RecordKind kind, TrackedMap<Key, Value>& map, const Records& records) {
  const RecordKey first = recordKey(kind);
  records.forEachRecord(ByteView(first).first(2),
                        [&map](ByteView bytes) { map.restore(codec::decode<std::pair<Key, Value>>(bytes)); });
}

/// Puts back one entry, if it was saved.
template <class Key, class Value>
void restoreEntry(RecordKind kind, TrackedMap<Key, Value>& map, const Key& key, const Records& records) {
  records.forEachRecord(recordKey(kind, crypto::blake2b224(codec::encode(key))),
                        [&map](ByteView bytes) { map.restore(codec::decode<std::pair<Key, Value>>(bytes)); });
}

}  // namespace perdix::ledger
