// Mithril's ancillary archive holds the node's ledger snapshots, and a manifest with the SHA-256 of each file. One key
// of Mithril's operator signs that manifest. No certificate of stake covers it, so it proves only who published them.
#pragma once

#include <map>

#include "crypto/ed25519.hpp"

namespace perdix::snapshot::node {

/// The key that is pinned for `mainnet`, `preprod` or `preview`. No other network has one.
std::optional<crypto::PublicKey> ancillaryKey(std::string_view network);

class AncillaryManifest {
 public:
  /// Throws a `FormatError` if no real manifest has so many bytes.
  static void expectSize(u64 size);

  /// From the text of `ancillary_manifest.json`. Throws a `FormatError` that names the cause unless `key` signed it.
  AncillaryManifest(std::string_view text, const crypto::PublicKey& key);

  /// Each file's SHA-256, by its path in the archive.
  const std::map<std::string, Hash32, std::less<>>& files() const { return files_; }
  /// Throws a `FormatError` unless the manifest lists the file with this hash.
  void expectFile(std::string_view path, const Hash32& sha256) const;

 private:
  std::map<std::string, Hash32, std::less<>> files_;
};

}  // namespace perdix::snapshot::node
