#include "wallet/chain_reader.hpp"

#include "base/zstd.hpp"
#include "index/blocks.hpp"
#include "index/mentions.hpp"
#include "sync/chunk.hpp"

namespace perdix::wallet {
namespace {

using index::Label;
using index::Ref;

constexpr size_t kCachedFrames = 32;
constexpr size_t kCachedBlocks = 16;

}  // namespace

std::shared_ptr<const Bytes> FrameCache::get(const store::Archive& archive, const store::Extent& frame) {
  std::unique_lock lock(mutex_);
  const auto cached = std::ranges::find_if(frames_, [&](const auto& entry) { return entry.first == frame; });
  if (cached != frames_.end()) {
    frames_.splice(frames_.begin(), frames_, cached);
    return cached->second;
  }
  lock.unlock();
  auto raw = std::make_shared<const Bytes>(zstd::decompress(archive.read(frame), sync::kMaxFrameSize));
  lock.lock();
  frames_.emplace_front(frame, raw);
  if (frames_.size() > kCachedFrames) frames_.pop_back();
  return raw;
}

ledger::EpochOpening ChainReader::opening(Slot slot) const {
  return codec::decode<ledger::EpochOpening>(
      tables().require(index::kOpenings, index::numberKey<4>(calendar().epochOf(slot))));
}

std::vector<Ref> ChainReader::mentions(Label label, size_t limit, Ref before) const {
  std::vector<Ref> refs;
  if (before.offset == 0) return refs;
  const auto from = index::mentionKey(label, {before.offset - 1});
  tables().scan(index::kMentions, from, [&](const store::Entry& entry) {
    if (!equal(entry.key.first(8), label.prefix())) return false;
    refs.push_back(index::refOfMention(entry.key));
    return refs.size() < limit;
  });
  return refs;
}

std::pair<u64, Bytes> ChainReader::rangeAt(const store::Table& table, Ref ref) const {
  std::optional<std::pair<u64, Bytes>> found;
  tables().scan(table, index::keyOf(Ref{ref.offset + 1}), [&](const store::Entry& entry) {
    found.emplace(readBigEndian(entry.key), copyOf(entry.value));
    return false;
  });
  if (!found) throw store::damaged(format("nothing is stored at offset {} of the chain", ref.offset));
  return std::move(*found);
}

std::shared_ptr<const StoredBlock> ChainReader::blockAt(Ref ref) {
  for (const auto& recent : recentBlocks_) {
    if (ref >= recent->ref && ref.offset - recent->ref.offset < recent->block.raw.size()) return recent;
  }
  const auto [blockEnd, blockValue] = rangeAt(index::kBlocks, ref);
  const auto [pieceEnd, pieceValue] = rangeAt(index::kFrames, ref);
  const auto size = codec::decode<index::BlockRecord>(blockValue).size;
  const auto piece = codec::decode<index::FramePiece>(pieceValue);

  auto stored =
      std::make_shared<StoredBlock>(StoredBlock{frames_.get(store_.archive(), piece.frame), {blockEnd - size}});
  const size_t start = piece.start + piece.size - static_cast<size_t>(pieceEnd - stored->ref.offset);
  stored->block = decodeBlock(ByteView(*stored->frame).subspan(start, size), calendar().byronEpochSlots);
  recentBlocks_.push_front(stored);
  if (recentBlocks_.size() > kCachedBlocks) recentBlocks_.pop_back();
  return stored;
}

StoredTx ChainReader::txAt(Ref ref) {
  const auto stored = blockAt(ref);
  for (const Tx& tx : stored->block.txs) {
    if (index::refOf(tx, stored->block, stored->ref) == ref) return {stored, &tx, ref};
  }
  return {};
}

std::shared_ptr<const StoredBlock> ChainReader::findBlock(Label label,
                                                          const std::function<bool(const Header&)>& matches) {
  for (const Ref ref : mentions(label)) {
    if (auto stored = blockAt(ref); matches(stored->block.header)) return stored;
  }
  return nullptr;
}

std::optional<StoredTx> ChainReader::findTx(const TxId& id) {
  for (const Ref ref : mentions(Label::transaction(id))) {
    if (StoredTx stored = txAt(ref); stored.tx && stored.tx->id == id) return stored;
  }
  return std::nullopt;
}

std::optional<StoredTx> ChainReader::findSpender(const OutRef& output) {
  for (const Ref ref : mentions(Label::spenderOf(output))) {
    if (StoredTx stored = txAt(ref); stored.tx && std::ranges::count(stored.tx->spent(), output) != 0) return stored;
  }
  return std::nullopt;
}

StoredOutput ChainReader::output(const OutRef& ref) {
  if (const std::optional<StoredTx> maker = findTx(ref.tx)) {
    const size_t position = ref.index - maker->tx->firstProducedIndex();
    if (position < maker->tx->produced().size()) return {maker->block, maker->tx->produced()[position]};
  }
  std::optional<Bytes> fund = tables().find(index::kGenesis, index::keyOf(ref));
  if (!fund) throw store::damaged(format("the output {} cannot be found", ref));
  const auto raw = std::make_shared<const Bytes>(std::move(*fund));
  return {raw, decodeStoredOutput(*raw), true};
}

}  // namespace perdix::wallet
