#include "index/utxo_cache.hpp"

namespace perdix::index {
namespace {

/// About what an output takes besides its own bytes: its record, its place, and their room to spare.
constexpr size_t kBytesPerRecord = 88;

u32 shortPrefixOf(ByteView key) { return static_cast<u32>(store::prefixOf(key) >> 32); }

}  // namespace

bool UtxoCachePart::seek(Places& place, ByteView key) const {
  const u32 prefix = shortPrefixOf(key);
  auto next = std::find_if(place, places_.end(), [prefix](const Place& other) { return other.prefix >= prefix; });
  auto order = std::strong_ordering::less;
  for (; next != places_.end() && next->prefix == prefix; ++next) {
    order = store::compareKeys(records_[next->record].key, key);
    if (order >= 0) break;
  }
  place = next;
  return order == 0;
}

void UtxoCachePart::findEach(std::span<const ByteView> keys, const store::Tables& tables,
                             const std::function<void(size_t, ByteView)>& visit) const {
  std::vector<ByteView> missing;
  std::vector<size_t> numbers;
  auto place = places_.begin();
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!seek(place, keys[i])) {
      missing.push_back(keys[i]);
      numbers.push_back(i);
    } else if (const Record& record = records_[place->record]; record.state != Spent) {
      visit(i, record.output);
    }
  }
  if (!missing.empty()) tables.findEach(kUtxo, missing, [&](size_t i, ByteView output) { visit(numbers[i], output); });
}

void UtxoCachePart::apply(std::span<const Change> changes) {
  if (changes.empty()) return;
  std::vector<Place> merged;
  merged.reserve(places_.size() + changes.size());
  auto place = places_.cbegin();
  for (const Change& change : changes) {
    const Places from = place;
    const bool known = seek(place, change.key);
    merged.insert(merged.end(), from, place);
    if (!known) {
      merged.push_back(add(change));
      continue;
    }
    const State state = records_[place->record].state;
    if (change.added) {
      // Only a transaction that spends nothing can come twice. It is refused later, when it is verified.
      if (state == Spent) set(place->record, Written);
    } else if (state == Made) {
      set(place++->record, Free);
    } else {
      set(place->record, Spent);
    }
  }
  merged.insert(merged.end(), place, places_.cend());
  places_ = std::move(merged);
}

UtxoCachePart::Place UtxoCachePart::add(const Change& change) {
  if (free_.empty()) {
    free_.push_back(static_cast<u32>(records_.size()));
    if (records_.size() == records_.capacity()) records_.reserve(records_.size() + records_.size() / 4 + 8);
    records_.emplace_back();
  }
  const u32 number = free_.back();
  free_.pop_back();
  records_[number] = {FixedBytes<kUtxo.keySize>::from(change.key), Free, generation_, copyOf(change.output)};
  set(number, change.added ? Made : Spent);
  return {shortPrefixOf(change.key), number};
}

void UtxoCachePart::set(u32 number, State state) {
  Record& record = records_[number];
  const size_t size = kBytesPerRecord + record.output.size();
  if (record.state != Free) bytes_[record.state] -= size;
  record.state = state;
  if (state != Free) {
    bytes_[state] += size;
    return;
  }
  record.output = Bytes();
  free_.push_back(number);
}

void UtxoCachePart::forEachUnwritten(const std::function<void(const Change&)>& visit) const {
  for (const Record& record : records_) {
    if (record.state == Made || record.state == Spent) visit({record.key, record.output, record.state == Made});
  }
}

void UtxoCachePart::markWritten(size_t keptBytes) {
  if (keptBytes == 0) {
    *this = {};
    return;
  }
  for (u32 i = 0; i < records_.size(); ++i) {
    if (records_[i].state == Made) set(i, Written);
    if (records_[i].state == Spent) set(i, Free);
  }
  while (bytes_[Written] > keptBytes) {
    for (u32 i = 0; i < records_.size() && bytes_[Written] > keptBytes; ++i) {
      if (records_[i].state == Written && records_[i].generation == oldestGeneration_) set(i, Free);
    }
    if (bytes_[Written] > keptBytes) ++oldestGeneration_;
  }
  std::erase_if(places_, [this](const Place& place) { return records_[place.record].state == Free; });
  ++generation_;
}

}  // namespace perdix::index
