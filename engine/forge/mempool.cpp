#include "forge/mempool.hpp"

#include "crypto/ed25519.hpp"
#include "rules/rules.hpp"

namespace perdix::forge {
namespace {

void checkSignatures(const Tx& tx) {
  const auto checkEach = [&tx](const auto& witnesses) {
    for (const auto& witness : witnesses) {
      if (crypto::verifyEd25519(witness.key, tx.id, witness.signature)) continue;
      refuse("InvalidWitnessesUTXOW", "the signature by key {} does not match the transaction", witness.key);
    }
  };
  checkEach(tx.witnesses.keys);
  checkEach(tx.witnesses.bootstraps);
}

/// A block that is only imagined, on a copy of the state.
class TrialBlock {
 public:
  TrialBlock(ChainState state, const Genesis& genesis, Slot slot)
      : state_(std::move(state)), genesis_(genesis), slot_(slot) {
    state_.tick(slot);
  }

  Tx decode(ByteView bytes) const {
    if (state_.ledger.era == Era::Byron) refuse("EraMismatch", "Byron takes no transactions from outside");
    try {
      return decodeTx(bytes, state_.ledger.era);
    } catch (const FormatError& error) {
      refuse("DeserialiseFailure", "{}", error.what());
    }
  }

  /// Throws a `RuleViolation`, and is then as it was. The bytes must outlive the block.
  void add(ByteView bytes) {
    Tx tx = decode(bytes);
    const ResolvedInputs resolved{resolve(tx.inputs), resolve(tx.collateral), resolve(tx.referenceInputs)};
    // The sequential rules leave a state unusable when they refuse.
    ledger::State after = state_.ledger;
    const ledger::TxEffects effects = ledger::applyTx(after, genesis_, tx, resolved, slot_, txs_.size());

    const std::optional<consensus::Tip>& tip = state_.consensus.tip;
    const Slot horizon = ledger::timeHorizon(state_.ledger, genesis_, tip ? std::optional(tip->slot) : std::nullopt);
    const rules::Environment rulesOfEpoch = environment();
    const rules::TxContext context{rulesOfEpoch, tx, resolved, effects, slot_, horizon};
    const rules::TxScripts scripts = rules::scriptsOf(context);
    rules::checkPhase1(context, scripts);
    checkSignatures(tx);
    rules::checkPhase2(context, scripts);

    state_.ledger = std::move(after);
    state_.utxo.apply(state_.ledger, tx);
    txs_.push_back(std::move(tx));
    resolved_.push_back(resolved);
  }

  bool addIfValid(ByteView bytes) {
    try {
      add(bytes);
      return true;
    } catch (const RuleViolation&) {
      return false;
    }
  }

  bool holds(const TxId& id) const { return std::ranges::find(txs_, id, &Tx::id) != txs_.end(); }

  /// Whether its scripts, taken together, are more than a block may have.
  bool overfull() const {
    try {
      rules::checkBlockLimits(environment(), txs_, resolved_);
      return false;
    } catch (const RuleViolation&) {
      return true;
    }
  }

 private:
  rules::Environment environment() const {
    const ledger::State& ledger = state_.ledger;
    return {genesis_, ledger.calendar, ledger.params, ledger::byron::txParams(ledger)};
  }

  /// As copies, which outlast the spending of the outputs.
  std::span<const Output> resolve(const std::vector<OutRef>& refs) {
    std::vector<Output>& outputs = outputs_.emplace_back(state_.utxo.resolve(refs));
    for (Output& output : outputs) output = decodeStoredOutput(outputBytes_.emplace_back(copyOf(output.raw)));
    return outputs;
  }

  ChainState state_;
  const Genesis& genesis_;
  Slot slot_;
  std::vector<Tx> txs_;
  std::vector<ResolvedInputs> resolved_;
  std::deque<std::vector<Output>> outputs_;
  std::deque<Bytes> outputBytes_;
};

}  // namespace

TxId Mempool::add(Bytes tx, const ChainState& state, Slot slot) {
  TrialBlock block(state, *genesis_, slot);
  const TxId id = block.decode(tx).id;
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
  TrialBlock block(state, *genesis_, slot);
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
