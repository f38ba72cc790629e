// The keys that an account's public key leads to (CIP-1852).
#pragma once

#include "chain/types.hpp"
#include "crypto/bip32.hpp"
#include "crypto/hash.hpp"

namespace perdix::wallet {

enum class Role : u8 { External, Internal, Staking };

/// How far beyond its gap a `wallet` store looks for an account's keys, since it cannot look back.
constexpr u64 kSpareKeys = 100;

/// The keys of one role. Throws `FormatError` if `account` is not an extended public key.
class KeyChain {
 public:
  KeyChain(ByteView account, Role role) {
    if (account.size() != 64) throwWrongSize(64, account.size());
    parent_ = child({Hash32::from(account.first(32)), Hash32::from(account.last(32))}, static_cast<u32>(role));
  }

  chain::Credential credential(u32 index) const {
    return {chain::Credential::Kind::Key, crypto::blake2b224(child(parent_, index).key)};
  }

 private:
  static crypto::ExtendedPublicKey child(const crypto::ExtendedPublicKey& parent, u32 index) {
    const auto derived = crypto::deriveChild(parent, index);
    if (!derived) throw FormatError("it is not a public key");
    return *derived;
  }

  crypto::ExtendedPublicKey parent_;
};

}  // namespace perdix::wallet
