// The entries by which a transaction can be found again.
#pragma once

#include <functional>

#include "chain/block.hpp"
#include "index/schema.hpp"
#include "store/batch.hpp"

namespace perdix::index {

inline Ref refOf(const Tx& tx, const Block& block, Ref blockRef) {
  return {blockRef.offset + static_cast<u64>(tx.body.data() - block.raw.data())};
}

/// The accounts that a valid transaction's certificates and withdrawals are about.
std::vector<Credential> accountsNamedBy(const Tx& tx);

/// The label that an address has besides that of its payment credential.
std::optional<Label> secondLabel(const Address& address);

/// Which of the inputs that a transaction spends have a label, so that a history looks up only those.
struct InputSet {
  /// By position in `Tx::spent()`, from the first byte's lowest bit.
  Bytes bits;

  bool empty() const { return bits.empty(); }
  bool has(size_t input) const { return input / 8 < bits.size() && (bits[input / 8] >> input % 8 & 1) != 0; }
  void add(size_t input);
  void unite(const InputSet& other);
  void intersect(const InputSet& other);
};

/// Visits each label of a transaction once. `spent` are the outputs that it spends, without an address where unknown.
void forEachMention(const Tx& tx, std::span<const Output> spent,
                    const std::function<void(Label, const InputSet&)>& visit);

void indexTx(store::Batch& batch, const Tx& tx, const ResolvedInputs& resolved, Ref ref);

}  // namespace perdix::index
