// Every key of a private network, each derived from the plan's seed, its role and its number.
#pragma once

#include <map>

#include "chain/byron/types.hpp"
#include "crypto/kes.hpp"
#include "crypto/vrf.hpp"
#include "forge/plan.hpp"

namespace perdix::forge {

constexpr size_t kGenesisKeys = 7;
constexpr size_t kUpdateQuorum = 5;

Hash32 deriveSeed(const Plan& plan, std::string_view role, u64 number = 0);

struct Key {
  explicit Key(const Hash32& seed);

  crypto::SigningKey secret;
  KeyHash hash;

  Credential credential() const { return {Credential::Kind::Key, hash}; }
  RewardAccount rewardAccount() const { return {0, credential()}; }
  /// With a chain code of zeros.
  ByronKey extended() const;
  Bytes byronAddress() const;
  /// Of the AVVM voucher that it can redeem.
  Bytes voucherAddress() const;
};

/// A pool, or the delegate of a genesis key.
struct Issuer {
  explicit Issuer(const Hash32& seed);

  Key cold;
  crypto::VrfSigningKey vrf;
  crypto::KesSigningKey kes;

  Hash32 vrfKeyHash() const;
};

class Keys {
 public:
  explicit Keys(const Plan& plan);

  std::vector<Key> genesis;
  /// One for each genesis key, in Byron and after it.
  std::vector<Issuer> delegates;
  /// The plan's, and last a visitor, which registers and soon retires.
  std::vector<Issuer> pools;
  /// The plan's, and last the visiting pool's owner.
  std::vector<Key> accounts;
  std::vector<Key> payments;
  std::vector<Key> vouchers;
  Key minter;
  Key drep;
  Key committeeCold;
  Key committeeHot;

  const Issuer& poolOf(size_t account) const;
  bool ownsPool(size_t account) const { return account + 1 < pools.size() || account + 1 == accounts.size(); }
  size_t accountOf(size_t payment) const { return payment % (accounts.size() - 1); }
  /// The number of the payment key with this hash, or whose Byron address has this root.
  std::optional<size_t> findPayment(const Hash28& hash) const;
  /// By which a genesis key lets its delegate sign Byron's blocks.
  ByronDelegation byronDelegation(size_t genesisKey) const;

  Bytes baseAddress(size_t payment, size_t account) const;
  Bytes baseAddress(size_t payment) const { return baseAddress(payment, accountOf(payment)); }
  Bytes pointerAddress(size_t payment, const Pointer& pointer) const;
  Bytes enterpriseAddress(size_t payment) const;

 private:
  std::map<Hash28, size_t> paymentNumbers_;
};

/// The CBOR of the network's magic, which Byron's signatures cover.
Bytes encodedMagic();

}  // namespace perdix::forge
