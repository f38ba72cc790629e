#include "wallet/discovery.hpp"

#include "wallet/holdings.hpp"

namespace perdix::wallet {
namespace {

using index::Label;

constexpr size_t kCachedAccounts = 256;
/// About 50 bytes each. The newest account stays whatever its size.
constexpr size_t kCachedHashes = 1'000'000;
constexpr u32 kLongestStride = 8192;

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

/// Moves `reached` on until `run` keys in a row are unused. Keys are derived and looked up in batches, which grow with
/// the number that this search has found in use.
void followChains(Owner& owner, u32 run, const ChainReader& reader) {
  const KeyCounts start = owner.reached;
  KeyCounts tried = start;
  while (true) {
    Owner ahead = owner;
    ahead.reached = tried;
    for (size_t chain = 0; chain < owner.keys->chains(); ++chain) {
      const u32 end = owner.reached[chain] + run;
      if (tried[chain] < end) ahead.reached[chain] = end + std::min((tried[chain] - start[chain]) / 2, kLongestStride);
    }
    if (ahead.reached == tried) return;
    AccountKeys::extend(owner.keys, ahead.reached, reader.scheduler());
    ahead.keys = owner.keys;

    const std::vector<Label> used = usedAmong(ahead.keyLabels(tried), reader);
    const auto isUsed = [&used](const Hash28& hash) {
      return std::ranges::binary_search(used, Label::payment({Credential::Kind::Key, hash}));
    };
    for (u8 chain = 0; chain < owner.keys->chains(); ++chain) {
      u32& reached = owner.reached[chain];
      for (u32& index = tried[chain]; index < std::min(ahead.reached[chain], reached + run); ++index) {
        if (std::ranges::any_of(owner.keys->hashesOf({chain, index}), isUsed)) reached = index + 1;
      }
    }
  }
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

Owner discoverAccount(const std::string& id, u64 gap, const ChainReader& reader, KeyCache* cache) {
  const std::optional<KeyCache::Entry> known = cache ? cache->find(id) : std::nullopt;
  Owner owner{.kind = Owner::Kind::Account, .id = id, .gap = gap};
  owner.keys = known ? known->owner.keys : std::make_shared<AccountKeys>(id, reader.genesis());
  owner.stake = owner.keys->stake();

  const std::optional<Reach> reach = reader.transactions().reachOf(owner);
  const std::optional<Slot> missingBefore = reach ? reach->missingBefore : std::nullopt;
  const u64 revision = reader.transactions().revision();
  owner.mayLackKeys = !reach || missingBefore;
  // Where its transactions are not kept, a key that is emptied looks unused again.
  if (known && reach && known->owner.gap == gap && known->revision == revision &&
      known->missingBefore == missingBefore && known->tip.isOn(reader.snapshot()))
    owner.reached = known->owner.reached;

  followChains(owner, static_cast<u32>(gap + (owner.mayLackKeys ? kSpareKeys : 0)), reader);
  if (cache) cache->keep({owner, Mark::tipOf(reader.snapshot()), revision, missingBefore});
  return owner;
}

}  // namespace perdix::wallet
