#include "snapshot/node/ancillary_reader.hpp"

#include <charconv>

namespace perdix::snapshot::node {
namespace {

constexpr std::string_view kManifestPath = "ancillary_manifest.json";
constexpr std::string_view kLedgerFolder = "ledger/";
constexpr std::string_view kChecksumSuffix = ".checksum";

/// It is over ten times what mainnet's archive holds.
constexpr u64 kMaxArchiveSize = u64{64} << 30;

struct LedgerFile {
  u64 slot = 0;
  std::string snapshot;
  File file = File::Whole;
};

/// Empty for a path that is not one of a snapshot's files.
std::optional<LedgerFile> ledgerFileAt(std::string_view path) {
  if (!path.starts_with(kLedgerFolder)) return std::nullopt;
  path.remove_prefix(kLedgerFolder.size());
  u64 slot = 0;
  if (std::from_chars(path.data(), path.data() + path.size(), slot).ec != std::errc()) return std::nullopt;
  if (const size_t slash = path.find('/'); slash != std::string_view::npos) {
    const std::optional<File> file = fileNamed(path.substr(slash + 1));
    return file ? std::optional(LedgerFile{slot, std::string(path.substr(0, slash)), *file}) : std::nullopt;
  }
  if (!path.ends_with(kChecksumSuffix)) return LedgerFile{slot, std::string(path), File::Whole};
  return LedgerFile{slot, std::string(path.substr(0, path.size() - kChecksumSuffix.size())), File::Checksum};
}

}  // namespace

AncillaryReader::AncillaryReader(const chain::Genesis& genesis, const crypto::PublicKey& key, Scheduler& scheduler,
                                 NewSink newSink)
    : genesis_(genesis), key_(key), scheduler_(scheduler), newSink_(std::move(newSink)) {}

void AncillaryReader::feed(ByteView bytes) {
  packedBytes_ += bytes.size();
  unpacker_.feed(bytes, [this](ByteView unpacked) {
    unpackedBytes_ += unpacked.size();
    expectHonestPacking(packedBytes_, unpackedBytes_);
    tar_.feed(unpacked);
  });
}

void AncillaryReader::beginFile(const std::string& path, u64 size) {
  if (size > kMaxArchiveSize || unpackedBytes_ + size > kMaxArchiveSize)
    throw FormatError(format("The archive is too large: it unpacks to over {} GiB.", kMaxArchiveSize >> 30));
  purpose_ = Purpose::Skipped;
  if (path == kManifestPath) {
    if (manifest_) throw FormatError("The archive has two manifests.");
    AncillaryManifest::expectSize(size);
    purpose_ = Purpose::Manifest;
    return;
  }

  const std::optional<LedgerFile> found = ledgerFileAt(path);
  if (!found) return;
  const Name name{found->slot, found->snapshot};
  if (name < name_) return;
  if (name != name_) {
    name_ = name;
    hashes_.clear();
    reader_.reset();
    reader_.emplace(genesis_, scheduler_, newSink_());
  }
  reader_->begin(found->file);
  purpose_ = Purpose::Snapshot;
  path_ = path;
  hasher_.emplace();
}

void AncillaryReader::fileBytes(ByteView bytes) {
  if (purpose_ == Purpose::Manifest) manifestText_ += asText(bytes);
  if (purpose_ != Purpose::Snapshot) return;
  TaskGroup hashing(scheduler_, Work::Sequential);
  hashing.run([this, bytes] { hasher_->add(bytes); });
  reader_->feed(bytes);
  hashing.wait();
}

void AncillaryReader::endFile() {
  if (purpose_ == Purpose::Manifest) manifest_.emplace(manifestText_, key_);
  if (purpose_ == Purpose::Snapshot) hashes_[path_] = hasher_->finish();
}

void AncillaryReader::finish() {
  tar_.finish();
  if (!unpacker_.isBetweenFrames()) TarReader::throwCutShort();
  if (!manifest_) throw FormatError(format("The archive is not signed: it has no {}.", kManifestPath));
  if (!reader_) throw FormatError("The archive holds no ledger snapshot: it has nothing under ledger/.");
  for (const auto& [path, hash] : hashes_) manifest_->expectFile(path, hash);
  reader_->finish();
}

}  // namespace perdix::snapshot::node
