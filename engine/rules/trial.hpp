// A block that is only imagined. It puts transactions that stand alone through all that a block's would meet: the
// ledger's sequential rules, phase 1, signatures and phase 2. The forger's mempool and the wallet both ask it.
#pragma once

#include <deque>

#include "ledger/deposits.hpp"
#include "rules/rules.hpp"

namespace perdix::rules {

/// Throws a `RuleViolation` if the bytes are no transaction that `era` takes from outside.
Tx decodeOffer(ByteView bytes, Era era);

/// What a trial found. After a violation, the rest is filled in as far as it can be.
struct Verdict {
  std::optional<RuleViolation> violation;
  /// Of the outputs that it names, those that are unspent. They last as long as the trial.
  std::map<OutRef, Output> known;
  ledger::Deposits deposits;
  /// The sums after each certificate.
  std::vector<ledger::Deposits> runningDeposits;
  /// Empty if an input is unknown.
  std::optional<u128> minimumFee;
  MissingSigners signers;
  /// Those of `signers.optional` that only minting policies name, and no script that guards funds or rights.
  std::set<KeyHash> mintingSigners;
  /// Empty unless it passed everything before phase 2.
  std::vector<ScriptRun> scripts;
};

class Trial {
 public:
  /// The bytes of an output that was unspent before the trial.
  using Unspent = std::function<std::optional<Bytes>(const OutRef&)>;
  enum class Signatures : u8 { Required, MayBeMissing };

  /// For a block at `slot`, whose parent is at `tip`. The state is taken as it is, and is not ticked.
  Trial(ledger::State state, const Genesis& genesis, Unspent unspent, Slot slot, std::optional<Slot> tip);

  const ledger::State& state() const { return state_; }

  /// Throws a `RuleViolation`, and is then as it was. The bytes must outlive the trial.
  void add(ByteView bytes, Signatures signatures = Signatures::Required);
  bool addIfValid(ByteView bytes, Signatures signatures = Signatures::Required);
  /// How it would fare if it were added next.
  Verdict judge(const Tx& tx, Signatures signatures);
  /// The budgets that a draft's scripts need. It may lack its collateral, balance and signatures. Throws a
  /// `RuleViolation` if an input is unknown or a script does not pass.
  std::vector<ScriptRun> measure(Tx draft);

  bool holds(const TxId& id) const;
  /// Whether its scripts, taken together, are more than a block may have.
  bool overfull() const;

 private:
  /// Null if it is not unspent.
  const Output* find(const OutRef& ref);
  /// Throws a `RuleViolation` if an input is not unspent.
  ResolvedInputs resolve(const Tx& tx);
  /// Throws a `RuleViolation`, or returns the state after the transaction.
  ledger::State check(const Tx& tx, Signatures signatures, std::vector<ScriptRun>& runs);

  ledger::State state_;
  Environment environment_;
  Unspent unspent_;
  Slot slot_;
  Slot horizon_;

  std::vector<Tx> txs_;
  std::vector<ResolvedInputs> resolved_;
  /// The outputs that have been looked up or made. Empty where there is none, or it has been spent.
  std::map<OutRef, std::optional<Output>> outputs_;
  // What the views point into.
  std::deque<Bytes> outputBytes_;
  std::deque<std::vector<Output>> outputLists_;
};

}  // namespace perdix::rules
