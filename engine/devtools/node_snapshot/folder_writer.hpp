// Writes a ledger as the snapshot folder of cardano-node 10.7 to 11.x, for tests and benchmarks.
// docs/internals/node-snapshots.md has the layout, and says which of the node's fields are only stand-ins here.
#pragma once

#include "cbor/writer.hpp"
#include "snapshot/ledger_source.hpp"
#include "snapshot/node/reader.hpp"

namespace perdix::snapshot::node {

/// The outputs are passed on as they come. Every other part is held in memory until `finish`.
class FolderWriter final : public LedgerSink {
 public:
  /// Is given each file's bytes in order: all of the tables, then of the state, and then of `meta`.
  using Append = std::function<void(File, ByteView)>;

  FolderWriter(const chain::Genesis& genesis, Append append);

 private:
  void take(Part part, ByteView key, ByteView value) override;
  void end() override;
  /// Hands on what `out_` holds, if that is at least so many bytes.
  void drain(File file, size_t least);

  const chain::Genesis& genesis_;
  Append append_;
  RowsInMemory rows_;
  cbor::Writer out_;
  std::map<File, u32> checksums_;
};

}  // namespace perdix::snapshot::node
