#include "store/batch.hpp"

namespace perdix::store {
namespace {

struct Sortable {
  u64 prefix;  ///< The key's first bytes, which settle most comparisons.
  Entry entry;

  std::strong_ordering operator<=>(const Sortable& other) const {
    return prefix != other.prefix ? prefix <=> other.prefix : compare(entry.key, other.entry.key);
  }
  bool operator==(const Sortable& other) const { return (*this <=> other) == 0; }
};

}  // namespace

void Batch::add(const Table& table, const Entry& entry) {
  if (entry.key.size() != table.keySize) throwWrongSize(table.keySize, entry.key.size());
  Bytes& partition = partitions_[partitionOf(entry.key)];
  partition.push_back(table.id);
  writeEntry(partition, entry, 0);
}

void Batch::writePartition(std::span<const Batch> batches, const Batch& another, size_t partition, Schema schema,
                           SegmentWriter& segment) {
  std::vector<std::vector<Sortable>> tables(schema.size());
  const auto take = [&](const Batch& batch) {
    for (ByteView rest = batch.partitions_[partition]; !rest.empty();) {
      const Table& table = schema[codec::take(rest, 2)[0]];
      const Entry entry = readValue(codec::take(rest, table.keySize), rest);
      tables[table.id].push_back({readBigEndian(entry.key.first(std::min<size_t>(8, table.keySize))), entry});
    }
  };
  std::ranges::for_each(batches, take);
  take(another);
  for (const Table& table : schema) {
    std::vector<Sortable>& entries = tables[table.id];
    if (entries.empty()) continue;
    std::sort(entries.begin(), entries.end());
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
    PartitionWriter writer(segment, table, partition);
    for (const Sortable& sorted : entries) writer.add(sorted.entry);
    writer.finish();
  }
}

}  // namespace perdix::store
