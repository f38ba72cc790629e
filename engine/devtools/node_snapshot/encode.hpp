// The ledger's types in CBOR, as cardano-ledger's `EncCBOR` instances write them from protocol 9.
#pragma once

#include "cbor/writer.hpp"
#include "chain/certificate.hpp"
#include "chain/governance.hpp"

namespace perdix::snapshot::node {

using namespace chain;

/// A map or a list of more than 23 items has an indefinite length. `writeItems` writes all `count` of them.
void writeCounted(cbor::Writer& out, cbor::Type type, size_t count, const auto& writeItems) {
  constexpr size_t kMostDefinite = 23;
  const bool definite = count <= kMostDefinite;
  !definite ? out.begin(type) : type == cbor::Type::Map ? out.map(count) : out.array(count);
  writeItems();
  if (!definite) out.end();
}

inline cbor::Writer& setTag(cbor::Writer& out) { return out.tag(258); }

inline void encode(cbor::Writer& out, u64 number) { out.uint(number); }
inline void encode(cbor::Writer& out, Lovelace amount) { out.uint(amount); }
inline void encode(cbor::Writer& out, Epoch epoch) { out.uint(epoch); }
inline void encode(cbor::Writer& out, const Hash28& hash) { out.bytes(hash); }
inline void encode(cbor::Writer& out, const Hash32& hash) { out.bytes(hash); }
void encode(cbor::Writer& out, const Ratio& ratio);
void encode(cbor::Writer& out, const Credential& credential);
void encode(cbor::Writer& out, const RewardAccount& account);
void encode(cbor::Writer& out, const DRep& drep);
void encode(cbor::Writer& out, const Anchor& anchor);
void encode(cbor::Writer& out, const ActionId& id);
void encode(cbor::Writer& out, const GenesisDelegate& delegate);
void encode(cbor::Writer& out, const Constitution& constitution);
void encode(cbor::Writer& out, const Committee& committee);
void encode(cbor::Writer& out, const Proposal& proposal);
/// Conway's, as a list of all the values.
void encode(cbor::Writer& out, const ProtocolParams& params);

/// Haskell's `Maybe`, which is an array of one item or none.
template <class T>
void encodeMaybe(cbor::Writer& out, const std::optional<T>& value) {
  out.array(value ? 1 : 0);
  if (value) encode(out, *value);
}

template <class T>
void encodeNullable(cbor::Writer& out, const std::optional<T>& value) {
  if (value) return encode(out, *value);
  out.null();
}

/// `items` are sorted.
void encodeSet(cbor::Writer& out, const auto& items) {
  writeCounted(setTag(out), cbor::Type::Array, items.size(), [&] {
    for (const auto& item : items) encode(out, item);
  });
}

/// `entries` are sorted pairs.
void encodeMap(cbor::Writer& out, const auto& entries) {
  writeCounted(out, cbor::Type::Map, entries.size(), [&] {
    for (const auto& [key, value] : entries) {
      encode(out, key);
      encode(out, value);
    }
  });
}

}  // namespace perdix::snapshot::node
