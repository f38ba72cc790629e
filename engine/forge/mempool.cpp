#include "forge/mempool.hpp"

#include "rules/trial.hpp"

namespace perdix::forge {
namespace {

rules::Trial trialAt(ChainState state, const Genesis& genesis, Slot slot) {
  state.tick(slot);
  const std::optional<consensus::Tip>& tip = state.consensus.tip;
  auto unspent = [utxo = std::move(state.utxo)](const OutRef& ref) -> std::optional<Bytes> {
    const std::optional<Output> output = utxo.find(ref);
    return output ? std::optional(copyOf(output->raw)) : std::nullopt;
  };
  return {std::move(state.ledger), genesis, std::move(unspent), slot, tip ? std::optional(tip->slot) : std::nullopt};
}

}  // namespace

TxId Mempool::add(Bytes tx, const ChainState& state, Slot slot) {
  rules::Trial block = trialAt(state, *genesis_, slot);
  const TxId id = rules::decodeOffer(tx, block.state().era).id;
  for (const Bytes& earlier : waiting_) block.addIfValid(earlier);
  if (block.holds(id)) return id;
  block.add(tx);
  if (waiting_.size() == kCapacity) {
    throw Error(Fault::Source, format("{} transactions are waiting. Try again after the next block.", kCapacity));
  }
  waiting_.push_back(std::move(tx));
  return id;
}

std::vector<Bytes> Mempool::take(const ChainState& state, Slot slot, u64 room) {
  std::vector<Bytes> taken;
  if (waiting_.empty()) return taken;
  rules::Trial block = trialAt(state, *genesis_, slot);
  size_t settled = 0;
  for (u64 size = 0; settled < waiting_.size() && size <= room; ++settled) {
    const Bytes& tx = waiting_[settled];
    if (!block.addIfValid(tx)) continue;
    if (block.overfull()) {
      // One that no block has room for would hold up the rest for good.
      if (taken.empty()) ++settled;
      break;
    }
    taken.push_back(tx);
    size += tx.size();
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(settled));
  return taken;
}

}  // namespace perdix::forge
