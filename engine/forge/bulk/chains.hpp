// The kinds of long chain (docs/internals/benchmarks.md). Each function writes one, and returns what a benchmark must
// know of it (`StateFacts`, `HeadStartFacts`, `TrafficFacts` and `WalletFacts` in tools/bench/page/plan.ts).
#pragma once

#include "forge/bulk/world.hpp"

namespace perdix::forge::bulk {

/// A large state, the four epoch boundaries that its first rewards take, and full blocks of two inputs and two outputs
/// across the last of them. The last `tail` blocks are kept apart.
Json forgeState(World& world, u64 outputs, u64 accounts, u64 tail);

/// A large state whose outputs are as varied as mainnet's, and in which a wallet's `account` has funds. Its snapshot is
/// to be taken when all three stake snapshots and the rewards in progress are full. Full blocks follow, and the last
/// `tail` of those are kept apart.
Json forgeHeadStart(World& world, const TreeKey& account, u64 outputs, u64 accounts, u64 tail);

enum class Traffic : u8 {
  /// Its scripts do no work, and its inputs seldom share an address.
  Plain,
  /// Its scripts work as hard as mainnet's, and it has as many signatures and packs as well. It needs mainnet's cost
  /// model.
  Lifelike,
};

/// Traffic like that of the public runs of mainnet's blocks, until the chain has so many bytes.
Json forgeTraffic(World& world, Traffic traffic, u64 rawSize);

/// One busy account among strangers. In each round it has three transactions and uses 80 addresses, of which 25 keep
/// their output. Then it is paid once in each of `tail` blocks, which are kept apart.
Json forgeWallet(World& world, const TreeKey& account, u64 rounds, u64 tail);

/// An account with a long history of small transactions, a hundred in each block. Three in four pay it, and the fourth
/// spends three of its outputs of any age. It uses `addresses` in turn. The `tail` blocks have only strangers'
/// transactions, and each has a rival with half of them.
Json forgeBusyWallet(World& world, const TreeKey& account, u64 transactions, u32 addresses, u64 tail);

}  // namespace perdix::forge::bulk
