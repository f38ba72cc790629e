#include "query/history_steps.hpp"

#include <random>

#include "query/history.hpp"
#include "query/holdings.hpp"
#include "query/new_mentions.hpp"

namespace perdix::query {
namespace {

/// A fork that takes back the transactions of more answers than this starts the history again.
constexpr size_t kMostMarks = 24;
/// A large transaction makes a large answer, so it counts as one more for each so many bytes.
constexpr size_t kBytesPerTransaction = 512;
constexpr size_t kMostWalks = 256;
/// The parts of the memory budget that all kept walks may take, and the outputs of one.
constexpr u64 kBudgetPerWalks = 4;
constexpr u64 kBudgetPerOutputs = 8;
/// With the allocation of its inputs.
constexpr size_t kBytesPerMention = 40;

bool mentionedBefore(std::vector<index::Label> labels, const ChainPoint& end, const ChainReader& reader) {
  bool found = false;
  reader.forEachMention(std::move(labels), {.before = {end.offset}, .limit = 1}, [&](auto&&...) { found = true; });
  return found;
}

/// Whether the history up to `cursor.searched` is the same for the keys that the owner has now as for those that it
/// had.
bool keysAgree(const StepStart& start, const Owner& owner, const ChainReader& reader) {
  const HistoryCursor& cursor = start.cursor;
  if (mentionedBefore(owner.keyLabels(cursor.reached), cursor.searched, reader)) return false;
  if (std::ranges::equal(cursor.reached, owner.reached, std::less_equal())) return true;

  // A fork has made keys unused again. Only a whole history can tell that they had nothing before it.
  if (start.kind != StepStart::Kind::Rewound || reachOf(owner, reader).missingBefore) return false;
  Owner before = owner;
  before.reached = cursor.reached;
  AccountKeys::extend(before.keys, before.reached, reader.scheduler());
  const std::vector<index::Label> lost = before.keyLabels(owner.reached);
  bool holds = false;
  scanHoldings(lost, reader.tables(), [&holds](auto&&...) { return !(holds = true); });
  return !holds && !mentionedBefore(lost, cursor.searched, reader);
}

}  // namespace

HistorySteps::HistorySteps() {
  std::random_device source;
  opening_ = std::uniform_int_distribution<u64>()(source);
}

StepStart HistorySteps::start(HistoryCursor earlier, const StepRequest& request, const Owner& owner,
                              const ChainReader& reader, Orphans& orphans) const {
  // A rescan may add to a history that is in doubt, so its cursor lasts only until the store learns more.
  const std::string doubt = request.inDoubt ? format("{} {}", opening_, reader.transactions().revision()) : "";
  StepStart anew = StepStart::anew(scopeOf(owner, reader, request.snapshot, doubt), owner);
  if (earlier.scope != anew.cursor.scope) return anew;

  StepStart start{StepStart::Kind::Continues, std::move(earlier)};
  if (HistoryCursor& cursor = start.cursor; !cursor.searched.isOn(reader.storedChain())) {
    for (; !cursor.marks.empty() && !cursor.marks.back().point.isOn(reader.storedChain()); cursor.marks.pop_back())
      start.kind = StepStart::Kind::Rewound;
    const bool rewound = start.kind == StepStart::Kind::Rewound;
    if (rewound && cursor.marks.empty()) return anew;
    const ChainPoint last = cursor.marks.empty() ? ChainPoint() : cursor.marks.back().point;
    // Between the owner's last transaction and the fork there is none, so that stretch need not be searched again.
    cursor.searched = rewound ? last : std::max(last, orphans.forkBefore(cursor.searched.hash, reader));
  }
  return keysAgree(start, owner, reader) ? start : anew;
}

HistoryCursor HistorySteps::step(HistoryCursor cursor, const StepRequest& request, const Owner& owner,
                                 const ChainReader& reader, const RowVisitor& visit) {
  cursor.reached = owner.reached;
  Walk walk = take(cursor, request, owner, reader);
  u64 transactions = cursor.transactions();
  size_t weight = 0;
  std::optional<index::Ref> newest;
  const auto read = [&](size_t count) {
    walk.done += walk.rows.readSome(std::span(walk.mentions).subspan(walk.done, count), owner, reader,
                                    [&](Json entry, const StoredTx& stored, const auto& outputs) {
                                      ++transactions;
                                      weight += 1 + stored.tx->size / kBytesPerTransaction;
                                      newest = stored.ref;
                                      visit(std::move(entry), stored, outputs);
                                    });
  };
  const size_t limit = request.limit.value_or(SIZE_MAX);
  while (walk.done < walk.mentions.size() && weight < limit)
    read(std::min(walk.mentions.size() - walk.done, limit - weight));

  cursor.searched = walk.to;
  if (walk.done < walk.mentions.size()) {
    cursor.searched = ChainPoint::after(reader.recordAt(walk.mentions[walk.done - 1].ref));
    const auto next = std::ranges::lower_bound(walk.mentions, index::Ref{cursor.searched.offset}, {}, &Mention::ref);
    for (const auto end = static_cast<size_t>(next - walk.mentions.begin()); walk.done < end;) read(end - walk.done);
  }
  if (newest) cursor.marks.push_back({ChainPoint::after(reader.recordAt(*newest)), transactions});
  if (cursor.marks.size() > kMostMarks) cursor.marks.erase(cursor.marks.begin());
  walk.from = cursor.searched;
  if (!reachesTip(cursor, reader)) keep(std::move(walk), request);
  return cursor;
}

size_t HistorySteps::Walk::bytes() const { return rows.bytes() + mentions.size() * kBytesPerMention; }

HistorySteps::Walk HistorySteps::take(const HistoryCursor& cursor, const StepRequest& request, const Owner& owner,
                                      const ChainReader& reader) {
  Walk walk{.scope = cursor.scope, .rows = RowReader(static_cast<size_t>(request.memoryBudget / kBudgetPerOutputs))};
  std::unique_lock lock(mutex_);
  const auto kept = std::ranges::find_if(
      walks_, [&](const Walk& it) { return it.scope == cursor.scope && it.from == cursor.searched; });
  if (kept != walks_.end()) {
    walk = std::move(*kept);
    walks_.erase(kept);
  }
  lock.unlock();
  if (walk.done < walk.mentions.size() && walk.reached == owner.reached && walk.to.isOn(reader.storedChain()))
    return walk;

  walk.mentions = std::vector<Mention>();
  walk.mentions = mentionsSince({cursor.searched.offset}, owner, reader);
  std::ranges::reverse(walk.mentions);
  walk.done = 0;
  walk.reached = owner.reached;
  walk.to = ChainPoint::tipOf(reader.storedChain());
  return walk;
}

void HistorySteps::keep(Walk walk, const StepRequest& request) {
  const std::lock_guard lock(mutex_);
  walks_.push_front(std::move(walk));
  u64 bytes = 0;
  for (const Walk& it : walks_) bytes += it.bytes();
  const u64 most = request.memoryBudget / kBudgetPerWalks;
  for (; walks_.size() > 1 && (walks_.size() > kMostWalks || bytes > most); walks_.pop_back())
    bytes -= walks_.back().bytes();
}

}  // namespace perdix::query
