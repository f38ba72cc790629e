#include "watch/keeper.hpp"

#include "query/used_keys.hpp"
#include "watch/kept_transactions.hpp"
#include "watch/recheck.hpp"

namespace perdix::watch {
namespace {

constexpr size_t kPiecesAtOnce = 16;

/// The newest of the points of `covered` that the other chain has too, or else where that chain begins.
query::ChainPoint lastShared(const ChainCoverage& covered, const chainstate::StoredChain& other) {
  const auto shared = std::find_if(covered.points.rbegin(), covered.points.rend(),
                                   [&](const query::ChainPoint& point) { return point.isOn(other); });
  if (shared != covered.points.rend()) return *shared;
  const std::optional<consensus::Tip>& snapshot = other.summary.startsAfter;
  return snapshot ? query::ChainPoint{chainstate::kSnapshotBlockSize, snapshot->slot, snapshot->hash}
                  : query::ChainPoint();
}

auto watchOf(auto& watches, const std::string& id) { return std::ranges::find(watches, id, &Watch::id); }

void dropUnwatched(ChainCoverage& covered, std::span<const Watch> watches) {
  std::erase_if(covered.byId, [&](const auto& entry) {
    return std::ranges::none_of(watches, [&](const Watch& watch) {
      return entry.first == watch.id() || entry.first == recheckName(watch.id());
    });
  });
}

/// The names in a `ChainCoverage` of the searches for a watch that a rescan has to finish.
std::vector<std::string> searchesDue(const Watch& watch, const ChainCoverage& covered,
                                     const chainstate::StoredChain& chain) {
  std::vector<std::string> due;
  if (!covered.of(watch.id()).whole()) due.push_back(watch.id());
  if (needsRecheck(watch, covered, chain)) due.push_back(recheckName(watch.id()));
  return due;
}

}  // namespace

Keeper::Keeper(chainstate::ChainStore& store, Scheduler& scheduler)
    : store_(store),
      scheduler_(scheduler),
      list_(store.disk(), "watch"),
      database_(store.disk(), kKeptSchema, "wallet-") {
  load();
  store_.afterApply = [this](std::span<const chainstate::PlacedBlock> blocks, const index::Join& join) {
    sieve_.sift(blocks, join, *kept_->watches, scheduler_);
  };
  store_.beforeCommit = [this](const chainstate::StoredChain& next) { follow(next); };
}

// The list says what is watched. The database has it too, with the number of keys, and either stands in for the other.
void Keeper::load() {
  Kept kept;
  std::vector<Watch> saved;
  auto damage = store::damageIn([&] {
    const std::optional<store::Commit> commit = database_.load();
    const auto isSegment = [](const std::string& name) { return name.starts_with("wallet-segment-"); };
    if (!commit && std::ranges::any_of(store_.disk().list(), isSegment))
      throw store::damaged("neither wallet-commit-a nor wallet-commit-b can be found or read");
    if (!commit) return;
    saved = codec::decode<std::vector<Watch>>(commit->tables.require(kKeptWatches, kWatchesKey));
    kept.tables = commit->tables;
    kept.coverages = codec::decode<std::vector<ChainCoverage>>(commit->summary);
  });
  if (damage) kept.damage = std::make_exception_ptr(*damage);

  std::optional<Bytes> list;
  if (auto listDamage = store::damageIn([&] { list = list_.read(); })) damage = std::move(listDamage);
  std::vector<Watch> watches = list ? std::vector<Watch>() : saved;
  for (const query::Owner& owner :
       list ? codec::decode<std::vector<query::Owner>>(*list) : std::vector<query::Owner>()) {
    const auto same = watchOf(saved, owner.id);
    if (same != saved.end() && same->owner().gap == owner.gap) {
      watches.push_back(*same);
      continue;
    }
    watches.emplace_back(owner, store_.genesis(), scheduler_);
    for (ChainCoverage& covered : kept.coverages) covered.byId.erase(owner.id);
  }
  for (Watch& watch : watches) watch.deriveKeys(store_.genesis(), scheduler_);
  for (ChainCoverage& covered : kept.coverages) dropUnwatched(covered, watches);

  if (damage) store_.noteDamage(*damage);
  kept.watches = std::make_shared<std::vector<Watch>>(std::move(watches));
  publish(std::make_shared<Kept>(std::move(kept)));
}

std::pair<std::shared_ptr<const chainstate::StoredChain>, std::shared_ptr<const Kept>> Keeper::view() const {
  while (true) {
    auto kept = published();
    auto stored = store_.replica().committed();
    if (kept == published()) return {std::move(stored), std::move(kept)};
  }
}

query::ChainReader Keeper::reader(query::FrameCache& frames) const {
  const auto [chain, kept] = view();
  return {{store_, frames, chain}, &scheduler_, [&kept](const query::BlockReader& blocks) {
            return std::make_unique<KeptTransactions>(blocks, kept);
          }};
}

void Keeper::watch(const query::Owner& owner) {
  const auto chain = store_.replica().committed();
  ChainCoverage covered = kept_->coverageOn(*chain);
  TxFilter filter = makeFilter();
  std::vector<Watch>& watches = filter.watches;
  if (const auto known = watchOf(watches, owner.id); known != watches.end()) {
    if (owner.gap <= known->owner().gap) return;
    const query::KeyCounts searched = known->keys();
    known->widenTo(owner);
    known->lookAhead(scheduler_);
    if (query::mayHavePaid(known->owner(), *chain, searched)) covered.byId.erase(owner.id);
  } else {
    const auto hasIt = [&](const Watch& watch) { return watch.covers(owner) && covered.of(watch.id()).whole(); };
    if (std::ranges::any_of(watches, hasIt)) covered.byId[owner.id] = {};
    watches.emplace_back(owner, store_.genesis(), scheduler_);
  }
  startUncovered(covered, chain->tables, filter);
  writeList(watches);
  commit(filter, {covered}, true);
}

bool Keeper::unwatch(const std::string& id) {
  ChainCoverage covered = kept_->coverageOn(*store_.replica().committed());
  TxFilter filter(database_, {}, *kept_->watches, scheduler_);
  if (std::erase_if(filter.watches, [&](const Watch& watch) { return watch.id() == id; }) == 0) return false;
  dropUnwatched(covered, filter.watches);
  filter.salvage(kept_->tables);
  writeList(filter.watches);
  commit(filter, {covered}, true);
  return true;
}

void Keeper::follow(const chainstate::StoredChain& next) {
  const auto old = store_.replica().committed();
  if (kept_->watches->empty() || query::ChainPoint::tipOf(next) == query::ChainPoint::tipOf(*old)) return;
  const ChainCoverage before = kept_->coverageOn(*old);
  const query::ChainPoint start = lastShared(before, next);
  ChainCoverage after = ChainCoverage::on(next);
  after.byId = before.cutAt(start);

  TxFilter filter = makeFilter();
  if (start.offset == 0) {
    for (const Watch& watch : filter.watches) after.byId[watch.id()] = {};
  }
  // The Shelley genesis file's funds appear when Byron ends.
  const bool leavesByron = isByron(old->summary.position.era) && !isByron(next.summary.position.era);
  if (start.offset == 0 || leavesByron) filter.takeGenesisFunds(next.tables);
  query::FrameCache frames;
  const query::BlockReader chain(store_, frames, std::make_shared<chainstate::StoredChain>(next));
  filter.dropMisplaced({start.offset}, chain);
  scanSince(start, chain, filter);

  // The blocks before `start` were searched without the keys that were taken on just now.
  for (size_t i = 0; i < filter.watches.size() && start.offset != 0; ++i) {
    const Watch& watch = filter.watches[i];
    // The old state may be the very one that is being mended. If it cannot be read, a payment may have been missed.
    bool missed = true;
    store::damageIn([&] { missed = query::mayHavePaid(watch.owner(), *old, (*kept_->watches)[i].keys()); });
    if (missed) after.byId.erase(watch.id());
  }
  startUncovered(after, next.tables, filter);
  commit(filter, {after, before}, false);
}

void Keeper::scanSince(const query::ChainPoint& start, const query::BlockReader& chain, TxFilter& filter) {
  const auto pieces = chainstate::piecesOf(chain.tables(), start.offset, chain.summary().position.chainBytes);
  if (const std::optional<Sieve::Found> found = sieve_.take(start.offset, chain.storedChain(), filter.watches)) {
    std::vector<chainstate::StoredPiece> concerning;
    std::ranges::copy_if(pieces, std::back_inserter(concerning), [&](const chainstate::StoredPiece& piece) {
      const auto next = std::ranges::lower_bound(found->blocks, piece.start);
      return next != found->blocks.end() && *next < piece.end();
    });
    const std::vector<query::KeyCounts> sifted = filter.keyCounts();
    scanPieces(concerning, chain, filter);
    filter.takeInputs(found->inputs);
    // Otherwise an account has taken on more keys, which the sieve did not look for.
    if (filter.keyCounts() == sifted) return;
  }
  scanPieces(pieces, chain, filter);
}

void Keeper::scanPieces(std::span<const chainstate::StoredPiece> pieces, const query::BlockReader& chain,
                        TxFilter& filter) {
  const auto blocksFrom = [&](size_t first) {
    std::vector<std::vector<query::StoredBlock>> parts(std::min(kPiecesAtOnce, pieces.size() - first));
    scheduler_.forEach(Work::Index, parts.size(),
                       [&](size_t i) { parts[i] = chain.blocksOf(pieces[first + i].piece, pieces[first + i].start); });
    std::vector<query::StoredBlock> blocks;
    for (std::vector<query::StoredBlock>& part : parts) std::ranges::move(part, std::back_inserter(blocks));
    return blocks;
  };
  // If an account took on more keys after the first pieces, all are searched again for them.
  for (bool again = !pieces.empty(); again;) {
    filter.scan(blocksFrom(0), chain.tables());
    const std::vector<query::KeyCounts> searched = filter.keyCounts();
    for (size_t first = kPiecesAtOnce; first < pieces.size(); first += kPiecesAtOnce)
      filter.scan(blocksFrom(first), chain.tables());
    again = filter.keyCounts() != searched;
  }

  // The old state may be the very one that is being mended, and no history depends on what it would add.
  store::damageIn([&] { filter.takeInputs(store_.replica().committed()->tables); });
  for (size_t first = 0; first + kPiecesAtOnce < pieces.size() && filter.lacksInputs(); first += kPiecesAtOnce)
    filter.takeInputs(blocksFrom(first));
}

void Keeper::rescan(const std::string& name, Bytes stream) {
  query::FrameCache frames;
  const query::BlockReader chain(store_, frames, store_.replica().committed());
  ChainCoverage covered = kept_->coverageOn(chain.storedChain());
  const std::optional<Stretch> wanted = wantedFor(*kept_->watches, covered, chain.storedChain());
  if (!wanted) return;

  const bool fromGenesis = wanted->after.offset == 0;
  Bytes spare = fromGenesis ? stream : Bytes();
  Redownload download(name, std::move(stream), *wanted, chain, kept_->tables, scheduler_);
  TxFilter filter = makeFilter();
  startUncovered(covered, chain.tables(), filter);
  const std::vector<query::KeyCounts> searched = filter.keyCounts();
  if (fromGenesis) filter.takeGenesisFunds(chain.tables());
  for (auto blocks = download.next(); !blocks.empty(); blocks = download.next()) filter.scan(blocks, chain.tables());

  bool startsOver = false;
  for (size_t i = 0; i < filter.watches.size(); ++i) {
    const Watch& watch = filter.watches[i];
    // All other blocks were searched without its new keys. Only a store that lacks spent keys learns of any so late.
    if (query::mayHavePaid(watch.owner(), chain.storedChain(), searched[i])) {
      covered.byId.erase(watch.id());
      covered.byId.erase(recheckName(watch.id()));
      startsOver = true;
      continue;
    }
    for (const std::string& search : searchesDue(watch, covered, chain.storedChain())) {
      Coverage& coverage = covered.byId.try_emplace(search, covered.of(search)).first->second;
      coverage.rescanned = std::max(coverage.rescanned, download.reached());
    }
  }
  startUncovered(covered, chain.tables(), filter);
  commit(filter, {covered}, true);
  download.expectNoFault();
  if (startsOver && fromGenesis) rescan(name, std::move(spare));
}

void Keeper::startUncovered(ChainCoverage& covered, const store::Tables& chain, TxFilter& filter) {
  for (Watch& watch : filter.watches) {
    if (covered.byId.try_emplace(watch.id(), covered.of(watch.id())).second) filter.takeHoldings(watch, chain);
  }
}

void Keeper::mend() {
  const auto damage = store::damageIn([this] {
    kept_->expectSound();
    for (const auto& segment : kept_->tables.segments) segment->check();
  });
  bool listed = true;
  auto listDamage = store::damageIn([&] { listed = list_.read().has_value(); });
  if (!listed && !damage && kept_->tables.segments.empty()) return;
  if (!listDamage && !list_.whole()) listDamage = store::damaged("a copy of its watch list fails its checksum");
  if (damage || listDamage) store_.noteDamage(damage ? *damage : *listDamage);

  // Both records are written anew, each in two copies.
  writeList(*kept_->watches);
  TxFilter filter(database_, damage ? store::Tables() : kept_->tables, *kept_->watches, scheduler_);
  commit(filter, damage ? std::vector<ChainCoverage>() : kept_->coverages, true);
}

u64 Keeper::bytes() const {
  const auto kept = published();
  u64 total = 0;
  for (const auto& segment : kept->tables.segments) total += segment->info().size();
  return total;
}

void Keeper::writeList(std::span<const Watch> watches) {
  std::vector<query::Owner> owners;
  for (const Watch& watch : watches) owners.emplace_back(watch.owner()).reached = {};
  list_.write(codec::encode(owners));
}

void Keeper::commit(TxFilter& filter, std::vector<ChainCoverage> coverages, bool revises) {
  const Bytes watches = codec::encode(filter.watches);
  if (filter.finish().find(kKeptWatches, kWatchesKey) != watches) filter.saveWatches();
  Kept kept{std::make_shared<std::vector<Watch>>(filter.watches), filter.finish(), std::move(coverages),
            kept_->revision + (revises ? 1 : 0)};
  database_.commit({kept.tables, codec::encode(kept.coverages)});
  publish(std::make_shared<Kept>(std::move(kept)));
  if (revises) store_.replica().onChange();
  database_.collectGarbage();
}

void Keeper::publish(std::shared_ptr<const Kept> kept) {
  const std::lock_guard lock(mutex_);
  kept_.swap(kept);
}

std::shared_ptr<const Kept> Keeper::published() const {
  const std::lock_guard lock(mutex_);
  return kept_;
}

std::optional<Stretch> wantedFor(std::span<const Watch> watches, const ChainCoverage& covered,
                                 const chainstate::StoredChain& chain) {
  if (chain.summary.startsAfter) return std::nullopt;
  std::optional<Stretch> wanted;
  for (const Watch& watch : watches) {
    for (const std::string& search : searchesDue(watch, covered, chain)) {
      const auto [rescanned, from] = covered.of(search);
      wanted = wanted ? Stretch{std::min(wanted->after, rescanned), std::max(wanted->until, from)}
                      : Stretch{rescanned, from};
    }
  }
  return wanted;
}

}  // namespace perdix::watch
