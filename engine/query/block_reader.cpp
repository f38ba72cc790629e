#include "query/block_reader.hpp"

#include "cbor/reader.hpp"
#include "chain/stand_in.hpp"
#include "chainstate/chunk.hpp"

namespace perdix::query {
namespace {

using index::Ref;

bool mayHold(const store::Segment& segment, const store::Table& ranges, Ref ref) {
  const Ref farthestEnd{std::min(ref.offset + chainstate::kMaxFrameSize, Ref::kLimit - 1)};
  return segment.run(ranges).pagesUpTo(ranges, index::keyOf(farthestEnd)) != 0;
}

/// In a table keyed by the ends of ranges, the start and the value of the one that holds `ref`. Each segment covers a
/// stretch of the chain, so asking them one by one reads a page or two, where a scan would read a page of each.
template <class Range>
std::pair<Ref, Range> rangeAt(const store::Tables& tables, const store::Table& table, Ref ref) {
  for (auto segment = tables.segments.rbegin(); segment != tables.segments.rend(); ++segment) {
    if (!mayHold(**segment, table, ref)) continue;
    for (store::Cursor cursor({&*segment, 1}, table, index::keyOf(Ref{ref.offset + 1})); cursor.next();) {
      if (cursor.entry().kind == store::Entry::Kind::Delete) continue;
      const auto range = codec::decode<Range>(cursor.entry().value);
      const Ref start{readBigEndian(cursor.entry().key) - range.size};
      if (start <= ref) return {start, range};
      break;
    }
  }
  throw store::damaged(format("nothing is stored at offset {} of the chain", ref.offset));
}

}  // namespace

bool reachesBackTo(const store::Segment& segment, Ref ref) { return mayHold(segment, index::kBlocks, ref); }

Error BlockReader::notYetKnown(const std::string& what) const {
  return {Fault::Input, format("This store began from a snapshot at slot {}, and has no {} after it. What came before "
                               "arrives with the proof.",
                               summary().startsAfter.value().slot, what)};
}

ledger::EpochOpening BlockReader::opening(Slot slot) const {
  return codec::decode<ledger::EpochOpening>(
      tables().require(index::kOpenings, index::epochKey(calendar().epochOf(slot))));
}

index::BlockRecord BlockReader::recordAt(Ref ref) const {
  auto [start, record] = rangeAt<index::BlockRecord>(tables(), index::kBlocks, ref);
  record.ref = start;
  return record;
}

RawBlock BlockReader::rawOf(const index::BlockRecord& record) const {
  if (summary().startsAfter && record.ref.offset < chainstate::kSnapshotBlockSize)
    throw notYetKnown(format("block {}", record.height));
  if (record.ref.offset < summary().prunedBefore) {
    throw Error(Fault::Input, format("Block {} (slot {}, hash {}) was validated and then dropped: a store in wallet "
                                     "mode keeps only the newest blocks.",
                                     record.height, record.slot, record.hash));
  }
  const auto [pieceStart, piece] = rangeAt<index::FramePiece>(tables(), index::kFrames, record.ref);
  const size_t start = piece.start + static_cast<size_t>(record.ref.offset - pieceStart.offset);
  const auto frame = frames_.get(store_.archive(), piece.frame, start + record.size);
  return {frame, ByteView(*frame).subspan(start, record.size)};
}

std::shared_ptr<const StoredBlock> BlockReader::blockAt(Ref ref) const {
  const index::BlockRecord record = recordAt(ref);
  const auto [frame, item] = rawOf(record);
  return std::make_shared<StoredBlock>(
      StoredBlock{frame, record.ref, decodeBlockWithStandIn(item, calendar().byronEpochSlots)});
}

std::vector<StoredBlock> BlockReader::blocksOf(const index::FramePiece& piece, Ref start) const {
  const auto frame = frames_.get(store_.archive(), piece.frame, piece.start + piece.size);
  std::vector<StoredBlock> blocks;
  for (cbor::Reader in(ByteView(*frame).subspan(piece.start, piece.size)); !in.atEnd();) {
    blocks.push_back({frame, start, decodeBlockWithStandIn(in.skip(), calendar().byronEpochSlots)});
    start.offset += blocks.back().block.raw.size();
  }
  return blocks;
}

}  // namespace perdix::query
