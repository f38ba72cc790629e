#include "store/batch.hpp"

namespace perdix::store {

void Batch::add(const Table& table, const Entry& entry) {
  if (entry.key.size() != table.keySize) throwWrongSize(table.keySize, entry.key.size());
  Buffer& partition = partitions_[partitionOf(entry.key)];
  u8* const at = partition.room(kEntryRoom + entry.value.size());
  *at = table.id;
  partition.endAt(writeValue(copyTo(at + 1, entry.key), entry));
}

size_t Batch::size() const {
  size_t bytes = 0;
  for (const Buffer& partition : partitions_) bytes += partition.size();
  return bytes;
}

void Batch::writePartition(std::span<const Batch> batches, const Batch& another, size_t partition, Schema schema,
                           SegmentWriter& segment) {
  // A key's number is how many bytes its batch has from there on.
  std::vector<std::vector<SortKey>> tables(schema.size());
  const auto take = [&](const Batch& batch) {
    for (EntryBytes rest(batch.partitions_[partition].view()); rest.left() != 0;) {
      const Table& table = schema[rest.byte()];
      const size_t left = rest.left();
      tables[table.id].push_back(SortKey::of(rest.value(rest.take(table.keySize)).key, left));
    }
  };
  std::ranges::for_each(batches, take);
  take(another);
  for (const Table& table : schema) {
    std::vector<SortKey>& keys = tables[table.id];
    if (keys.empty()) continue;
    sortKeys(keys, table.keySize);
    PartitionWriter writer(segment, table, partition);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i > 0 && isSameKey(keys[i], keys[i - 1], table.keySize)) continue;
      EntryBytes rest({keys[i].bytes, keys[i].number});
      writer.add(rest.value(rest.take(table.keySize)));
    }
    writer.finish();
  }
}

}  // namespace perdix::store
