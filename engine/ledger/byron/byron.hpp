// Where Byron's ledger meets the rest. Its transactions need no state but the UTxO set, and are checked in rules/.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger::byron {

/// Sets `state.byron`, and `state.params`' version, for the start of the chain.
void begin(ledger::State& state, const Genesis& genesis);

/// Whether Byron's own update mechanism starts Shelley with `epoch`, which follows the state's.
bool endsAt(const ledger::State& state, const Genesis& genesis, Epoch epoch);

/// Adopts what is due as `state.epoch`, which is already the new epoch, begins. Keeps `state.params`' version.
void crossEpoch(ledger::State& state, const Genesis& genesis);

/// Activates the delegations that are due.
void tick(ledger::State& state, Slot slot);

/// Checks the block's signer (PBFT) and sizes, and applies its delegation and update payloads.
void applyBlock(ledger::State& state, const Genesis& genesis, const Block& block);

/// What the checks of a Byron transaction need of the adopted parameters.
struct TxParams {
  u64 maxTxSize = 0;
  /// The least fee is `feeSummand + feeMultiplier * size`, both in billionths of a lovelace.
  u64 feeSummand = 0;
  u64 feeMultiplier = 0;
};
TxParams txParams(const ledger::State& state);

/// The hashes of the keys that may sign blocks now, and of the key that signed this one.
std::set<KeyHash> signers(const ledger::State& state);
KeyHash signerOf(const Header& header);

}  // namespace perdix::ledger::byron
