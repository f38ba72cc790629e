// All that is fixed before a private network's first block: its keys and its genesis files.
#pragma once

#include "chain/genesis.hpp"
#include "forge/keys.hpp"

namespace perdix::forge {

struct Network {
  /// Throws if the plan fails its check.
  explicit Network(Plan chosen);

  Plan plan;
  Keys keys;
  /// The configuration names the others `byron-genesis.json` and so on, and pins their hashes.
  NetworkFiles files;
  /// Read back from `files`, as any client would.
  Genesis genesis;
};

}  // namespace perdix::forge
