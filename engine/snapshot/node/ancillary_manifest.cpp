#include "snapshot/node/ancillary_manifest.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "crypto/hash.hpp"

namespace perdix::snapshot::node {
namespace {

/// Each path and then its hash in hexadecimal. Mithril sorts paths folder by folder, so a slash comes before all else.
Hash32 signedHash(const std::map<std::string, Hash32, std::less<>>& files) {
  std::map<std::string, std::string> entries;
  for (const auto& [path, hash] : files) {
    std::string order = path;
    std::ranges::replace(order, '/', '\0');
    entries[order] += path + toHex(hash);
  }
  std::string text;
  for (const auto& [order, entry] : entries) text += entry;
  return crypto::sha256(asBytes(text));
}

}  // namespace

std::optional<crypto::PublicKey> ancillaryKey(std::string_view network) {
  if (network == "mainnet")
    return crypto::PublicKey::fromHex("174760852ffde288eb39a46aba02151d78a35979b18ad08ad6633a16003a0345");
  if (network == "preprod" || network == "preview")
    return crypto::PublicKey::fromHex("bdc0d89672d8edd22d1215c4d0f69202fcf3fbc51c9dcc911e0ee4a881538824");
  return std::nullopt;
}

void AncillaryManifest::expectSize(u64 size) {
  constexpr u64 kMost = 1 << 20;
  if (size > kMost) throw FormatError(format("Mithril's manifest is too large: it has over {} bytes.", kMost));
}

AncillaryManifest::AncillaryManifest(std::string_view text, const crypto::PublicKey& key) {
  expectSize(text.size());
  std::optional<crypto::Signature> signature;
  try {
    const Json manifest = Json::parse(text);
    for (const auto& [path, hash] : manifest["data"].members()) files_[path] = Hash32::fromHex(hash.string());
    if (const Json* stated = manifest.find("signature")) signature = crypto::Signature::fromHex(stated->string());
  } catch (const FormatError& error) {
    throw FormatError(format("Mithril's manifest is damaged: {}", error.what()));
  }
  if (!signature) throw FormatError("Mithril's manifest is not signed.");
  if (!crypto::verifyEd25519(key, signedHash(files_), *signature))
    throw FormatError("Mithril's manifest was changed, or was not signed with this network's key.");
}

void AncillaryManifest::expectFile(std::string_view path, const Hash32& sha256) const {
  const auto listed = files_.find(path);
  if (listed == files_.end()) throw FormatError(format("Mithril's manifest does not list {}.", path));
  if (listed->second != sha256) throw FormatError(format("{} is not the file that Mithril's manifest lists.", path));
}

}  // namespace perdix::snapshot::node
