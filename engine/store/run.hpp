// A run: one table's sorted entries within a segment. Memory holds only this directory of its pages.
#pragma once

#include "store/checked_read.hpp"
#include "store/page.hpp"

namespace perdix::store {

/// Keys start with a hash, so their first byte deals them evenly into partitions, which threads sort, join and merge
/// without comparing across them.
constexpr size_t kPartitions = 64;
inline size_t partitionOf(ByteView key) { return key[0] / (256 / kPartitions); }

struct Run {
  std::vector<Extent> pages;
  Bytes firstKeys;  ///< Of each page, end to end.
  Bytes filters;    ///< Likewise, if the table has them.
  std::vector<u32> filterEnds;

  static auto fields(auto& run) { return std::tie(run.pages, run.firstKeys, run.filters, run.filterEnds); }

  /// How many pages start at or before `key`, which may be a prefix.
  size_t pagesUpTo(const Table& table, ByteView key) const;
  /// How many pages lie in partitions before this one. No page spans two.
  size_t pagesBefore(const Table& table, size_t partition) const;
  /// False if the page surely lacks the key with this `checksum`.
  bool mayHold(size_t page, u64 keyHash) const;
  /// Gives the last page a Bloom filter, which is wrong about one absent key in a hundred.
  void addFilter(std::span<const u64> keyHashes);
  /// Adds the pages of a run whose keys all follow this one's.
  void extend(const Run& later);
};

}  // namespace perdix::store
