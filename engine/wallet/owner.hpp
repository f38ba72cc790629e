// Whose money: what a typed ID stands for, and which outputs and transactions are its own.
#pragma once

#include <set>

#include "wallet/chain_reader.hpp"

namespace perdix::wallet {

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
  std::set<Credential> paymentCredentials;
  /// The stake credential that goes with it. Its certificates and rewards are an owner's only where `hasAccount`.
  std::optional<Credential> stake;
  Bytes address;
  /// Of an account.
  u64 gap = 0;
  /// Set for an account whose keys were found without its whole history, in which emptied addresses look unused.
  bool mayLackKeys = false;

  bool hasAccount() const { return kind == Kind::Stake || kind == Kind::Account; }
  bool owns(const Address& output) const;
  bool owns(ByteView outputAddress) const { return owns(Address::parse(outputAddress)); }
  /// Whether the transaction carries a certificate or withdrawal of its account.
  bool isNamedBy(const Tx& tx) const;

  /// Under which its outputs are indexed.
  std::vector<index::Label> holdingLabels() const;
  /// Under which its transactions are: an address's under all of them, and the other kinds' under any.
  std::vector<index::Label> historyLabels() const;

  static auto fields(auto& o) { return std::tie(o.kind, o.id, o.paymentCredentials, o.stake, o.address, o.gap); }
};

constexpr u32 kDefaultGap = 20;

/// Reads an ID as people paste them, and for an account key finds its addresses: each chain is followed until `gap`
/// in a row are unused. Throws an `Error` of `Fault::Input` that says what is wrong with it.
Owner identify(std::string_view text, const ChainReader& reader, u64 gap = kDefaultGap);

/// Without the white space, visible or not, that copying picks up.
std::string withoutSpaces(std::string_view text);

}  // namespace perdix::wallet
