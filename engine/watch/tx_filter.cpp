#include "watch/tx_filter.hpp"

#include "query/holdings.hpp"
#include "query/used_keys.hpp"

namespace perdix::watch {
namespace {

constexpr size_t kBlocksPerTask = 32;
constexpr size_t kLargestBatch = 16 << 20;

/// Runs `gather` on slices of the blocks in parallel, and unites what it returns.
template <class Gather>
auto gatherFrom(std::span<const query::StoredBlock> blocks, Scheduler& scheduler, const Gather& gather) {
  std::invoke_result_t<Gather, std::span<const query::StoredBlock>> all;
  std::mutex mutex;
  scheduler.forEachSlice(Work::Index, blocks, kBlocksPerTask, [&](std::span<const query::StoredBlock> slice) {
    auto part = gather(slice);
    const std::lock_guard lock(mutex);
    all.merge(part);
  });
  return all;
}

/// No hash fixes where in a Byron block its transactions lie. A source that moved them would have a rescan keep them
/// a second time, so they go by their order.
index::Ref placeOf(const Tx& tx, const query::StoredBlock& stored) {
  if (!isByron(tx.era)) return index::refOf(tx, stored.block, stored.ref);
  return {stored.ref.offset + 1 + static_cast<u64>(&tx - stored.block.txs.data())};
}

}  // namespace

void TxFilter::scan(std::span<const query::StoredBlock> blocks, const store::Tables& chain) {
  scanOnce(blocks);
  while (widen()) {
    takeGenesisFunds(chain);
    scanOnce(blocks);
  }
  takeInputs(blocks);
}

void TxFilter::dropMisplaced(index::Ref from, const query::BlockReader& chain) {
  std::shared_ptr<const query::StoredBlock> stored;
  tables_.scan(kKeptTxs, index::joinKey(index::keyOf(from), Hash32()), [&](const store::Entry& entry) {
    const index::Ref ref{readBigEndian(entry.key.first(index::Ref::kSize))};
    if (ref.offset >= chain.summary().position.chainBytes) return false;
    const index::BlockRecord record = chain.recordAt(ref);
    if (!equal(record.hash, entry.key.last(sizeof(Hash32)))) return true;
    if (!stored || stored->ref != record.ref) stored = chain.blockAt(ref);
    const TxId id = codec::decode<query::LoneTx>(entry.value).decode(ref).tx->id;
    if (std::ranges::none_of(stored->block.txs,
                             [&](const Tx& tx) { return tx.id == id && placeOf(tx, *stored) == ref; })) {
      batch_.erase(kKeptTxs, entry.key);
      batchBytes_ += entry.key.size();
    }
    return true;
  });
}

void TxFilter::scanOnce(std::span<const query::StoredBlock> blocks) {
  finish();
  Outputs own = gatherFrom(blocks, scheduler_, [this](auto slice) { return ownOutputsMadeBy(slice); });
  own.merge(gatherFrom(blocks, scheduler_, [this](auto slice) { return ownOutputsSpentBy(slice); }));
  for (const query::StoredBlock& stored : blocks) {
    const Block& block = stored.block;
    for (const Tx& tx : block.txs) {
      if (concerns(tx, own)) keepTx(tx, placeOf(tx, stored), query::LoneTx::of(tx, block.header), own);
    }
  }
}

TxFilter::Outputs TxFilter::ownOutputsMadeBy(std::span<const query::StoredBlock> blocks) const {
  Outputs own;
  for (const query::StoredBlock& stored : blocks) {
    for (const Tx& tx : stored.block.txs) {
      query::forEachProduced(tx, [&](const OutRef& ref, const Output& output) {
        if (isWatched(output)) own.emplace(ref, query::StoredOutput::of(output.raw));
      });
    }
  }
  return own;
}

TxFilter::Outputs TxFilter::ownOutputsSpentBy(std::span<const query::StoredBlock> blocks) const {
  std::vector<FixedBytes<34>> keys;
  for (const query::StoredBlock& stored : blocks) {
    for (const Tx& tx : stored.block.txs) {
      for (const OutRef& input : tx.spent()) keys.push_back(index::keyOf(input));
    }
  }
  std::ranges::sort(keys);
  const auto found = tables_.findAll(kKeptOutputs, std::vector<ByteView>(keys.begin(), keys.end()));
  Outputs own;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (found[i] && isWatched(decodeStoredOutput(*found[i])))
      own.emplace(index::outRefOf(keys[i]), query::StoredOutput::of(*found[i]));
  }
  return own;
}

bool TxFilter::concerns(const Tx& tx, const Outputs& own) const {
  const auto firstMade = own.lower_bound({tx.id, 0});
  return (firstMade != own.end() && firstMade->first.tx == tx.id) ||
         std::ranges::any_of(tx.spent(), [&](const OutRef& input) { return own.contains(input); }) ||
         namesAny(tx, watches);
}

