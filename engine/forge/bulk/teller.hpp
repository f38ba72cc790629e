// Turns orders into signed Conway transactions, and keeps count of the UTxO set.
//
// It runs no ledger: the fee and the least ada are upper bounds, and whoever writes an order knows that it is allowed.
// So its counts owe nothing to the code that they are compared with.
#pragma once

#include "cbor/writer.hpp"
#include "forge/bulk/coin.hpp"
#include "forge/bulk/validator.hpp"
#include "forge/network.hpp"

namespace perdix::forge::bulk {

struct Contract : Validator {
  ScriptHash hash{};
  /// Outputs that are never spent. The first holds the script.
  OutRef reference;
  Coin collateral;
};

struct Order {
  /// Of at most one contract, besides keys.
  std::vector<Coin> inputs;
  /// Each gets at least the ada that it states or needs, and an equal share of any that is left over.
  std::vector<Coin> outputs;
  /// Whether the contract's script comes from its reference input, instead of the witnesses.
  bool byReference = false;
  /// The rounds of work that each redeemer asks for. Without them, a redeemer is its datum's number.
  std::optional<u32> rounds;
  /// For the first output to hold.
  ByteView referenceScript;
  /// Sorted.
  std::vector<Token> mint;
  Bytes metadata;
  /// An account that has no rewards.
  KeyNumber withdrawsFrom = kNoKey;
  std::optional<Slot> validUntil;

  std::vector<Bytes> certificates;
  /// Less refunds.
  i64 deposits = 0;
  /// Besides those of the inputs, the collateral, the mint and the withdrawal.
  std::vector<KeyNumber> signers;
  /// Those of the genesis outputs that it spends, which have no owner.
  std::vector<const Key*> genesisSigners;
};

struct SignedTx {
  Bytes body;
  Bytes witnesses;
  Bytes metadata;
  /// Of all its redeemers.
  ExUnits budget;

  size_t size() const { return body.size() + witnesses.size() + metadata.size(); }
};

class Teller {
 public:
  /// Tokens have policies below this.
  static constexpr u32 kPolicyOctaves = 11;
  /// What a top-up adds to a transaction, at most.
  static constexpr size_t kTopUpBytes = 200;

  Teller(const Network& network, KeyTable& keys);

  /// Where the inputs fall short, the faucet pays the rest and `extra` more. Gives the outputs their ada and their
  /// refs.
  SignedTx sign(Order& order, Lovelace extra = {});
  /// Signs a transaction that moves genesis outputs into the faucet.
  SignedTx fillFaucet(std::span<const size_t> genesisOutputs);

  Bytes addressOf(const Owner& owner) const;
  RewardAccount rewardAccountOf(KeyNumber account) const { return {0, {Credential::Kind::Key, keys_.hash(account)}}; }

  Lovelace faucet() const { return faucet_.lovelace; }
  u64 utxos() const { return utxos_; }
  Lovelace utxoLovelace() const { return utxoLovelace_; }

 private:
  struct ScriptWitnesses;

  Bytes policyScript(u32 policy) const;
  Bytes encodeTokens(std::span<const Token> tokens) const;
  void writeOutput(cbor::Writer& out, const Coin& coin, ByteView referenceScript) const;
  /// Returns the fee, and whether the order's last output is now the faucet's change.
  std::pair<Lovelace, bool> balance(Order& order, Lovelace extra) const;
  ScriptWitnesses scriptWitnesses(const Order& order) const;
  Bytes encodeBody(const Order& order, Lovelace fee, const ScriptWitnesses& scripts) const;
  Bytes encodeWitnesses(const Order& order, const TxId& id, const ScriptWitnesses& scripts);

  const Network& network_;
  KeyTable& keys_;
  KeyNumber firstPolicyKey_;
  std::vector<ScriptHash> policies_;
  Bytes languageViews_;
  Coin faucet_;
  u64 utxos_ = 0;
  Lovelace utxoLovelace_;
};

}  // namespace perdix::forge::bulk
