// The engine's one store, from the moment that it is opened or created.
#pragma once

#include <shared_mutex>

#include "proof/chain_states.hpp"

namespace perdix::api {

/// The chain state that answers queries changes when the proof takes over. That never happens while a call runs on the
/// main driver or holds `read`, so within one call every method here gives the same state.
class OpenStore {
 public:
  /// The state that answers queries. Null until the store is opened or created. Any thread may ask.
  chainstate::ChainStore* find() const { return published_ ? states_->shown().store.get() : nullptr; }
  /// These throw if there is no store.
  chainstate::ChainStore& chain() const { return *states().shown().store; }
  proof::ChainStates& states() const;
  /// The proof, or else the state that answers queries. Throws if there is no such state.
  proof::ChainState& state(bool ofProof) const;

  std::shared_lock<std::shared_mutex> read() { return std::shared_lock(readers_); }

  /// Takes the store over, unless it is null. A caller that has just made it then sends `committed`.
  void adopt(std::unique_ptr<proof::ChainStates> opened);

  /// Is called whenever queries may answer differently.
  std::function<void()> onChange;
  /// Is called when the front is about to go, while no query runs.
  std::function<void()> onTakeover;
  /// In bytes.
  u64 memoryBudget = u64{4} << 30;
  /// That of `chain()`. Only a wallet store has one.
  watch::Keeper* keeper = nullptr;

 private:
  void show();

  std::unique_ptr<proof::ChainStates> states_;
  std::atomic<bool> published_ = false;
  std::shared_mutex readers_;
};

}  // namespace perdix::api
