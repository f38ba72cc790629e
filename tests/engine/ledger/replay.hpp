// The plainest way to drive the ledger: one block at a time, with the UTxO set in a map.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

class MapUtxo : public UtxoEditor {
 public:
  Lovelace total() const override;
  void add(State& state, const std::vector<GenesisOutput>& outputs) override;
  Lovelace removeIf(State& state, const std::function<bool(const Output&)>& doomed) override;

  void produce(State& state, const OutRef& ref, ByteView output);
  void spend(State& state, const OutRef& ref);
  std::vector<Output> resolve(const std::vector<OutRef>& refs) const;
  size_t size() const { return outputs_.size(); }

 private:
  std::map<OutRef, Bytes> outputs_;
};

class Replay {
 public:
  explicit Replay(Genesis network, unsigned threads = 2);

  void tickTo(Slot target);
  void apply(const Block& block);
  /// In the slot last ticked to.
  TxEffects apply(const Tx& tx, size_t index = 0);

  /// Commits what has changed to `records`.
  void save();
  /// Saves, and goes on with a state read back from what was saved.
  void restart();

  /// Every lovelace, wherever it is.
  Lovelace supply() const;
  /// The whole state as bytes, the same for states that are equal.
  Bytes fingerprint() const;

  const Genesis genesis;
  Scheduler scheduler;
  MapUtxo utxo;
  const Context context{genesis, scheduler, utxo};
  State state;
  Slot slot = 0;
  std::map<u64, Bytes> records;

 private:
  std::map<Credential, Bytes> savedAccounts_;
};

}  // namespace perdix::ledger
