// A snapshot that the engine is given in pieces, one a call, to make a new store from.
#pragma once

#include "proof/chain_states.hpp"
#include "snapshot/import.hpp"

namespace perdix::api {

struct SnapshotImport {
  proof::NewFront front;
  chainstate::Voucher voucher;
  /// Then damage is the fault of a source, and not of the user's files.
  bool isDownloaded = false;
  /// It comes last, because it fills the front's replica. It is empty once it has finished.
  std::optional<snapshot::Import> import;
};

}  // namespace perdix::api
