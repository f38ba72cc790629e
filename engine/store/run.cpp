#include "store/run.hpp"

namespace perdix::store {
namespace {

constexpr size_t kFilterBitsPerKey = 10;
constexpr u32 kFilterProbes = 6;

size_t probe(u64 keyHash, u32 round, size_t filterSize) {
  const u32 mixed = static_cast<u32>(keyHash) + round * static_cast<u32>(keyHash >> 32);
  return static_cast<size_t>(u64{mixed} * (filterSize * 8) >> 32);
}

}  // namespace

size_t Run::pagesUpTo(const Table& table, ByteView key) const {
  size_t low = 0;
  for (size_t high = pages.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (compareKeys(ByteView(firstKeys).subspan(middle * table.keySize, table.keySize), key) <= 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

size_t Run::pagesBefore(const Table& table, size_t partition) const {
  if (partition == 0) return 0;
  std::array<u8, kMaxKeySize> lastKeyBefore;
  lastKeyBefore.fill(0xff);
  lastKeyBefore[0] = static_cast<u8>(partition * (256 / kPartitions) - 1);
  return pagesUpTo(table, lastKeyBefore);
}

void Run::extend(const Run& later) {
  pages.insert(pages.end(), later.pages.begin(), later.pages.end());
  append(firstKeys, later.firstKeys);
  for (const u32 end : later.filterEnds) filterEnds.push_back(static_cast<u32>(filters.size()) + end);
  append(filters, later.filters);
}

void Run::addFilter(std::span<const u64> keyHashes) {
  const size_t size = (keyHashes.size() * kFilterBitsPerKey + 7) / 8;
  filters.resize(filters.size() + size);
  filterEnds.push_back(static_cast<u32>(filters.size()));
  const std::span<u8> filter = std::span(filters).last(size);
  for (const u64 hash : keyHashes) {
    for (u32 round = 0; round < kFilterProbes; ++round) {
      const size_t bit = probe(hash, round, size);
      filter[bit / 8] |= 1 << bit % 8;
    }
  }
}

bool Run::mayHold(size_t page, u64 keyHash) const {
  if (filterEnds.empty()) return true;
  const ByteView filter = ByteView(filters).first(filterEnds[page]).subspan(page == 0 ? 0 : filterEnds[page - 1]);
  for (u32 round = 0; round < kFilterProbes; ++round) {
    const size_t bit = probe(keyHash, round, filter.size());
    if ((filter[bit / 8] >> bit % 8 & 1) == 0) return false;
  }
  return true;
}

}  // namespace perdix::store
