#include "rules/trial.hpp"

#include "crypto/ed25519.hpp"
#include "rules/phase1/fees.hpp"
#include "rules/phase2/budgets.hpp"

namespace perdix::rules {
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

}  // namespace

Tx decodeOffer(ByteView bytes, Era era) {
  if (isByron(era)) refuse("EraMismatch", "Byron takes no transactions from outside");
  try {
    return decodeTx(bytes, era);
  } catch (const FormatError& error) {
    refuse("DeserialiseFailure", "{}", error.what());
  }
}

Trial::Trial(ledger::State state, const Genesis& genesis, Unspent unspent, Slot slot, std::optional<Slot> tip)
    : state_(std::move(state)),
      environment_{genesis, state_.calendar, state_.params, ledger::byron::txParams(state_)},
      unspent_(std::move(unspent)),
      slot_(slot),
      horizon_(ledger::timeHorizon(state_, genesis, tip)) {}

void Trial::add(ByteView bytes, Signatures signatures) {
  Tx tx = decodeOffer(bytes, state_.era);
  std::vector<ScriptRun> runs;
  state_ = check(tx, signatures, runs);
  resolved_.push_back(resolve(tx));
  for (const OutRef& ref : tx.spent()) outputs_[ref].reset();
  auto index = static_cast<u16>(tx.firstProducedIndex());
  for (const Output& output : tx.produced()) outputs_[{tx.id, index++}] = decodeStoredOutput(output.raw);
  txs_.push_back(std::move(tx));
}

bool Trial::addIfValid(ByteView bytes, Signatures signatures) {
  try {
    add(bytes, signatures);
    return true;
  } catch (const RuleViolation&) {
    return false;
  }
}

Verdict Trial::judge(const Tx& tx, Signatures signatures) {
  Verdict verdict;
  try {
    check(tx, signatures, verdict.scripts);
  } catch (const RuleViolation& violation) {
    verdict.violation = violation;
  }
  verdict.deposits = ledger::depositsOf(state_, tx, &verdict.runningDeposits);

  // Who must sign can still be told for the inputs that are known.
  Tx reduced = tx;
  size_t unknown = 0;
  for (auto* refs : {&reduced.inputs, &reduced.collateral, &reduced.referenceInputs}) {
    unknown += std::erase_if(*refs, [this](const OutRef& ref) { return find(ref) == nullptr; });
    for (const OutRef& ref : *refs) verdict.known.emplace(ref, *find(ref));
  }
  const ledger::TxEffects effects{.delegates = std::make_shared<GenesisDelegates>(state_.delegates)};
  const TxContext context{environment_, reduced, resolve(reduced), effects, slot_, horizon_};
  TxScripts scripts = scriptsOf(context);
  verdict.signers = missingSigners(context, scripts);
  // An input that is not known may lie at a script that names the same keys.
  if (unknown == 0 &&
      std::erase_if(scripts.needed, [](const ScriptUse& use) { return use.purpose == Purpose::Mint; })) {
    verdict.mintingSigners = verdict.signers.optional;
    for (const KeyHash& key : missingSigners(context, scripts).optional) verdict.mintingSigners.erase(key);
  }
  if (unknown == 0) verdict.minimumFee = minimumFee(tx, context.resolved, state_.params);
  return verdict;
}

std::vector<ScriptRun> Trial::measure(Tx draft) {
  draft.collateral.clear();  // No script sees it.
  const ledger::TxEffects effects{.delegates = std::make_shared<GenesisDelegates>(state_.delegates)};
  const TxContext context{environment_, draft, resolve(draft), effects, slot_, horizon_};
  return measureScripts(context, scriptsOf(context));
}

bool Trial::holds(const TxId& id) const { return std::ranges::find(txs_, id, &Tx::id) != txs_.end(); }

bool Trial::overfull() const {
  try {
    checkBlockLimits(environment_, txs_, resolved_);
    return false;
  } catch (const RuleViolation&) {
    return true;
  }
}

const Output* Trial::find(const OutRef& ref) {
  const auto [entry, isNew] = outputs_.try_emplace(ref);
  if (auto bytes = isNew ? unspent_(ref) : std::nullopt) {
    entry->second = decodeStoredOutput(outputBytes_.emplace_back(std::move(*bytes)));
  }
  return entry->second ? &*entry->second : nullptr;
}

ResolvedInputs Trial::resolve(const Tx& tx) {
  const auto outputsAt = [this](const std::vector<OutRef>& refs) {
    std::vector<Output>& outputs = outputLists_.emplace_back();
    for (const OutRef& ref : refs) {
      const Output* output = find(ref);
      if (!output) refuse("BadInputsUTxO", "input {} does not exist or was spent earlier", ref);
      outputs.push_back(*output);
    }
    return std::span<const Output>(outputs);
  };
  return {outputsAt(tx.inputs), outputsAt(tx.collateral), outputsAt(tx.referenceInputs)};
}

ledger::State Trial::check(const Tx& tx, Signatures signatures, std::vector<ScriptRun>& runs) {
  const ResolvedInputs resolved = resolve(tx);
  // The sequential rules leave a state unusable when they refuse.
  ledger::State after = state_;
  const ledger::TxEffects effects = ledger::applyTx(after, environment_.genesis, tx, resolved, slot_, txs_.size());

  const TxContext context{environment_, tx, resolved, effects, slot_, horizon_};
  const TxScripts scripts = scriptsOf(context);
  signatures == Signatures::Required ? checkPhase1(context, scripts) : checkPhase1Unsigned(context, scripts);
  checkSignatures(tx);
  runs = runScripts(context, scripts);
  checkOutcome(tx, runs);
  return after;
}

}  // namespace perdix::rules
