// Outputs as the bulk forger remembers them: by a few numbers, from which their bytes follow.
#pragma once

#include "forge/bulk/key_table.hpp"
#include "forge/random.hpp"

namespace perdix::forge::bulk {

struct Contract;

/// An address: a key's, with or without an account, or else a contract's.
struct Owner {
  KeyNumber key = kNoKey;
  KeyNumber account = kNoKey;
  const Contract* contract = nullptr;

  bool operator==(const Owner&) const = default;
};

/// All that there is of one asset. It is never split.
struct Token {
  u32 policy = 0;
  u32 serial = 0;

  auto operator<=>(const Token&) const = default;
};

struct Coin {
  Owner owner;
  Lovelace lovelace;
  /// Sorted.
  std::vector<Token> tokens;
  /// For `datumOf`, if a contract owns it.
  u32 datum = 0;
  OutRef ref;
};

/// Unspent coins, which can be drawn by their age in blocks.
class Purse {
 public:
  /// Coins that are older than this are not told apart.
  static constexpr size_t kOldAge = 1000;
  static constexpr size_t kMostLooks = 10'000;

  void add(Coin coin);
  /// Makes every coin a block older.
  void age();
  bool empty() const { return size_ == 0; }
  /// One of that age, or else of the next that there is, or else the oldest. The purse must not be empty.
  Coin take(Random& random, size_t age);
  /// One of this owner's, if there is one among the first `kMostLooks` of that age or older.
  std::optional<Coin> takeOf(const Owner& owner, size_t age);
  /// One of this owner's that was added at about the same time as the one that was last taken.
  std::optional<Coin> takeBeside(const Owner& owner);

 private:
  Coin remove(size_t age, size_t index);

  /// By age, with all the old ones last.
  std::deque<std::vector<Coin>> coins_{kOldAge + 2};
  size_t size_ = 0;
  /// Where the last one was taken from.
  size_t lastAge_ = 0;
  size_t lastIndex_ = 0;
};

}  // namespace perdix::forge::bulk
