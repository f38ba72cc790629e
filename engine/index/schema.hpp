// The store's tables and their keys. docs/internals/store.md describes them.
#pragma once

#include "base/codec.hpp"
#include "chain/address.hpp"
#include "store/checked_read.hpp"
#include "store/page.hpp"

namespace perdix::index {

using namespace chain;

/// A block or a transaction, by its offset in the concatenated raw chain: for a transaction, that of its body.
/// Stored in five bytes, which reach a terabyte.
struct Ref {
  static constexpr size_t kSize = 5;
  static constexpr u64 kLimit = u64{1} << 8 * kSize;
  u64 offset = 0;

  auto operator<=>(const Ref&) const = default;
};

/// The first part of a key in `kMentions` and `kHoldings`: a 40-bit hash of what is looked up. Two things can share
/// a label, so every answer is confirmed against the chain, and validation never uses one.
struct Label {
  static constexpr size_t kSize = 5;
  u64 hash = 0;

  static Label payment(const Credential& credential);
  static Label stake(const Credential& credential);
  /// A script's addresses that have no stake credential, which may be few among very many.
  static Label stakeless(const Credential& script);
  /// The transaction, and those that spend its outputs. Under one label, their entries share most of their bytes.
  static Label transaction(const TxId& id);
  /// In `kTokenHolders` the outputs that hold it, and in `kMentions` the transactions that minted it (tokens.hpp).
  static Label token(ByteView policy, ByteView name);
  static Label block(const Hash32& hash);
  static Label height(u64 height);
  static Label slot(Slot slot);

  FixedBytes<kSize> prefix() const;
  auto operator<=>(const Label&) const = default;
};

// clang-format off
constexpr store::Table kUtxo{0, 34, 4096, true};  ///< OutRef → the output's CBOR.
constexpr store::Table kAccounts{1, 29, 4096};    ///< Credential → `ledger::Account`.
constexpr store::Table kLedger{2, 30, 4096};      ///< `ledger::RecordKey` → a record of ledger/persistence.hpp.
constexpr store::Table kConsensus{3, 1, 4096};    ///< Zero → `consensus::State`.
// Validation needs only those. The rest answer look-ups.
constexpr store::Table kMentions{4, 10, 16384};   ///< Label, Ref (newest first) → `InputSet`.
constexpr store::Table kHoldings{5, 23, 16384};   ///< Label, half an unspent OutRef → the other half.
constexpr store::Table kCredits{6, 37, 16384};    ///< Credential, epoch, serial number → `CreditRecord`.
constexpr store::Table kDeposits{7, 5, 4096};     ///< Ref → `DepositRecord`, unless both are zero.
constexpr store::Table kBlocks{8, 5, 4096};       ///< The offset of a block's end → `BlockRecord` (blocks.hpp).
constexpr store::Table kFrames{9, 5, 4096};       ///< The offset of a piece's end → `FramePiece`.
constexpr store::Table kOpenings{10, 4, 4096};    ///< Epoch → `ledger::EpochOpening`.
constexpr store::Table kTallies{11, 4, 4096};     ///< Epoch → `EpochTally`.
constexpr store::Table kGenesis{12, 34, 4096};    ///< OutRef → the CBOR of an output that no transaction made.
constexpr store::Table kSpentKeys{13, 6, 4096};   ///< The start of a key's hash → nothing (spent_keys.hpp).
constexpr store::Table kTokenHolders{14, 23, 4096};  ///< As `kHoldings`, by the labels of some tokens (tokens.hpp).
constexpr store::Table kPayouts{15, 32, 4096};    ///< The epoch earned, pool → `ledger::Payout`.
// clang-format on

inline constexpr std::array kSchema = {kUtxo,    kAccounts,  kLedger,       kConsensus, kMentions, kHoldings,
                                       kCredits, kDeposits,  kBlocks,       kFrames,    kOpenings, kTallies,
                                       kGenesis, kSpentKeys, kTokenHolders, kPayouts};
constexpr FixedBytes<1> kConsensusKey{};

template <size_t N>
FixedBytes<N> numberKey(u64 number) {
  FixedBytes<N> key;
  writeBigEndian(key, number);
  return key;
}
inline FixedBytes<4> epochKey(Epoch epoch) { return numberKey<4>(epoch.number()); }

/// Keys of several parts.
template <size_t... Sizes>
FixedBytes<(Sizes + ...)> joinKey(const FixedBytes<Sizes>&... parts) {
  FixedBytes<(Sizes + ...)> key;
  u8* at = key.data();
  ((at = std::ranges::copy(parts, at).out), ...);
  return key;
}

inline FixedBytes<Ref::kSize> keyOf(Ref ref) { return numberKey<Ref::kSize>(ref.offset); }
inline FixedBytes<34> keyOf(const OutRef& ref) { return joinKey(ref.tx, numberKey<2>(ref.index)); }
inline FixedBytes<29> keyOf(const Credential& credential) {
  return joinKey(credential.hash, numberKey<1>(static_cast<u8>(credential.kind)));
}
inline FixedBytes<10> mentionKey(Label label, Ref ref) { return joinKey(label.prefix(), keyOf(Ref{~ref.offset})); }

/// Half of a transaction's id tells it from all others, so the rest is in the value, which a deletion does without.
inline FixedBytes<23> holdingKey(Label label, const OutRef& ref) {
  return joinKey(label.prefix(), FixedBytes<16>::from(ByteView(ref.tx).first(16)), numberKey<2>(ref.index));
}
inline ByteView holdingValue(const OutRef& ref) { return ByteView(ref.tx).last(16); }
inline FixedBytes<34> utxoKeyOfHolding(const store::Entry& holding) {
  return joinKey(FixedBytes<16>::from(holding.key.subspan(Label::kSize, 16)), FixedBytes<16>::from(holding.value),
                 FixedBytes<2>::from(holding.key.last(2)));
}

inline OutRef outRefOf(ByteView key) {
  return {TxId::from(key.first(32)), static_cast<u16>(readBigEndian(key.last(2)))};
}
inline Credential credentialOf(ByteView key) {
  return {static_cast<Credential::Kind>(key[28]), Hash28::from(key.first(28))};
}
inline Ref refOfMention(ByteView key) { return {~readBigEndian(key.last(Ref::kSize)) % Ref::kLimit}; }

struct CreditRecord {
  u8 kind = 0;  ///< A `ledger::Credit::Kind`.
  Lovelace amount;
  static auto fields(auto& self) { return std::tie(self.kind, self.amount); }
};

struct DepositRecord {
  Lovelace deposits;
  Lovelace refunds;
  static auto fields(auto& self) { return std::tie(self.deposits, self.refunds); }
};

/// Some blocks that follow each other in one frame of the archive.
struct FramePiece {
  store::Extent frame;
  u32 start = 0;  ///< Within the unpacked frame.
  u32 size = 0;
  static auto fields(auto& self) { return std::tie(self.frame, self.start, self.size); }
};

struct EpochTally {
  std::optional<Hash32> nonce;
  u64 blocks = 0;
  u64 transactions = 0;
  Lovelace fees;
  static constexpr codec::Tagged kTagged{.untaggedFields = 4};
  static auto fields(auto& self) { return std::tie(self.nonce, self.blocks, self.transactions, self.fees); }
};

}  // namespace perdix::index
