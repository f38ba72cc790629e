#include "query/byron_outputs.hpp"

#include "chain/address.hpp"
#include "query/value.hpp"

namespace perdix::query {
namespace {

constexpr size_t kPartitionsPerStep = 8;
constexpr size_t kOutputsPerPartition = 256;
constexpr size_t kTagSize = 16;
constexpr u8 kListStart = 0x9f, kListEnd = 0xff;

/// The length of a CBOR number of at most 32 bits that starts with `head`, or 0 if none does.
size_t numberSize(u8 head) { return head < 24 ? 1 : head <= 26 ? 1 + (size_t{1} << (head - 24)) : 0; }

/// Empty unless the address is a Byron one whose first attribute is a short path. Daedalus wrote addresses in the
/// shortest form, so the path is at a fixed place, and the scan need not parse an address or compute its checksum.
ByteView encryptedPathOf(ByteView address) {
  constexpr size_t kFirstAttribute = 5 + 3 + 28 + 1;  // The envelope's heads, the root's, the root, and the map's head.
  if (address.size() < kFirstAttribute + 8 || address[0] != 0x82 || address[kFirstAttribute] != 1) return {};
  ByteView rest = address.subspan(kFirstAttribute + 1);
  // The attribute is a byte string that holds the CBOR of another.
  size_t size = 0;
  for (int depth = 0; depth < 2; ++depth) {
    if (rest[0] < 0x40 || rest[0] > 0x58) return {};
    size = rest[0] == 0x58 ? rest[1] : rest[0] - 0x40;
    rest = rest.subspan(rest[0] == 0x58 ? 2 : 1);
  }
  return size <= rest.size() ? rest.first(size) : ByteView();
}

Json describe(const OutRef& ref, const Output& output) {
  Json json = Json::object({{"tx", toHex(ref.tx)},
                            {"index", ref.index},
                            {"address", toHex(output.address)},
                            {"lovelace", toText(output.lovelace)},
                            {"assets", Value::of(output).assetsJson()}});
  if (output.referenceScript) json.add("scriptSize", output.referenceScript->bytes.size());
  return json;
}

struct Found {
  std::vector<Json> outputs;
  /// The key at which the partition's scan stopped, if it had found enough.
  Bytes rest;
};

/// Whether the address has a derivation path that `mask` turns into a well-formed one.
bool hasPathUnder(const PathMask& mask, ByteView address) {
  const ByteView encrypted = encryptedPathOf(address);
  if (encrypted.size() < kTagSize + 4 || encrypted.size() > kTagSize + mask.size()) return false;
  const size_t last = encrypted.size() - kTagSize - 1;
  const auto plain = [&](size_t at) { return static_cast<u8>(encrypted[at] ^ mask[at]); };
  if (plain(0) != kListStart || plain(last) != kListEnd) return false;
  const size_t second = 1 + numberSize(plain(1));
  return second > 1 && second < last && second + numberSize(plain(second)) == last;
}

}  // namespace

Json byronOutputs(const PathMask& mask, ByteView from, const ChainReader& reader) {
  const size_t first = from.empty() ? 0 : store::partitionOf(from);
  std::vector<Found> parts(std::min(kPartitionsPerStep, store::kPartitions - first));
  reader.forEach(parts.size(), [&](size_t i) {
    const auto start = store::startOfPartition(first + i);
    reader.tables().scan(index::kUtxo, i == 0 && !from.empty() ? from : ByteView(start),
                         [&](const store::Entry& entry) {
                           if (store::partitionOf(entry.key) != first + i) return false;
                           const Output output = decodeStoredOutput(entry.value);
                           if (!hasPathUnder(mask, output.address)) return true;
                           if (parts[i].outputs.size() == kOutputsPerPartition) {
                             parts[i].rest.assign(entry.key.begin(), entry.key.end());
                             return false;
                           }
                           parts[i].outputs.push_back(describe(index::outRefOf(entry.key), output));
                           return true;
                         });
  });

  Json outputs = Json::array();
  Bytes next;
  if (const size_t end = first + parts.size(); end < store::kPartitions) next = {store::startOfPartition(end)[0]};
  for (Found& part : parts) {
    for (Json& output : part.outputs) outputs.push(std::move(output));
    if (part.rest.empty()) continue;
    next = std::move(part.rest);
    break;
  }
  return Json::object({{"outputs", std::move(outputs)},
                       {"cursor", next.empty() ? Json() : Json(toHex(next))},
                       {"percent", next.empty() ? 100 : next[0] * 100 / 256}});
}

}  // namespace perdix::query
