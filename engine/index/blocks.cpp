#include "index/blocks.hpp"

namespace perdix::index {
namespace {

std::optional<BlockRecord> findRecord(const store::Tables& tables, Label label,
                                      const std::function<bool(const BlockRecord&)>& matches) {
  std::vector<Ref> refs;
  tables.scanPrefix(kMentions, label.prefix(),
                    [&](const store::Entry& entry) { refs.push_back(refOfMention(entry.key)); });
  for (const Ref ref : refs) {
    if (const auto record = recordAt(tables, ref); record && matches(*record)) return record;
  }
  return std::nullopt;
}

}  // namespace

BlockRecord BlockRecord::of(const Block& block, Ref ref, const KeyHash& issuer) {
  const Header& header = block.header;
  return {ref,
          static_cast<u32>(block.raw.size()),
          header.slot,
          header.height,
          header.hash,
          header.boundary,
          FixedBytes<8>::from(ByteView(issuer).first(8))};
}

void indexBlock(store::Batch& batch, const BlockRecord& record) {
  batch.insert(kBlocks, keyOf(record.end()), codec::encode(record));
  for (const Label label : {Label::block(record.hash), Label::height(record.height), Label::slot(record.slot)}) {
    batch.insert(kMentions, mentionKey(label, record.ref));
  }
}

void scanBlocks(const store::Tables& tables, Ref from, const std::function<bool(const BlockRecord&)>& visit) {
  tables.scan(kBlocks, keyOf(Ref{from.offset + 1}), [&](const store::Entry& entry) {
    auto record = codec::decode<BlockRecord>(entry.value);
    record.ref = {readBigEndian(entry.key) - record.size};
    return visit(record);
  });
}

std::optional<BlockRecord> recordAt(const store::Tables& tables, Ref ref) {
  std::optional<BlockRecord> found;
  scanBlocks(tables, ref, [&](const BlockRecord& record) {
    found = record;
    return false;
  });
  return found;
}

std::optional<BlockRecord> recordOf(const store::Tables& tables, const Hash32& hash) {
  return findRecord(tables, Label::block(hash), [&](const BlockRecord& record) { return record.hash == hash; });
}

std::optional<BlockRecord> recordAtHeight(const store::Tables& tables, u64 height) {
  return findRecord(tables, Label::height(height),
                    [&](const BlockRecord& record) { return record.height == height && !record.boundary; });
}

}  // namespace perdix::index
