// Memory that is handed out by moving a pointer, and freed all at once. Nothing in it has a destructor, so a
// structure of any depth is destroyed without being walked.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <type_traits>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace perdix::plutus {

class Arena {
 public:
  /// About twice what the public networks' largest budget pays for.
  static constexpr size_t kLimit = size_t{256} << 20;

  Arena() = default;
  /// For an arena that is sure to grow, so that it does not start with small blocks.
  explicit Arena(size_t smallestBlock) : smallestBlock_(std::min(smallestBlock, kLargestBlock)) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Passing the limit says nothing about the script, so it is an error of ours and never a verdict.
  static void requireWithinLimit(u64 size) {
    if (size > kLimit) throw Error(Fault::Unsupported, format("a Plutus script needs over {} MiB", kLimit >> 20));
  }

  template <class T>
  const T* make(const T& value) {
    return new (allocate<T>(1)) T(value);
  }

  /// Not initialised.
  template <class T>
  std::span<T> array(u64 count) {
    requireWithinLimit(count * sizeof(T));
    const auto size = static_cast<size_t>(count);
    return {allocate<T>(size), size};
  }

  /// A `Head`, and `count` of `Item` right after it, none of them initialised. The caller keeps `count` under 2^24.
  template <class Head, class Item>
  Head* record(u32 count) {
    static_assert(std::is_trivial_v<Head> && std::is_trivial_v<Item> && sizeof(Head) % kAlignment == 0);
    return reinterpret_cast<Head*>(allocate<u8>(sizeof(Head) + count * sizeof(Item)));
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> result = array<T>(items.size());
    std::copy(items.begin(), items.end(), result.begin());
    return result;
  }

  size_t reserved() const { return reserved_; }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kLargestBlock = 65536;

  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (size > static_cast<size_t>(end_ - next_)) [[unlikely]]
      return reinterpret_cast<T*>(allocateSlowly(size));
    u8* const start = next_;
    next_ += size;
    return reinterpret_cast<T*>(start);
  }

  [[gnu::noinline]] u8* allocateSlowly(size_t size) {
    const size_t blockSize = std::clamp(reserved_, smallestBlock_, kLargestBlock);
    // A large item gets a block to itself, and the current block stays in use.
    if (size > blockSize / 4) return addBlock(size);
    u8* const block = addBlock(blockSize);
    next_ = block + size;
    end_ = block + blockSize;
    return block;
  }

  u8* addBlock(size_t size) {
    requireWithinLimit(u64{reserved_} + size);
    reserved_ += size;
    return blocks_.emplace_back(std::make_unique_for_overwrite<u8[]>(size)).get();
  }

  u8* next_ = nullptr;
  u8* end_ = nullptr;
  size_t smallestBlock_ = 1024;
  size_t reserved_ = 0;
  std::vector<std::unique_ptr<u8[]>> blocks_;
};

}  // namespace perdix::plutus
