// What a private network is to be like. The same plan gives the same bytes.
#pragma once

#include <array>
#include <vector>

#include "chain/calendar.hpp"

namespace perdix::forge {

using namespace chain;

constexpr Lovelace kAda{1'000'000};
constexpr Lovelace kMaxSupply = 45'000'000'000 * kAda;
constexpr u32 kNetworkMagic = 42;
/// Byron takes one epoch to adopt its protocol 1, and one more to adopt protocol 2, which is Shelley.
constexpr Epoch kByronEpochs{2};
/// So that a genesis file stays within what a client will read.
constexpr u64 kMostGenesisOutputs = 500'000;
/// What a pool registers with, unless the plan has other terms for it.
constexpr Lovelace kPoolCost = 170 * kAda;
constexpr Ratio kPoolMargin{1, 50};

struct PoolTerms {
  Lovelace pledge;
  Lovelace cost = kPoolCost;
  Ratio margin = kPoolMargin;
  /// The hash is in hex. Both are empty if it has no metadata.
  std::string metadataUrl;
  std::string metadataHash;
};

struct Plan {
  std::string seed = "perdix";
  u64 pools = 3;
  /// Stake accounts. Account n delegates to pool n modulo `pools`, and the first of each pool's owns it.
  u64 accounts = 12;
  /// Of equal size. Output n has a payment key of its own, and is staked to account n modulo `accounts`.
  u64 genesisOutputs = 48;
  u64 securityParam = 10;
  Ratio activeSlotCoefficient{1, 4};
  /// At least 10k/f, which it is unless given.
  std::optional<u64> epochSlots;
  /// Blocks are filled up to this many with payments.
  u64 txsPerBlock = 4;
  /// In seconds since 1970.
  u64 startTime = 1'577'836'800;
  /// Whether it starts in Byron and votes its way through every hard fork, or starts at the latest protocol.
  bool fromByron = false;
  /// Of Plutus V1, V2 and V3. With none, no script of that language can run.
  std::array<std::vector<i64>, 3> costModels;
  /// Of the first pools of a network that starts in Conway.
  std::vector<PoolTerms> poolTerms;

  /// Throws an `Error` of `Fault::Input` that names the first size that cannot be.
  void check() const;
  /// With the start of Shelley, which the chain itself has yet to decide.
  Calendar calendar() const;
};

}  // namespace perdix::forge
