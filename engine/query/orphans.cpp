#include "query/orphans.hpp"

#include "query/history.hpp"

namespace perdix::query {
namespace {

/// An unspent output says so without a frame being unpacked.
bool isIncluded(const Tx& tx, const ChainReader& reader) {
  bool unspent = false;
  forEachProduced(tx, [&](const OutRef& ref, const Output&) {
    unspent = unspent || reader.tables().find(index::kUtxo, index::keyOf(ref));
  });
  return unspent || reader.transactions().find(tx.id);
}

/// An account as it was while these addresses were paid. A rollback leaves a fresh address unused again.
Owner reachingPaid(Owner owner, std::span<const Address> paid, const ChainReader& reader) {
  for (bool moved = owner.kind == Owner::Kind::Account; moved;) {
    KeyCounts ends = owner.reached;
    for (u32& end : ends) end += static_cast<u32>(owner.gap);
    AccountKeys::extend(owner.keys, ends, reader.scheduler());
    moved = false;
    for (const Address& address : paid) {
      const auto path = owner.keys->find(address);
      if (!path || path->index < owner.reached[path->chain] || path->index >= ends[path->chain]) continue;
      owner.reached[path->chain] = path->index + 1;
      moved = true;
    }
  }
  return owner;
}

}  // namespace

/// It stays good as the chain grows, which can only take orphans back.
struct Orphans::Survey {
  struct Orphan {
    StoredTx stored;
    /// Where its block's fork leaves the chain; the chain's start if that is not known.
    index::Ref fork;
  };

  explicit Survey(const ChainReader& reader)
      : abandoned(codec::encode(reader.summary().abandoned)),
        tip(ChainPoint::tipOf(reader.storedChain())),
        revision(reader.transactions().revision()) {
    for (const index::FramePiece& piece : reader.summary().abandoned) {
      for (const StoredBlock& stored : reader.blocksOf(piece, {})) {
        const Header& header = stored.block.header;
        const Hash32 parent = header.previous.value_or(Hash32());
        const auto kept = forks.contains(parent) ? std::nullopt : index::recordOf(reader.tables(), parent);
        const index::Ref fork = kept ? kept->end() : forks[parent];
        forks[header.hash] = fork;
        collect(stored.block, fork, reader);
      }
    }
    resolveInputs(reader);
    for (const auto& [id, orphan] : orphans) {
      for (const Output& output : orphan.stored.tx->produced()) paid.push_back(Address::parse(output.address));
    }
  }

  bool fits(const ChainReader& reader) const {
    return revision == reader.transactions().revision() && abandoned == codec::encode(reader.summary().abandoned) &&
           tip.isOn(reader.storedChain());
  }

  Bytes abandoned;
  ChainPoint tip;
  u64 revision;
  /// One that was dropped twice is here as it was last.
  std::map<TxId, Orphan> orphans;
  std::map<OutRef, StoredOutput> spent;
  std::vector<Address> paid;
  /// For each dropped block, by its hash: as `Orphan::fork`.
  std::map<Hash32, index::Ref> forks;

 private:
  void collect(const Block& block, index::Ref fork, const ChainReader& reader) {
    std::vector<u8> included(block.txs.size());
    reader.forEach(block.txs.size(), [&](size_t i) { included[i] = isIncluded(block.txs[i], reader); });
    for (size_t i = 0; i < block.txs.size(); ++i) {
      const Tx& tx = block.txs[i];
      if (!included[i]) orphans[tx.id] = {LoneTx::of(tx, block.header).decode(index::refOf(tx, block, {})), fork};
    }
  }

  void resolveInputs(const ChainReader& reader) {
    std::vector<Use> elsewhere;
    for (const auto& [id, orphan] : orphans) {
      for (const OutRef& input : orphan.stored.tx->spent()) {
        const auto maker = orphans.find(input.tx);
        if (const Output* made = maker == orphans.end() ? nullptr : producedAt(*maker->second.stored.tx, input.index)) {
          spent.emplace(input, StoredOutput::of(made->raw));
        } else if (const auto returned = reader.tables().find(index::kUtxo, index::keyOf(input))) {
          spent.emplace(input, StoredOutput::of(*returned));
        } else {
          elsewhere.push_back({input});
        }
      }
    }
    spent.merge(reader.findOutputs(std::move(elsewhere)));
  }
};

std::shared_ptr<const Orphans::Survey> Orphans::surveyFor(const ChainReader& reader) {
  std::unique_lock lock(mutex_);
  auto survey = latest_;
  lock.unlock();
  if (survey && survey->fits(reader)) return survey;
  survey = std::make_shared<const Survey>(reader);
  lock.lock();
  return latest_ = survey;
}

ChainPoint Orphans::forkBefore(const Hash32& dropped, const ChainReader& reader) {
  const auto survey = surveyFor(reader);
  const auto fork = survey->forks.find(dropped);
  const auto block =
      fork == survey->forks.end() ? std::nullopt : index::recordBefore(reader.tables(), fork->second.offset);
  return block ? ChainPoint::after(*block) : ChainPoint();
}

Json Orphans::of(const Owner& owner, const ChainReader& reader) {
  Json entries = Json::array();
  if (reader.summary().abandoned.empty()) return entries;
  const auto survey = surveyFor(reader);
  const index::Ref from = reachOf(owner, reader).from;
  const Owner before = reachingPaid(owner, survey->paid, reader);
  const auto resolved = [&](const OutRef& input) { return survey->spent.contains(input); };

  std::multimap<std::pair<Slot, index::Ref>, Json, std::greater<>> newestFirst;
  for (const auto& [id, orphan] : survey->orphans) {
    const StoredTx& stored = orphan.stored;
    // Where history is missing, it may have been included unseen.
    if (orphan.fork < from) continue;
    // An archive lacks an input only if its block was dropped so long ago that it is gone. The amount is then unknown.
    if (reader.transactions().all() && !std::ranges::all_of(stored.tx->spent(), resolved)) continue;
    auto entry = historyEntry(before, reader, stored, survey->spent);
    if (entry && !isIncluded(*stored.tx, reader))
      newestFirst.emplace(std::pair(stored.header().slot, stored.ref), std::move(*entry));
  }
  for (auto& [place, entry] : newestFirst) entries.push(std::move(entry));
  return entries;
}

}  // namespace perdix::query
