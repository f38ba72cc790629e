// Takes a snapshot of any format from its first byte to a store's tables: through its reader, the checks, the digest
// and the builder. The calling thread reads, and the rest is done in the pool.
#pragma once

#include "chainstate/replica.hpp"
#include "snapshot/checks.hpp"
#include "snapshot/file.hpp"
#include "snapshot/node/ancillary_reader.hpp"

namespace perdix::snapshot {

enum class Format : u8 {
  Ours,
  Node,       ///< The files of a node's ledger snapshot, one after another.
  Ancillary,  ///< Mithril's archive of those.
};

struct ImportOptions {
  Format format = Format::Ours;
  /// The digest that the ledger must have, if the user knows it.
  std::optional<Hash32> digest;
  /// Only for a private network, which has no pinned key.
  std::optional<crypto::PublicKey> ancillaryKey;
  /// In bytes, for the whole engine.
  u64 memoryBudget = u64{4} << 30;
  TipLimits limits;
};

/// Its methods throw an `Error` that names the cause, and it cannot be used after that. It commits nothing.
class Import {
 public:
  struct Result {
    chainstate::StoredChain chain;
    Hash32 digest{};
  };

  Import(chainstate::Replica& replica, const chain::Genesis& genesis, Scheduler& scheduler,
         const ImportOptions& options);
  ~Import();

  /// For our format, if the caller can reach both ends of the file: throws if they show that it would be refused.
  void checkEnds(ByteView start, ByteView end) const;
  /// For a node's format, before each file's bytes.
  void beginFile(node::File file);
  /// The next bytes, cut anywhere.
  void feed(ByteView bytes);
  Result finish();

 private:
  struct Sinks;

  LedgerSink& newSink();
  void expectDigest(const Hash32& found) const;

  chainstate::Replica& replica_;
  const chain::Genesis& genesis_;
  Scheduler& scheduler_;
  ImportOptions options_;
  std::unique_ptr<Sinks> sinks_;
  // One of these is set.
  std::optional<FileReader> ours_;
  std::optional<node::Reader> node_;
  std::optional<node::AncillaryReader> ancillary_;
};

}  // namespace perdix::snapshot
