// What every long chain starts from: a Conway network with mainnet's k and limits, a faucet, pools and DReps.
#pragma once

#include "base/json.hpp"
#include "forge/bulk/producer.hpp"

namespace perdix::forge::bulk {

struct Sizes {
  u64 securityParam = 0;
  /// Those that have delegators and make blocks. Twice as many more are registered and idle, as on mainnet.
  u64 pools = 0;
  u64 dreps = 0;
  /// Plutus V3's. If it is empty, every cost is 1.
  std::vector<i64> costModel;
};

class World {
 public:
  /// Opens the chain with the transactions that fill the faucet, and register the idle pools and the DReps.
  World(std::string seed, const Sizes& sizes, const std::filesystem::path& folder);

  const Network network;
  Random random;
  KeyTable keys;
  Teller teller;
  Producer producer;

  void submit(Order& order, Lovelace extra = {}) { producer.add(teller.sign(order, extra)); }

  // Each adds a certificate to the order, with its deposit and its signer.
  /// Also delegates the account's stake and its vote.
  void registerAccount(Order& order, KeyNumber account);
  void delegate(Order& order, KeyNumber account);
  void deregister(Order& order, KeyNumber account);

  /// What a client must find at the tip. The open block must be empty.
  Json milestone() const;

 private:
  void fillFaucet();
  void registerIdlePools();
  void registerDReps();
  const PoolId& nextPool();

  KeyNumber firstDRep_;
  size_t dreps_;
  u64 delegations_ = 0;
  u64 accounts_;
};

}  // namespace perdix::forge::bulk
