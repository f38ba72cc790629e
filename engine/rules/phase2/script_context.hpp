// What a Plutus script is told about its transaction.
#pragma once

#include "rules/phase2/ledger_data.hpp"
#include "rules/scripts.hpp"

namespace perdix::rules {

/// Translates a transaction once, for all its scripts of one language. Both the constructor and `arguments` throw a
/// `RuleViolation` on what that language cannot describe.
class ScriptContexts {
 public:
  using Value = plutus::Value;

  ScriptContexts(const TxContext& context, const TxScripts& scripts, plutus::Language language, ContextMemory& memory);

  /// What the redeemer's script is applied to. The last is the script context, which in V3 holds the others.
  std::vector<Value> arguments(const Redeemer& redeemer) const;

  /// The part of the script context that is the same for every redeemer.
  Value txInfo() const { return txInfo_; }

 private:
  Value translateTx() const;
  void requireNoConwayFields() const;
  void requireDisjointInputs() const;

  std::optional<Value> output(const Output& output) const;
  Value inputs(std::span<const OutRef> refs, std::span<const Output> outputs) const;
  Value outputs() const;
  Value validRange() const;
  Value bound(Slot slot, bool inclusive) const;
  Value withdrawals() const;
  Value datums() const;
  Value associations(std::span<const plutus::Pair> pairs) const;
  Value votes() const;

  Value purpose(const Redeemer& redeemer) const;
  std::optional<Value> spentDatum(const Redeemer& redeemer) const;

  const TxContext& context_;
  const Tx& tx_;
  const TxScripts& scripts_;
  LedgerData data_;
  std::vector<ByteView> policies_;
  Value txInfo_;
};

}  // namespace perdix::rules
