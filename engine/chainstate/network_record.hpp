// What a store knows of its network, apart from the chain: the record in `network-a` and `network-b`.
#pragma once

#include "chainstate/restore_points.hpp"
#include "chainstate/start.hpp"
#include "store/format.hpp"

namespace perdix::chainstate {

struct PinnedCheckpoints {
  consensus::Checkpoints blocks;
  /// The hash of the file that they came from, so that it need not be fetched again.
  std::optional<Hash32> file;

  static auto fields(auto& pinned) { return std::tie(pinned.blocks, pinned.file); }
  bool operator==(const PinnedCheckpoints&) const = default;
};

struct NetworkRecord {
  /// From `packFiles`.
  Bytes files;
  Keeping keeping = Keeping::Archive;
  PinnedCheckpoints checkpoints;
  /// Of a store that began at a snapshot. It is in the record of the state from genesis.
  std::optional<Start> start;
  /// Of a front: its state at the snapshot. It is here so that it outlives the loss of the commit records.
  std::optional<RestorePoint> firstState;

  static constexpr codec::Tagged kTagged{};
  static auto fields(auto& record) {
    return std::tie(record.files, record.keeping, record.checkpoints, record.start, record.firstState);
  }
};

Bytes packFiles(const NetworkFiles& files);
NetworkFiles unpackFiles(ByteView packed);

store::Migrations networkMigrations();

}  // namespace perdix::chainstate
