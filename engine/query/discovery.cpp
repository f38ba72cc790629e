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

/// Which of some labels are in use. Both lists are in order.
struct UsedLabels {
  std::vector<Label> mentioned;
  /// They hold an output from genesis or from history that is missing.
  std::vector<Label> holding;
};

/// How much of the chain shows that the keys which a search found are in use.
struct Evidence {
  std::optional<index::Ref> newestMention;
  /// Some key has no mention, so only the state at the tip vouches for it.
  bool needsTip = false;

  ChainPoint point(const ChainReader& reader) const {
    if (needsTip) return ChainPoint::tipOf(reader.storedChain());
    return newestMention ? ChainPoint::after(reader.recordAt(*newestMention)) : ChainPoint();
  }
};

/// How far one search looks.
struct SearchPolicy {
  /// Whether it goes on from the keys that the last search found.
  bool resumes = false;
  /// How many unused keys in a row end a chain.
  u32 run = 0;
  /// It tries at least this many keys of each chain.
  KeyCounts least{};
  /// For `reachStakedKeys`. Empty if the history shows every used key.
  std::span<const u32> stakedDistances;
  /// A search that could have gone further does not.
  bool quick = false;
};

SearchPolicy policyFor(const Owner& owner, const std::optional<Reach>& reach, const ChainReader& reader,
                       const KeyCache::Entry* known, bool quick) {
  const std::optional<Slot> missingBefore = reach ? reach->missingBefore : std::nullopt;
  SearchPolicy policy{.run = static_cast<u32>(owner.gap + (!reach || missingBefore ? kSpareKeys : 0))};
  // Where its transactions are not kept, a key that is emptied may look unused again.
  policy.resumes = known && reach && known->owner.gap == owner.gap &&
                   known->revision == reader.transactions().revision() && known->missingBefore == missingBefore &&
                   known->evidence.isOn(reader.storedChain()) && (quick || !known->quick);
  policy.quick = policy.resumes && known->quick;
  // A watch starts with the keys that were found here, and no key beyond its own could be followed.
  if (missingBefore && !policy.resumes) policy.least = reach->watchedKeys;

  if (!reader.firstKnownSlot()) {
    if (!reach) policy.stakedDistances = kStakedSearches;
  } else if (!reach || (reader.transactions().all() && (!policy.resumes || policy.quick))) {
    policy.stakedDistances = kStakedSearchesOfFront;
    policy.run = static_cast<u32>(owner.gap + (quick ? 0 : kSpareKeysOfFront));
    policy.quick = quick;
  }
  return policy;
}

UsedLabels usedAmong(const std::vector<Label>& labels, const ChainReader& reader, Evidence& evidence) {
  UsedLabels used;
  reader.forEachMention(labels, {.limit = 1}, [&](Label label, const Mention& mention) {
    used.mentioned.push_back(label);
    evidence.newestMention = std::max(evidence.newestMention.value_or(mention.ref), mention.ref);
  });
  std::ranges::sort(used.mentioned);
  std::vector<Label> rest;
  std::ranges::set_difference(inOrder(labels), used.mentioned, std::back_inserter(rest));
  scanHoldings(std::move(rest), reader.tables(), [&used](Label label, const store::Entry&) {
    used.holding.push_back(label);
    return false;
  });
  return used;
}

/// Moves `reached` on as far as the policy asks. Keys are derived and looked up in batches, which grow with the number
/// that this search has tried.
void followChains(Owner& owner, const SearchPolicy& policy, const ChainReader& reader, Evidence& evidence) {
  const auto endOf = [&](size_t chain) { return std::max(owner.reached[chain] + policy.run, policy.least[chain]); };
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

    const UsedLabels used = usedAmong(ahead.keyLabels(tried), reader, evidence);
    const std::vector<KeyPath> spent = spentKeysOf(ahead, reader.tables(), tried);
    const auto isAmong = [&owner](const std::vector<Label>& labels, KeyPath path) {
      return std::ranges::any_of(owner.keys->hashesOf(path), [&labels](const Hash28& hash) {
        return std::ranges::binary_search(labels, Label::payment({Credential::Kind::Key, hash}));
      });
    };
    for (u8 chain = 0; chain < owner.keys->chains(); ++chain) {
      for (u32& index = tried[chain]; index < std::min(ahead.reached[chain], endOf(chain)); ++index) {
        const KeyPath path{chain, index};
        const bool isMentioned = isAmong(used.mentioned, path);
        if (!isMentioned && !isAmong(used.holding, path) && !std::ranges::binary_search(spent, path)) continue;
        owner.reached[chain] = index + 1;
        if (!isMentioned) evidence.needsTip = true;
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
  owner.mayLackKeys = reader.firstKnownSlot() || ((!reach || missingBefore) && !knowsSpentKeys(reader.storedChain()));
  const SearchPolicy policy = policyFor(owner, reach, reader, known ? &*known : nullptr, quick);
  if (policy.resumes) owner.reached = known->owner.reached;

  Evidence evidence;
  followChains(owner, policy, reader, evidence);
  while (!policy.stakedDistances.empty() && reachStakedKeys(owner, policy.stakedDistances, reader)) {
    evidence.needsTip = true;
    followChains(owner, policy, reader, evidence);
  }
  const ChainPoint point = std::max(policy.resumes ? known->evidence : ChainPoint(), evidence.point(reader));
  if (cache) cache->keep({owner, point, reader.transactions().revision(), missingBefore, policy.quick});
  return owner;
}

}  // namespace perdix::query
