// The Haskell ledger's `NewEpochState`, as our state and a UTxO set.
#pragma once

#include "ledger/state.hpp"
#include "rules/vectors/item.hpp"

namespace perdix::vectors {

using namespace chain;

struct World {
  ledger::State state;
  std::map<OutRef, Bytes> utxo;
  /// The DReps' stake as this epoch opened.
  std::map<DRep, Lovelace> drepStake;

  /// These two also keep each account's `utxoStake`, as the pipeline's join does.
  void produce(const OutRef& ref, ByteView output);
  void spend(const OutRef& ref);
};

using Files = std::map<std::string, Bytes>;

/// `files` holds the protocol parameters, which the state names by hash, as `pparams/HASH`.
World decodeWorld(Item newEpochState, const Files& files);
/// The same for a `LedgerState`, which has no epoch, reserves, treasury or snapshots.
World decodeLedgerState(Item ledgerState, const Files& files);

/// Throws a `RuleViolation`, and leaves `world` as it was, if the transaction is refused.
void submit(World& world, const Genesis& genesis, ByteView bytes, Slot slot);

/// The network in a vector's `config`.
Genesis decodeGenesis(Item config);

/// The name of each part in which they differ, such as "account key 34ea…".
std::vector<std::string> differences(const World& ours, const World& theirs);

}  // namespace perdix::vectors
