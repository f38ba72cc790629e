#include "store/keys.hpp"

#include <algorithm>
#include <numeric>

namespace perdix::store {
namespace {

constexpr size_t kMostSortedByInsertion = 16;
constexpr int kMostRadixBits = 12;

/// A radix sort, from the most significant bit. Most keys start with a hash, so one pass nearly sorts them. Each level
/// of recursion uses up at least five of a key's bits, so no choice of keys can make it slow or deep.
class KeySorter {
 public:
  KeySorter(size_t count, size_t keySize) : spare_(count), keySize_(keySize) {}

  /// The keys agree in their first `known` bytes, and their prefixes hold the eight after those.
  void sort(std::span<SortKey> keys, size_t known) {
    if (keys.size() <= kMostSortedByInsertion) return insertEach(keys);
    const u64 first = keys.front().prefix;
    u64 differing = 0;
    for (const SortKey& key : keys) differing |= key.prefix ^ first;
    if (differing != 0) return deal(keys, known, static_cast<int>(std::bit_width(differing)));
    if (known + 8 >= keySize_) return;

    for (SortKey& key : keys) key.prefix = prefixOf(from(key, known + 8));
    sort(keys, known + 8);
    for (SortKey& key : keys) key.prefix = first;
  }

 private:
  ByteView from(const SortKey& key, size_t byte) const { return ByteView(key.bytes, keySize_).subspan(byte); }

  /// The prefixes differ only in their lowest `width` bits.
  void deal(std::span<SortKey> keys, size_t known, int width) {
    const int bits = std::min({static_cast<int>(std::bit_width(keys.size())), kMostRadixBits, width});
    const u32 mask = (u32{1} << bits) - 1;
    const auto bucketOf = [&](const SortKey& key) { return static_cast<u32>(key.prefix >> (width - bits)) & mask; };

    std::vector<u32> places(mask + 1);
    for (const SortKey& key : keys) ++places[bucketOf(key)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), u32{0});
    for (const SortKey& key : keys) spare_[places[bucketOf(key)]++] = key;
    std::copy_n(spare_.begin(), keys.size(), keys.begin());

    // Each place has moved on to its bucket's end. One pass of insertion finishes all the small buckets.
    u32 start = 0;
    u32 unsorted = 0;
    for (const u32 end : places) {
      if (end - start > kMostSortedByInsertion) {
        insertEach(keys.subspan(unsorted, start - unsorted));
        sort(keys.subspan(start, end - start), known);
        unsorted = end;
      }
      start = end;
    }
    insertEach(keys.subspan(unsorted));
  }

  void insertEach(std::span<SortKey> keys) const {
    const auto isBefore = [&](const SortKey& a, const SortKey& b) {
      return a.prefix != b.prefix ? a.prefix < b.prefix : keySize_ > 8 && compareKeys(from(a, 0), from(b, 0)) < 0;
    };
    for (size_t next = 1; next < keys.size(); ++next) {
      const SortKey key = keys[next];
      size_t place = next;
      for (; place > 0 && isBefore(key, keys[place - 1]); --place) keys[place] = keys[place - 1];
      keys[place] = key;
    }
  }

  std::vector<SortKey> spare_;
  size_t keySize_;
};

}  // namespace

void sortKeys(std::span<SortKey> keys, size_t keySize) { KeySorter(keys.size(), keySize).sort(keys, 0); }

}  // namespace perdix::store
