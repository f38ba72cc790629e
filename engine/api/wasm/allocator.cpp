// WASM memory never shrinks, so what counts is how well freed memory is used again. mimalloc is quick with small
// blocks, but keeps large ones in each thread's own 4 MiB segments, where they take over twice their size. So large
// blocks go straight to the allocator beneath it, which all threads share and which joins free neighbours.
#include <emscripten/emmalloc.h>
#include <mimalloc.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kLeastLargeSize = 128 << 10;
constexpr size_t kLargeAlignment = 4096;

/// A bit for each aligned address, set where a large block starts.
std::array<std::atomic<uint32_t>, (uint64_t{1} << 32) / kLargeAlignment / 32> largeStarts;

/// Returns what the bit was.
bool markLarge(const void* block, bool large) {
  const size_t number = reinterpret_cast<uintptr_t>(block) / kLargeAlignment;
  const uint32_t bit = uint32_t{1} << number % 32;
  std::atomic<uint32_t>& word = largeStarts[number / 32];
  return ((large ? word.fetch_or(bit) : word.fetch_and(~bit)) & bit) != 0;
}

/// Without arenas, a segment that empties can be used for large blocks too.
[[gnu::constructor]] void reserveNoArenas() { mi_option_set(mi_option_arena_reserve, 0); }

}  // namespace

void* operator new(size_t size) {
  if (void* block = size < kLeastLargeSize ? nullptr : emmalloc_memalign(kLargeAlignment, size)) {
    markLarge(block, true);
    return block;
  }
  // If there is no memory, it is mimalloc that reports it (exports.cpp).
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  const bool mayBeLarge = reinterpret_cast<uintptr_t>(block) % kLargeAlignment == 0;
  mayBeLarge&& markLarge(block, false) ? emmalloc_free(block) : std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

// `new[]` ends in the `new` above, but mimalloc would supply a `delete[]` that knows nothing of large blocks.
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { operator delete(block); }
