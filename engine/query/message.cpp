#include "query/message.hpp"

#include "query/metadata_map.hpp"

namespace perdix::query {
namespace {

using cbor::Type;

constexpr u64 kMessageLabel = 674;
constexpr size_t kNamedLabels = 10;
constexpr u64 kAuxiliaryTag = 259;

}  // namespace

/// Shelley's auxiliary data is the metadata. Allegra's is an array that starts with it, and Alonzo's a tagged map.
ByteView metadataIn(ByteView auxiliary) {
  cbor::Reader in(auxiliary);
  if (in.optionalTag(kAuxiliaryTag)) return valueAtNumber(in.rest(), 0);
  if (in.peek() == Type::Array) in.array();
  return in.skip();
}

Json otherLabelsOf(const chain::Tx& tx) {
  Json labels = Json::array();
  if (tx.auxiliary.empty()) return labels;
  valueIn(metadataIn(tx.auxiliary), [&labels](ByteView key) {
    const u64 label = cbor::Reader(key).uint();
    if (label != kMessageLabel && labels.items().size() < kNamedLabels) labels.push(toText(label));
    return false;
  });
  return labels;
}

std::optional<Json> messageOf(const chain::Tx& tx) {
  if (tx.auxiliary.empty()) return std::nullopt;
  Json lines = Json::array();
  const auto take = [&lines](ByteView item) {
    if (auto line = stringIn(item)) lines.push(std::move(*line));
  };
  try {
    const ByteView message = valueIn(valueAtNumber(metadataIn(tx.auxiliary), kMessageLabel),
                                     [](ByteView key) { return stringIn(key) == "msg"; });
    if (message.empty()) return std::nullopt;
    if (cbor::Reader in(message); in.peek() == Type::Array) {
      for (cbor::Items items = in.array(); in.next(items);) take(in.skip());
    } else {
      take(message);
    }
  } catch (const FormatError&) {
    return std::nullopt;
  }
  return lines.items().empty() ? std::nullopt : std::optional(std::move(lines));
}

}  // namespace perdix::query
