// Entries on their way into a segment, in any order. Each task fills a batch of its own.
#pragma once

#include "store/segment.hpp"

namespace perdix::store {

class Batch {
 public:
  void insert(const Table& table, ByteView key, ByteView value = {}) { add(table, {key, value, Entry::Kind::Insert}); }
  void replace(const Table& table, ByteView key, ByteView value) { add(table, {key, value, Entry::Kind::Replace}); }
  void erase(const Table& table, ByteView key) { add(table, {key, {}, Entry::Kind::Delete}); }

  /// The bytes of its entries.
  size_t size() const;

  /// Sorts and writes one partition of several batches. Entries with the same key must be the same; one is kept.
  static void writePartition(std::span<const Batch> batches, const Batch& another, size_t partition, Schema schema,
                             SegmentWriter& segment);

 private:
  void add(const Table& table, const Entry& entry);

  /// Each entry is its table's id, its whole key, and then as in a page.
  std::array<Buffer, kPartitions> partitions_;
};

}  // namespace perdix::store
