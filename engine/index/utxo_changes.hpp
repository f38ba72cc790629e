// What follows from outputs entering and leaving the UTxO set: table entries, stake changes and totals.
#pragma once

#include "chain/output.hpp"
#include "index/schema.hpp"
#include "store/batch.hpp"

namespace perdix::index {

/// Whether a store answers look-ups, or only holds what validation needs.
enum class Indexing : u8 { LedgerOnly, Everything };

/// The entries of `kHoldings` and `kTokenHolders` that an output adds, or takes away. `address` is its own.
void changeHoldings(store::Batch& batch, const OutRef& ref, const Output& output, const Address& address, bool added);

inline void changeUtxoTable(store::Batch& batch, ByteView key, ByteView output, bool added) {
  added ? batch.insert(kUtxo, key, output) : batch.erase(kUtxo, key);
}

/// Each task collects its own. Amounts are unverified at this point, so every sum is modulo 2^64, and a removal is
/// the addition of a negation.
class UtxoChanges {
 public:
  explicit UtxoChanges(Indexing indexing) : indexing_(indexing) {}

  void add(const OutRef& ref, const Output& output) { change(ref, output, true); }
  void remove(const OutRef& ref, const Output& output) { change(ref, output, false); }
  /// All that follows from a change but its entry of `kUtxo`, which the caller writes.
  void count(const OutRef& ref, const Output& output, bool added);

  store::Batch batch;
  u64 outputs = 0;
  Lovelace lovelace;
  /// By the partition of the credential's hash, so that accounts can be updated in parallel.
  std::array<std::vector<std::pair<Credential, Lovelace>>, store::kPartitions> stake;
  std::vector<std::pair<Pointer, Lovelace>> pointerStake;

 private:
  void change(const OutRef& ref, const Output& output, bool added);

  Indexing indexing_;
};

}  // namespace perdix::index
