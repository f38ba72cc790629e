// Reads Mithril's ancillary archive as a stream: a tar file in zstd, with one or two of the node's ledger snapshots
// under `ledger/`, the node's newest chunk, and a signed manifest. Mithril puts the manifest last, so each file is
// hashed as it passes, and nothing is known to be signed until `finish`.
#pragma once

#include "base/zstd_stream.hpp"
#include "crypto/sha256.hpp"
#include "snapshot/node/ancillary_manifest.hpp"
#include "snapshot/node/reader.hpp"
#include "snapshot/node/tar_reader.hpp"

namespace perdix::snapshot::node {

/// Its methods throw an `Error` that names the cause, and it cannot be used after that.
class AncillaryReader final : TarReader::Listener {
 public:
  /// Gives an empty sink, and drops the one that it gave before.
  using NewSink = std::function<LedgerSink&()>;

  /// It reads the archive's newest snapshot. Mithril puts that one first. If an older one comes first instead, reading
  /// starts again, with a new sink, where the newer one begins.
  AncillaryReader(const chain::Genesis& genesis, const crypto::PublicKey& key, Scheduler& scheduler, NewSink newSink);

  /// The next bytes, cut anywhere.
  void feed(ByteView bytes);
  /// Checks that `key` signed the manifest, and that it lists every file that was read. Only then does it finish the
  /// sink.
  void finish();

 private:
  /// A snapshot's slot, and its whole name, which may have a suffix.
  using Name = std::pair<u64, std::string>;
  enum class Purpose : u8 { Skipped, Manifest, Snapshot };

  void beginFile(const std::string& path, u64 size) override;
  void fileBytes(ByteView bytes) override;
  void endFile() override;

  const chain::Genesis& genesis_;
  crypto::PublicKey key_;
  Scheduler& scheduler_;
  NewSink newSink_;

  zstd::Unpacker unpacker_;
  TarReader tar_{*this};
  u64 packedBytes_ = 0;
  u64 unpackedBytes_ = 0;

  /// Of the file that is passing.
  Purpose purpose_ = Purpose::Skipped;
  std::string path_;
  std::optional<crypto::Sha256> hasher_;

  std::string manifestText_;
  std::optional<AncillaryManifest> manifest_;
  /// The snapshot that is being read, and the hashes of its files so far.
  std::optional<Name> name_;
  std::optional<Reader> reader_;
  std::map<std::string, Hash32> hashes_;
};

}  // namespace perdix::snapshot::node