void TxFilter::keepTx(const Tx& tx, index::Ref ref, const query::LoneTx& lone, const Outputs& own) {
  put(kKeptTxs, index::joinKey(index::keyOf(ref), lone.block.hash), codec::encode(lone));
  std::vector<Output> spent;
  for (const OutRef& input : tx.spent()) {
    const auto known = own.find(input);
    spent.push_back(known == own.end() ? Output() : known->second.output);
  }
  index::forEachMention(tx, spent, [&](index::Label label, const index::InputSet& inputs) {
    put(kKeptMentions, index::joinKey(index::mentionKey(label, ref), lone.block.hash), inputs.bits);
  });
  query::forEachProduced(tx, [&](const OutRef& made, const Output& output) {
    if (own.contains(made)) keepOwnOutput(made, output);
  });
  for (const auto* named : {&tx.inputs, &tx.collateral, &tx.referenceInputs}) {
    for (const OutRef& input : *named) {
      if (!own.contains(input)) lacking_.insert(input);
    }
  }
}

void TxFilter::takeGenesisFunds(const store::Tables& chain) {
  do {
    chain.scanPrefix(index::kGenesis, {}, [this](const store::Entry& entry) {
      if (const Output output = decodeStoredOutput(entry.value); isWatched(output))
        keepOwnOutput(index::outRefOf(entry.key), output);
    });
  } while (widen());
}

void TxFilter::takeHoldings(Watch& watch, const store::Tables& chain) {
  do {
    query::forEachHolding(watch.owner(), chain,
                          [this](const OutRef& ref, const Output& made) { keepOwnOutput(ref, made); });
    for (const query::KeyPath path : query::spentKeysOf(watch.owner(), chain)) watch.noteUse(path);
  } while (watch.lookAhead(scheduler_));
}

void TxFilter::salvage(const store::Tables& old) {
  old.scanPrefix(kKeptOutputs, {}, [this](const store::Entry& entry) {
    if (isWatched(decodeStoredOutput(entry.value))) keepOutput(index::outRefOf(entry.key), entry.value);
  });
  old.scanPrefix(kKeptTxs, {}, [&](const store::Entry& entry) {
    const auto lone = codec::decode<query::LoneTx>(entry.value);
    const Tx tx = decodeTx(lone.cbor, lone.block.era);
    Outputs own;
    query::forEachProduced(tx, [&](const OutRef& ref, const Output& output) {
      if (isWatched(output)) own.emplace(ref, query::StoredOutput::of(output.raw));
    });
    for (const OutRef& input : tx.spent()) {
      const auto cbor = old.find(kKeptOutputs, index::keyOf(input));
      if (cbor && isWatched(decodeStoredOutput(*cbor))) own.emplace(input, query::StoredOutput::of(*cbor));
    }
    if (concerns(tx, own)) keepTx(tx, {readBigEndian(entry.key.first(index::Ref::kSize))}, lone, own);
  });
  for (const OutRef& ref : std::exchange(lacking_, {})) {
    if (const auto cbor = old.find(kKeptOutputs, index::keyOf(ref))) keepOutput(ref, *cbor);
  }
}

std::vector<query::KeyCounts> TxFilter::keyCounts() const {
  std::vector<query::KeyCounts> counts(watches.size());
  std::ranges::transform(watches, counts.begin(), &Watch::keys);
  return counts;
}

bool TxFilter::widen() {
  bool widened = false;
  for (Watch& watch : watches) widened |= watch.lookAhead(scheduler_);
  return widened;
}

void TxFilter::takeInputs(std::span<const query::StoredBlock> blocks) {
  for (const query::StoredBlock& stored : blocks) {
    for (const Tx& tx : stored.block.txs) {
      for (auto ref = lacking_.lower_bound({tx.id, 0}); ref != lacking_.end() && ref->tx == tx.id;) {
        if (const Output* output = query::producedAt(tx, ref->index)) keepOutput(*ref, output->raw);
        ref = lacking_.erase(ref);
      }
    }
  }
}

void TxFilter::takeInputs(const store::Tables& chain) {
  std::erase_if(lacking_, [&](const OutRef& ref) {
    if (tables_.find(kKeptOutputs, index::keyOf(ref))) return true;
    const auto cbor = chain.find(index::kUtxo, index::keyOf(ref));
    if (cbor) keepOutput(ref, *cbor);
    return cbor.has_value();
  });
}

void TxFilter::takeInputs(const std::map<OutRef, Bytes>& outputs) {
  for (const auto& [ref, cbor] : outputs) {
    if (lacking_.erase(ref) != 0) keepOutput(ref, cbor);
  }
}

void TxFilter::keepOwnOutput(const OutRef& ref, const Output& output) {
  const Address address = Address::parse(output.address);
  for (Watch& watch : watches) watch.noteUse(address);
  keepOutput(ref, output.raw);
}

void TxFilter::keepOutput(const OutRef& ref, ByteView cbor) { put(kKeptOutputs, index::keyOf(ref), cbor); }

void TxFilter::put(const store::Table& table, ByteView key, ByteView value) {
  batch_.replace(table, key, value);
  batchBytes_ += key.size() + value.size();
  if (batchBytes_ >= kLargestBatch) finish();
}

const store::Tables& TxFilter::finish() {
  if (batchBytes_ == 0) return tables_;
  tables_ = database_.extend(std::move(tables_), {&batch_, 1}, scheduler_);
  batch_ = {};
  batchBytes_ = 0;
  return tables_;
}

}  // namespace perdix::watch
