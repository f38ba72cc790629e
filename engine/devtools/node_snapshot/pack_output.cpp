#include "devtools/node_snapshot/pack_output.hpp"

#include <map>

#include "chain/address.hpp"

namespace perdix::snapshot::node {
namespace {

using namespace chain;

void packWord(Bytes& out, u64 value, size_t size) {
  for (size_t i = 0; i < size; ++i) out.push_back(static_cast<u8>(value >> 8 * i));
}

/// Each eight bytes of a hash are packed as one little-endian number.
void packHashWords(Bytes& out, ByteView hash) {
  for (size_t start = 0; start < hash.size(); start += 8) {
    const ByteView word = hash.subspan(start, std::min<size_t>(8, hash.size() - start));
    out.insert(out.end(), word.rbegin(), word.rend());
  }
}

/// Seven bits in each byte, the most significant first.
void packVarLen(Bytes& out, u64 value) {
  unsigned shift = 0;
  while (shift < 63 && value >> (shift + 7) != 0) shift += 7;
  for (; shift > 0; shift -= 7) out.push_back(static_cast<u8>(value >> shift | 0x80));
  out.push_back(static_cast<u8>(value & 0x7f));
}

void packBytes(Bytes& out, ByteView bytes) {
  packVarLen(out, bytes.size());
  append(out, bytes);
}

void packBaseAddress(Bytes& out, const Address& address) {
  const ByteView payment = address.payment.hash;
  out.push_back(address.stake->isScript() ? 0 : 1);
  append(out, address.stake->hash);
  packHashWords(out, payment.first(24));
  packWord(out, (address.payment.isScript() ? 0 : 1) | (address.network == 1 ? 2 : 0), 4);
  packHashWords(out, payment.last(4));
}

/// Every quantity, every policy's offset, every name's offset, the policies in rising order, and the names in falling
/// order. The assets are in the order of their names' offsets.
Bytes assetTable(std::vector<Asset> assets) {
  std::map<std::string_view, size_t> policies;
  std::map<std::string_view, size_t, std::greater<>> names;
  for (const Asset& asset : assets) policies[asText(asset.policy)] = names[asText(asset.name)] = 0;
  Bytes strings;
  const auto place = [&](auto& offsets) {
    for (auto& [text, offset] : offsets) {
      offset = 12 * assets.size() + strings.size();
      append(strings, asBytes(text));
    }
  };
  place(policies);
  place(names);
  std::ranges::stable_sort(assets, {}, [&names](const Asset& asset) { return names.at(asText(asset.name)); });

  Bytes table;
  for (const Asset& asset : assets) packWord(table, static_cast<u64>(asset.quantity), 8);
  for (const Asset& asset : assets) packWord(table, policies.at(asText(asset.policy)), 2);
  for (const Asset& asset : assets) packWord(table, names.at(asText(asset.name)), 2);
  append(table, strings);
  return table;
}

void packValue(Bytes& out, Lovelace lovelace, const std::vector<Asset>& assets) {
  out.push_back(assets.empty() ? 0 : 1);
  packVarLen(out, lovelace.number());
  if (assets.empty()) return;
  packVarLen(out, assets.size());
  packBytes(out, assetTable(assets));
}

void packScript(Bytes& out, const Script& script) {
  const bool native = script.language == ScriptLanguage::Native;
  out.push_back(native ? 0 : 1);
  if (!native) out.push_back(static_cast<u8>(static_cast<u8>(script.language) - 1));
  packBytes(out, script.bytes);
}

}  // namespace

Bytes packOutRef(const OutRef& ref) {
  Bytes packed = copyOf(ref.tx);
  packed.resize(packed.size() + 2);
  writeBigEndian(std::span(packed).last(2), ref.index);
  return packed;
}

Bytes packOutput(const Output& output) {
  const Address address = Address::parse(output.address);
  const std::vector<Asset> assets = decodeAssets(output.assets);
  const u8 hashed = output.datumHash.empty() ? 0 : 1;
  const bool inlined = !output.inlineDatum.empty();
  // The first byte is the form (docs/internals/node-snapshots.md).
  Bytes packed;
  packed.reserve(output.raw.size() + 16);
  if (address.stake && assets.empty() && !inlined && !output.referenceScript) {
    packed.push_back(2 + hashed);
    packBaseAddress(packed, address);
    packValue(packed, output.lovelace, assets);
    packHashWords(packed, output.datumHash);
    return packed;
  }
  packed.push_back(output.referenceScript ? 5 : inlined ? 4 : hashed);
  packBytes(packed, output.address);
  packValue(packed, output.lovelace, assets);
  if (output.referenceScript) packed.push_back(inlined ? 2 : hashed);
  append(packed, output.datumHash);
  if (inlined) packBytes(packed, output.inlineDatum);
  if (output.referenceScript) packScript(packed, *output.referenceScript);
  return packed;
}

}  // namespace perdix::snapshot::node
