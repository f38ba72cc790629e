// Public keys that keep coming back: their decoded points, and for the frequent ones a table of multiples.
//
// Nothing here is a verdict, so the worst that chosen keys can do is to push others out. A table is built only after
// its key has been used often enough to pay for it.
#pragma once

#include <memory>
#include <mutex>

#include "crypto/curve/encoding.hpp"
#include "crypto/curve/multiply.hpp"

namespace perdix::crypto::curve {

/// A key's point, which stays usable after the cache has dropped it.
struct PreparedKey {
  AffinePoint point;
  bool isStrong;  ///< Canonically encoded, and not of small order.
  std::shared_ptr<const MultipleTable> table;

  Point times(const Scalar& scalar) const;
};

/// Safe to use from any thread.
class KeyCache {
 public:
  static constexpr size_t kWays = 8;

  /// Holds up to `capacity` keys, a multiple of `kWays`, at up to 25 KB each.
  explicit KeyCache(size_t capacity) : sets_(capacity / kWays) {}

  /// Empty if the key is no point.
  std::optional<PreparedKey> prepare(const EncodedPoint& key);

 private:
  struct Slot {
    EncodedPoint key;
    PreparedKey prepared;
    u64 uses = 0;
    u32 credit = 0;  ///< Earned by uses and lost to other keys' misses. Zero in a free slot.
  };
  struct Set {
    std::mutex mutex;
    std::array<Slot, kWays> slots;

    Slot* find(const EncodedPoint& key);
    void admit(const EncodedPoint& key, const PreparedKey& prepared);
  };

  std::vector<Set> sets_;
};

}  // namespace perdix::crypto::curve
