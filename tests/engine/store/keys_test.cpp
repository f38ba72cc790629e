#include "store/keys.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/test.hpp"

namespace perdix::store {

TEST_CASE("keys sort as a stable sort has them, however much of their start they share") {
  std::mt19937 random(1);
  for (const size_t keySize : {1, 5, 8, 10, 23, 34, 48}) {
    for (const size_t count : {0, 1, 17, 300, 3000}) {
      std::vector<Bytes> keys(count, Bytes(keySize, 7));
      for (Bytes& key : keys) {
        const unsigned range = random() % 2 == 0 ? 2 : 256;
        for (size_t i = random() % 3 == 0 ? 0 : random() % keySize; i < keySize; ++i) key[i] = random() % range;
      }
      std::vector<SortKey> sorted(count);
      for (size_t i = 0; i < count; ++i) sorted[i] = SortKey::of(keys[i], i);
      sortKeys(sorted, keySize);

      std::vector<u32> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      std::ranges::stable_sort(expected, [&keys](u32 a, u32 b) { return keys[a] < keys[b]; });
      REQUIRE(std::ranges::equal(sorted, expected, {}, &SortKey::number));
      size_t wrong = 0;
      for (size_t i = 1; i < count; ++i) {
        const Bytes& key = keys[expected[i]];
        const Bytes& before = keys[expected[i - 1]];
        const ByteView start = ByteView(before).first(random() % (keySize + 1));
        wrong += isSameKey(sorted[i - 1], sorted[i], keySize) != (before == key);
        wrong += compareKeys(key, start) != compare(key, start);
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("a copy of any size is exact, and touches nothing after it") {
  Bytes from(300);
  std::iota(from.begin(), from.end(), 1);
  for (size_t size = 0; size < from.size(); ++size) {
    Bytes expected = copyOf(ByteView(from).first(size));
    expected.resize(from.size());
    Bytes to(from.size());
    REQUIRE(bool(copyTo(to.data(), ByteView(from).first(size)) == to.data() + size));
    REQUIRE(bool(to == expected));
  }
}

}  // namespace perdix::store
