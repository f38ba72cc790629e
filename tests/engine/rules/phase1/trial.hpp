// A transaction with all that phase 1 reads, held so that a test can change any of it.
#pragma once

#include <deque>

#include "devtools/bench/script_txs.hpp"
#include "rules/phase1/checks.hpp"
#include "support/test.hpp"

namespace perdix::rules::phase1 {

constexpr Lovelace kAda{1'000'000};

using api::bench::mainnetParams;

struct Trial {
  explicit Trial(Era era);
  Trial(const Trial&) = delete;

  Genesis genesis;
  Environment environment{genesis};
  ProtocolParams& params = environment.params;
  Tx tx;
  std::vector<Output> inputs;
  std::vector<Output> collateral;
  std::vector<Output> references;
  ledger::TxEffects effects;
  Slot slot{1000};
  Slot timeHorizon = Slot::max();

  TxContext context() const { return {environment, tx, {inputs, collateral, references}, effects, slot, timeHorizon}; }

  /// Looks up the outputs that `tx` names. False if any is missing.
  bool resolve(const std::map<OutRef, Output>& utxo);
  /// The failures of these checks, with spaces between.
  std::string broken(std::span<Check* const> checks = allChecks()) const;
  /// Keeps bytes for as long as the trial lasts.
  ByteView keep(Bytes bytes) { return kept_.emplace_back(std::move(bytes)); }
  ByteView hex(std::string_view digits) { return keep(fromHex(digits)); }

 private:
  std::deque<Bytes> kept_;
};

/// Whether the key witnesses and bootstrap witnesses are genuine, which phase 1 leaves to its caller.
bool signaturesHold(const Tx& tx);

}  // namespace perdix::rules::phase1
