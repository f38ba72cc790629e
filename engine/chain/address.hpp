// Addresses (CIP-19), as views over their bytes.
#pragma once

#include <optional>

#include "chain/types.hpp"

namespace perdix::chain {

/// What an output's address says about who may spend it and whose stake it is.
struct Address {
  /// Without any trailing bytes that old eras let through. For a Byron address, its whole CBOR.
  ByteView bytes;
  bool byron = false;
  /// For a Byron address: 1 (mainnet) unless it carries a network magic.
  u8 network = 0;
  /// For a Byron address, its root.
  Credential payment;
  std::optional<Credential> stake;
  /// As the ledger holds it once decoded.
  std::optional<Pointer> pointer;

  /// Reads any address that some era has accepted in an output. Throws `FormatError`.
  static Address parse(ByteView bytes);
};

/// Throws `FormatError` unless an output of `era` (Shelley or later) may have this address.
void checkAddress(ByteView bytes, Era era);

/// What only a Byron address has.
struct ByronAddress {
  enum class Kind : u8 { PublicKey = 0, Redeem = 2 };
  Hash28 root{};
  Kind kind = Kind::PublicKey;
  ByteView attributes;  ///< The CBOR map.
  std::optional<u32> networkMagic;
  size_t derivationPathSize = 0;
  size_t unknownAttributesSize = 0;

  static ByronAddress parse(ByteView bytes);

  // `key` is a public key followed by its chain code, or a redeem key. `attributes` is a CBOR map.
  static Hash28 rootOf(Kind kind, ByteView key, ByteView attributes);
  static Bytes encode(Kind kind, ByteView key, ByteView attributes);
  /// The attributes of an address that has no derivation path.
  static Bytes attributesFor(std::optional<u32> networkMagic);
};

RewardAccount parseRewardAccount(ByteView bytes);
Bytes toBytes(const RewardAccount& account);

}  // namespace perdix::chain
