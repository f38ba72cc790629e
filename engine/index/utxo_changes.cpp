#include "index/utxo_changes.hpp"

#include "index/tokens.hpp"

namespace perdix::index {

void UtxoChanges::change(const OutRef& ref, const Output& output, bool added) {
  const Lovelace delta = added ? output.lovelace : -output.lovelace;
  count += added ? 1 : ~u64{0};
  lovelace += delta;

  const Address address = Address::parse(output.address);
  if (address.stake) stake[store::partitionOf(address.stake->hash)].emplace_back(*address.stake, delta);
  if (address.pointer) pointerStake.emplace_back(*address.pointer, delta);

  const auto record = [&](const store::Table& table, ByteView key, ByteView value) {
    added ? batch.insert(table, key, value) : batch.erase(table, key);
  };
  record(kUtxo, keyOf(ref), output.raw);
  if (indexing_ == Indexing::LedgerOnly) return;

  record(kHoldings, holdingKey(Label::payment(address.payment), ref), holdingValue(ref));
  if (address.stake) record(kHoldings, holdingKey(Label::stake(*address.stake), ref), holdingValue(ref));
  indexTokenHolder(batch, ref, output, added);
}

}  // namespace perdix::index
