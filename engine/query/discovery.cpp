#include "query/discovery.hpp"

#include "query/holdings.hpp"
#include "query/used_keys.hpp"

namespace perdix::query {
namespace {

using index::Label;

constexpr size_t kCachedAccounts = 256;
/// About 50 bytes each. The newest account stays whatever its size.
constexpr size_t kCachedHashes = 1'000'000;
constexpr u32 kLongestStride = 8192;
/// How far past the last used key it looks, in turn, for keys that hold outputs under the account's stake key.
constexpr u32 kStakedSearches[] = {500, 2500, 10'000};
/// A front knows of no emptied key, so it goes further. Only an output that no nearer key explains makes it do so.
constexpr u32 kStakedSearchesOfFront[] = {2500, 10'000, 50'000};
/// How many keys beyond the gap a front tries, for outputs at addresses that do not name the stake key.
constexpr u32 kSpareKeysOfFront = 1000;

/// Those that a transaction mentions, or that hold an output from genesis or from history that is missing. In order.
std::vector<Label> usedAmong(const std::vector<Label>& labels, const ChainReader& reader) {
  std::vector<Label> used;
  reader.forEachMention(labels, {.limit = 1}, [&used](Label label, const Mention&) { used.push_back(label); });
  std::ranges::sort(used);
  std::vector<Label> rest;
  std::ranges::set_difference(inOrder(labels), used, std::back_inserter(rest));
  scanHoldings(std::move(rest), reader.tables(), [&used](Label label, const store::Entry&) {
    used.push_back(label);
    return false;
  });
  return inOrder(std::move(used));
}

/// Moves `reached` on until `run` keys in a row are unused, and at least the first `least` have been tried. Keys are
/// derived and looked up in batches, which grow with the number that this search has tried.
void followChains(Owner& owner, u32 run, const KeyCounts& least, const ChainReader& reader) {
  const auto endOf = [&](size_t chain) { return std::max(owner.reached[chain] + run, least[chain]); };
  const KeyCounts start = owner.reached;
  KeyCounts tried = start;
  while (true) {
    Owner ahead = owner;
    ahead.reached = tried;
    for (size_t chain = 0; chain < owner.keys->chains(); ++chain) {
      const u32 end = endOf(chain);
      if (tried[chain] < end) ahead.reached[chain] = end + std::min((tried[chain] - start[chain]) / 2, kLongestStride);
    }
    if (ahead.reached == tried) return;
    AccountKeys::extend(owner.keys, ahead.reached, reader.scheduler());
    ahead.keys = owner.keys;

    const std::vector<Label> used = usedAmong(ahead.keyLabels(tried), reader);
    const std::vector<KeyPath> spent = spentKeysOf(ahead, reader.tables(), tried);
    const auto isUsed = [&used](const Hash28& hash) {
      return std::ranges::binary_search(used, Label::payment({Credential::Kind::Key, hash}));
    };
    for (u8 chain = 0; chain < owner.keys->chains(); ++chain) {
      for (u32& index = tried[chain]; index < std::min(ahead.reached[chain], endOf(chain)); ++index) {
        const KeyPath path{chain, index};
        if (std::ranges::any_of(owner.keys->hashesOf(path), isUsed) || std::ranges::binary_search(spent, path))
          owner.reached[chain] = index + 1;
      }
    }
  }
}

/// Without history, a busy wallet's emptied keys look like a gap. Its outputs still name its stake key, and so give
/// away the keys beyond. Returns whether `reached` moved.
bool reachStakedKeys(Owner& owner, std::span<const u32> distances, const ChainReader& reader) {
  std::vector<Credential> strays;
  // An output that a front has seen spent since its snapshot still counts, or that payment would lose its input.
  for (const store::Tables* tables : {&reader.tables(), &reader.snapshotTables()}) {
    forEachHolding({.kind = Owner::Kind::Stake, .stake = owner.stake}, *tables, [&](auto&, const Output& output) {
      const Address address = Address::parse(output.address);
      if (!address.payment.isScript() && !owner.owns(address)) strays.push_back(address.payment);
    });
  }
  const KeyCounts before = owner.reached;
  for (const u32 distance : distances) {
    if (strays.empty() || owner.reached != before) break;
    const KeyCounts ends{before[0] + distance, before[1] + distance};
    AccountKeys::extend(owner.keys, ends, reader.scheduler());
    for (const Credential& stray : strays) {
      const auto path = owner.keys->find(Address{.payment = stray});
      if (path && path->index < ends[path->chain])
        owner.reached[path->chain] = std::max(owner.reached[path->chain], path->index + 1);
    }
  }
  return owner.reached != before;
}

}  // namespace

std::optional<KeyCache::Entry> KeyCache::find(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto entry = std::ranges::find_if(entries_, [&id](const Entry& it) { return it.owner.id == id; });
  return entry == entries_.end() ? std::nullopt : std::optional(*entry);
}

void KeyCache::keep(Entry entry) {
  const std::lock_guard lock(mutex_);
  entries_.remove_if([&entry](const Entry& it) { return it.owner.id == entry.owner.id; });
  entries_.push_front(std::move(entry));
  size_t hashes = 0;
  for (const Entry& it : entries_) hashes += it.owner.keys->size();
  for (; entries_.size() > 1 && (entries_.size() > kCachedAccounts || hashes > kCachedHashes); entries_.pop_back())
    hashes -= entries_.back().owner.keys->size();
}

Owner discoverAccount(const std::string& id, u64 gap, const ChainReader& reader, KeyCache* cache, bool quick) {
  const std::optional<KeyCache::Entry> known = cache ? cache->find(id) : std::nullopt;
  Owner owner{.kind = Owner::Kind::Account, .id = id, .gap = gap};
  owner.keys = known ? known->owner.keys : std::make_shared<AccountKeys>(id, reader.genesis());
  owner.stake = owner.keys->stake();

  const std::optional<Reach> reach = reader.transactions().reachOf(owner);
  const std::optional<Slot> missingBefore = reach ? reach->missingBefore : std::nullopt;
  const u64 revision = reader.transactions().revision();
  const bool lacksHistory = !reach || missingBefore;
  const bool isFront = reader.firstKnownSlot().has_value();
  owner.mayLackKeys = isFront || (lacksHistory && !knowsSpentKeys(reader.storedChain()));
  // Where its transactions are not kept, a key that is emptied may look unused again.
  const bool resumes = known && reach && known->owner.gap == gap && known->revision == revision &&
                       known->missingBefore == missingBefore && known->tip.isOn(reader.storedChain()) &&
                       (quick || !known->quick);
  if (resumes) owner.reached = known->owner.reached;

  // A watch starts with the keys that were found here, and no key beyond its own could be followed.
  const KeyCounts least = missingBefore && !resumes ? reach->watchedKeys : KeyCounts();
  const bool explores = !reach || (isFront && reader.transactions().all() && (!resumes || known->quick));
  u64 spare = lacksHistory ? kSpareKeys : 0;
  if (explores && isFront) spare = quick ? 0 : kSpareKeysOfFront;
  do {
    followChains(owner, static_cast<u32>(gap + spare), least, reader);
  } while (explores && reachStakedKeys(owner, isFront ? kStakedSearchesOfFront : kStakedSearches, reader));
  const bool wasQuick = resumes ? known->quick : explores && isFront && quick;
  if (cache) cache->keep({owner, ChainPoint::tipOf(reader.storedChain()), revision, missingBefore, wasQuick});
  return owner;
}

}  // namespace perdix::query
