// Bytes that grow at their end. A writer asks for room once and fills it through a pointer, which for small entries is
// several times as quick as appending each part to a vector.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "base/bytes.hpp"

namespace perdix::store {

class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer& other) { endAt(std::ranges::copy(other.view(), room(other.size_)).out); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }

  ByteView view() const { return {bytes_.get(), size_}; }
  size_t size() const { return size_; }
  void clear() { size_ = 0; }

  /// Where up to `size` more bytes may be written. They count once `endAt` is told where they end.
  u8* room(size_t size) {
    if (size > capacity_ - size_) grow(size);
    return bytes_.get() + size_;
  }
  void endAt(const u8* end) { size_ = static_cast<size_t>(end - bytes_.get()); }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  [[gnu::noinline]] void grow(size_t more) {
    const size_t capacity = std::max({size_ + more, capacity_ + capacity_ / 2, size_t{256}});
    std::unique_ptr<u8[]> larger(new u8[capacity]);
    std::ranges::copy(view(), larger.get());
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<u8[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace perdix::store
