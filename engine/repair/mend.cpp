#include "repair/mend.hpp"

#include "base/zstd.hpp"
#include "chain/padding.hpp"
#include "chainstate/chunk.hpp"
#include "forks/intersection.hpp"
#include "index/mentions.hpp"
#include "pipeline/mirror_chunk.hpp"
#include "repair/refetched.hpp"
#include "repair/salvage.hpp"

namespace perdix::repair {
namespace {

/// Whether the store's index has each of the block's transactions where this copy has it.
bool fitsIndex(const Block& block, index::Ref ref, const store::Tables& tables) {
  return std::ranges::all_of(block.txs, [&](const Tx& tx) {
    const auto key = index::mentionKey(index::Label::transaction(tx.id), index::refOf(tx, block, ref));
    return tables.find(index::kMentions, key).has_value();
  });
}

}  // namespace

Mender::Mender(const pipeline::Job& job, UnixTime now) : job_(job), found_(job.store.damage()) {
  chainstate::ChainStore& store = job.store;
  if (store.mendNetworkRecord() && !found_) found_ = store::damaged("a copy of its genesis fails its checksum").what();
  if (store.replica().committed()->summary.startsAfter) {
    store::SavedTables snapshot;
    hasLostSnapshot_ =
        !passes([&] { snapshot = store::saved(store.firstState(job.scheduler).tables); }) || !isWhole(snapshot);
    if (hasLostSnapshot_) return;
  }
  recoverChain(now);
  if (job.progress.interrupted) return;

  chainstate::StoredChain next = *store.replica().committed();
  chainstate::Summary& summary = next.summary;
  std::erase_if(next.restorePoints, [this](const chainstate::RestorePoint& point) { return !isWhole(point.tables); });
  std::erase_if(summary.held, [this](const chainstate::HeldChunk& chunk) { return !isWhole(chunk.extent); });
  std::erase_if(summary.abandoned, [this](const chainstate::AbandonedPiece& piece) { return !isWhole(piece.frame); });
  const std::vector<chainstate::StoredPiece> pieces =
      chainstate::piecesOf(next.tables, summary.prunedBefore, summary.position.chainBytes);
  job.progress.begin(Slot{0}, summary.prunedBefore);
  for (const chainstate::StoredPiece& stored : pieces) {
    if (!isWhole(stored.piece.frame)) damaged_.push_back(stored);
    job.progress.reach(pipeline::Progress::Verified, Slot{0}, stored.end().offset);
  }
  job.progress.end();

  // A sound store is left as it is, so that checking one needs no room on the disk.
  chainstate::Replica& replica = store.replica();
  if (found_ || replica.inDoubt() || !replica.database().recordIsWhole()) replica.commit(std::move(next));
  store.endSetback();
  store.tidy();
  if (damaged_.empty() && !job.progress.interrupted) store.forgetDamage();
}

void Mender::recoverChain(UnixTime now) {
  chainstate::ChainStore& store = job_.store;
  const auto tipHash = [&store] {
    const std::optional<consensus::Tip> tip = store.replica().committed()->summary.position.tip;
    return tip ? std::optional(tip->hash) : std::nullopt;
  };
  // The archive's blocks may be all that is left of the chain, or a run that was salvaging them may have been stopped.
  const bool unfinished =
      store.isSetBack() ||
      (store.damage() && store.archive().goesBeyond(store.replica().committed()->summary.archiveLength()));
  const std::optional<Hash32> goal = store.isSetBack() ? store.replica().lostTip()
                                     : unfinished      ? std::nullopt
                                                       : tipHash();
  // This marks the damage on disk, so that the next run goes on if this one is stopped.
  passes([&store] { store.expectNotSetBack(); });

  if (const auto chain = store.replica().committed(); !isWhole(store::saved(chain->tables))) rebuild(*chain);
  if (!job_.progress.interrupted && (goal ? goal != tipHash() : unfinished)) salvage(job_, goal, now);
}

bool Mender::passes(const std::function<void()>& check) {
  if (job_.progress.interrupted) return true;
  const std::optional<store::StorageError> damage = store::damageIn(check);
  if (!damage) return true;
  job_.store.noteDamage(*damage);
  if (!found_) found_ = damage->what();
  return false;
}

bool Mender::isWhole(const store::SavedTables& tables) {
  return std::ranges::all_of(tables, [this](const store::SegmentInfo& info) {
    const auto [verdict, isNew] = wholeSegments_.try_emplace(info.id);
    if (isNew) verdict->second = passes([&] { job_.store.replica().database().open({info}).segments[0]->check(); });
    return verdict->second;
  });
}

bool Mender::isWhole(const store::Extent& frame) {
  const auto [verdict, isNew] = wholeFrames_.try_emplace({frame.offset, frame.checksum});
  if (isNew) verdict->second = passes([&] { job_.store.archive().read(frame); });
  return verdict->second;
}

void Mender::rebuild(const chainstate::StoredChain& chain) {
  chainstate::ChainStore& store = job_.store;
  const chainstate::RestorePoint* newestWhole = nullptr;
  for (const chainstate::RestorePoint& point : chain.restorePoints) {
    if (isWhole(point.tables)) newestWhole = &point;
  }
  chainstate::StoredChain start = pipeline::restore(job_, chain.summary, newestWhole);
  const u64 from = start.summary.position.chainBytes;

  std::vector<chainstate::StoredPiece> pieces;
  // The list of the chain's pieces is in the damaged tables, and may end early.
  passes([&] {
    if (from < chain.summary.prunedBefore) return;
    chainstate::scanPieces(chain.tables, from, chain.summary.position.chainBytes,
                           [&](const chainstate::StoredPiece& stored) {
                             if (!isWhole(stored.piece.frame)) return false;
                             pieces.push_back(stored);
                             return true;
                           });
  });

  // Until the new tables are complete the old ones stay, since they alone say which blocks the archive holds.
  const chainstate::StoredChain rebuilt = pipeline::reapply(job_, chain.summary, std::move(start), pieces);
  if (job_.progress.interrupted) return;
  chainstate::StoredChain next = store.successor(rebuilt);
  std::erase_if(next.restorePoints, [&](const chainstate::RestorePoint& point) {
    return point.state.position.chainBytes > from || !isWhole(point.tables);
  });
  next.summary.prunedBefore = rebuilt.summary.prunedBefore;
  next.summary.held.clear();
  next.summary.abandoned.clear();
  store.commit(std::move(next));
}

std::vector<Mender::Stretch> Mender::wanted() const {
  const std::shared_ptr<const chainstate::StoredChain> chain = job_.store.replica().committed();
  std::vector<Stretch> stretches;
  for (size_t first = 0, last = 0; first < damaged_.size(); first = ++last) {
    while (last + 1 < damaged_.size() && damaged_[last + 1].start == damaged_[last].end()) ++last;
    stretches.push_back({forks::tipOf(index::recordBefore(chain->tables, damaged_[first].start.offset)),
                         index::recordBefore(chain->tables, damaged_[last].end().offset).value().slot});
  }
  return stretches;
}

void Mender::followChain() {
  const std::shared_ptr<const chainstate::StoredChain> chain = job_.store.replica().committed();
  const std::optional<chainstate::StoredPiece> first =
      damaged_.empty() ? std::nullopt : std::optional(damaged_.front());
  damaged_.clear();
  for (const chainstate::StoredPiece& stored :
       chainstate::piecesOf(chain->tables, chain->summary.prunedBefore, chain->summary.position.chainBytes)) {
    const auto verdict = wholeFrames_.find({stored.piece.frame.offset, stored.piece.frame.checksum});
    if (verdict != wholeFrames_.end() && !verdict->second) damaged_.push_back(stored);
  }
  if (!first || damaged_.empty() || first->start != damaged_.front().start || first->end() != damaged_.front().end())
    collected_.clear();
}

void Mender::patch(const std::string& name, ByteView stream) {
  if (damaged_.empty()) return;
  followChain();
  const std::optional<Bytes> unpacked = pipeline::unpackChunk(stream, name, chainstate::kMaxChunkSize, job_.scheduler);
  if (unpacked) stream = *unpacked;
  std::vector<chainstate::StoredPiece> mended;
  std::exception_ptr failure;
  try {
    chainstate::cutIntoFrames(stream, [&](ByteView item) {
      const std::optional<Bytes> blocks = damaged_.empty() || mustSyncAgain_ ? std::nullopt : collect(name, item);
      if (!blocks) return;
      const store::Extent frame = job_.store.archive().append(zstd::compress(*blocks, chainstate::kQuickLevel));
      mended.push_back({{frame, 0, damaged_.front().piece.size}, damaged_.front().start});
      damaged_.pop_front();
    });
  } catch (const Error& error) {
    if (error.fault() != Fault::Source) throw;
    failure = std::current_exception();
  }
  if (!mended.empty()) replacePieces(mended);
  if (std::exchange(mustSyncAgain_, false)) dropFromFirstDamage();
  if (failure) std::rethrow_exception(failure);
  if (damaged_.empty()) job_.store.forgetDamage();
}

std::optional<Bytes> Mender::collect(const std::string& name, ByteView item) {
  const Genesis& genesis = job_.store.genesis();
  const chainstate::StoredPiece& stored = damaged_.front();
  const std::shared_ptr<const chainstate::StoredChain> chain = job_.store.replica().committed();
  const index::BlockRecord expected = index::recordAt(chain->tables, {stored.start.offset + collected_.size()}).value();
  const std::optional<Header> header = chainstate::readableHeader(item, genesis.calendar.byronEpochSlots);
  if (!header || header->hash != expected.hash) return std::nullopt;

  std::vector<Block> blocks;
  RefetchedBlocks refetched(chain->tables, chain->summary.position.calendar);
  if (pipeline::parseBlocks(item, name, genesis, blocks) || !refetched.isValidated(blocks.front(), expected))
    throw pipeline::damagedChunk(name, format("its copy of block {} is not the one that was validated", header->hash));
  std::optional<Bytes> copy = formOfSize(blocks.front(), expected.size);
  // In Byron, padding in one place and a shortened payload in another can add up to the right size.
  if (copy && isByron(header->era) && job_.store.keeping() == chainstate::Keeping::Archive &&
      !fitsIndex(decodeBlock(*copy, genesis.calendar.byronEpochSlots), expected.ref, chain->tables))
    copy.reset();
  if (!copy) {
    // Only a whole copy shows that the store's own was padded. Otherwise any source could make it drop blocks.
    if (!isComplete(blocks.front()))
      throw pipeline::damagedChunk(name, format("its copy of block {} lacks its shared seed payload", header->hash));
    mustSyncAgain_ = true;
    return std::nullopt;
  }
  append(collected_, *copy);
  if (collected_.size() < stored.piece.size) return std::nullopt;
  return std::exchange(collected_, {});
}

void Mender::dropFromFirstDamage() {
  collected_.clear();
  const chainstate::StoredChain state = pipeline::stateAt(job_, damaged_.front().start.offset);
  if (job_.progress.interrupted) return;
  chainstate::StoredChain next = pipeline::switchTo(job_.store, state, state.summary.position.chainBytes);
  // These are no fork, and some cannot be read.
  next.summary.abandoned.clear();
  job_.store.commit(std::move(next));
  followChain();
}

// Restore points name the damaged frames too.
void Mender::replacePieces(std::span<const chainstate::StoredPiece> pieces) {
  store::Database& database = job_.store.replica().database();
  const auto patched = [&](store::Tables tables, chainstate::Position& position) {
    store::Batch batch;
    if (pieces.front().end().offset > position.chainBytes) return tables;
    for (const chainstate::StoredPiece& stored : pieces) {
      if (stored.end().offset > position.chainBytes) break;
      batch.replace(index::kFrames, keyOf(stored.end()), codec::encode(stored.piece));
      position.archiveEnd = std::max(position.archiveEnd, stored.piece.frame.end());
    }
    return database.extend(std::move(tables), {&batch, 1}, job_.scheduler);
  };
  chainstate::StoredChain next = *job_.store.replica().committed();
  next.tables = patched(std::move(next.tables), next.summary.position);
  // A segment that is neither open nor committed is garbage.
  std::vector<store::Tables> open;
  for (chainstate::RestorePoint& point : next.restorePoints) {
    point.tables = store::saved(open.emplace_back(patched(database.open(point.tables), point.state.position)));
  }
  job_.store.archive().flush();
  job_.store.replica().commit(std::move(next));
}

}  // namespace perdix::repair
