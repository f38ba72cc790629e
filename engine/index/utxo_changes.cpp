#include "index/utxo_changes.hpp"

#include "index/tokens.hpp"

namespace perdix::index {

void changeHoldings(store::Batch& batch, const OutRef& ref, const Output& output, const Address& address, bool added) {
  const auto record = [&](Label label) {
    const auto key = holdingKey(label, ref);
    added ? batch.insert(kHoldings, key, holdingValue(ref)) : batch.erase(kHoldings, key);
  };
  record(Label::payment(address.payment));
  if (address.stake) record(Label::stake(*address.stake));
  indexTokenHolder(batch, ref, output, added);
}

void UtxoChanges::change(const OutRef& ref, const Output& output, bool added) {
  changeUtxoTable(batch, keyOf(ref), output.raw, added);
  count(ref, output, added);
}

void UtxoChanges::count(const OutRef& ref, const Output& output, bool added) {
  const Lovelace delta = added ? output.lovelace : -output.lovelace;
  outputs += added ? 1 : ~u64{0};
  lovelace += delta;

  const Address address = Address::parse(output.address);
  if (address.stake) stake[store::partitionOf(address.stake->hash)].emplace_back(*address.stake, delta);
  if (address.pointer) pointerStake.emplace_back(*address.pointer, delta);
  if (indexing_ != Indexing::LedgerOnly) changeHoldings(batch, ref, output, address, added);
}

}  // namespace perdix::index
