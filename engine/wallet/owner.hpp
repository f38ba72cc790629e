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

  bool hasAccount() const { return kind == Kind::Stake || kind == Kind::Account; }
  bool owns(ByteView outputAddress) const;

  /// Under which its outputs are indexed.
  std::vector<index::Label> holdingLabels() const;
  /// Under which its transactions are.
  std::vector<index::Label> historyLabels() const;
};

constexpr u32 kDefaultGap = 20;

/// Reads an ID as people paste them, and for an account key finds its addresses: each chain is followed until `gap`
/// in a row are unused. Throws an `Error` of `Fault::Input` that says what is wrong with it.
Owner identify(std::string_view text, const ChainReader& reader, u64 gap = kDefaultGap);

/// Without the white space, visible or not, that copying picks up.
std::string withoutSpaces(std::string_view text);

}  // namespace perdix::wallet
