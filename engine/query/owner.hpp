// Whose money: what a typed ID stands for, and which outputs and transactions are its own.
#pragma once

#include "query/account_keys.hpp"
#include "query/chain_reader.hpp"

namespace perdix::query {

class KeyCache;

struct Owner {
  enum class Kind : u8 {
    Stake,    ///< Every output whose address names this stake credential, whoever can spend it.
    Payment,  ///< Every output that this credential can spend.
    Address,  ///< The outputs at exactly this address.
    Account,  ///< Every output that a key of a CIP-1852 account can spend, whatever its stake part.
  };
  Kind kind = Kind::Stake;
  /// In its usual spelling.
  std::string id;
  /// Of a payment credential or an address.
  std::optional<Credential> payment;
  /// The stake credential that goes with it. Its certificates and rewards are an owner's only where `hasAccount`.
  std::optional<Credential> stake;
  Bytes address;

  // The rest is of an account.
  u64 gap = 0;
  /// How many keys of each chain are its own: those up to the last that is used.
  KeyCounts reached{};
  /// At least those. They are never stored.
  std::shared_ptr<const AccountKeys> keys;
  /// Set if the store has neither its whole history nor all spent keys, so that emptied addresses may look unused.
  bool mayLackKeys = false;

  bool hasAccount() const { return kind == Kind::Stake || kind == Kind::Account; }
  const char* kindName() const;
  /// Which of an account's keys spends from this address.
  std::optional<KeyPath> keyFor(const Address& output) const;
  /// Whether this is the hash or the Byron root of one of an account's keys.
  bool hasKey(const Hash28& hash) const;
  bool owns(const Address& output) const;
  bool owns(ByteView outputAddress) const { return owns(Address::parse(outputAddress)); }
  /// Whether the transaction carries a certificate or withdrawal of its account.
  bool isNamedBy(const Tx& tx) const;

  /// Visits the hashes and Byron roots of an account's keys, leaving out the first `skipped` of each chain.
  void forEachKeyHash(const KeyCounts& skipped, const std::function<void(KeyPath, const Hash28&)>& visit) const;
  /// Those of an account's keys, but for the first few of each chain.
  std::vector<index::Label> keyLabels(const KeyCounts& skipped = {}) const;
  /// Under which its outputs are indexed.
  std::vector<index::Label> holdingLabels() const;
  /// Under which its transactions are: an address's under all of them, and the other kinds' under any.
  std::vector<index::Label> historyLabels() const;

  static auto fields(auto& o) { return std::tie(o.kind, o.id, o.payment, o.stake, o.address, o.gap, o.reached); }
};

constexpr u32 kDefaultGap = 20;

/// Reads an ID as people paste them, and for an account key finds its addresses: each chain is followed until `gap`
/// in a row are unused. Throws an `Error` of `Fault::Input` that says what is wrong with it. For `quick`, see
/// `discoverAccount`.
Owner identify(std::string_view text, const ChainReader& reader, u64 gap = kDefaultGap, KeyCache* cache = nullptr,
               bool quick = false);

/// Without the white space, visible or not, that copying picks up.
std::string withoutSpaces(std::string_view text);

}  // namespace perdix::query
