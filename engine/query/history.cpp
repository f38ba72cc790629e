#include "query/history.hpp"

#include "query/account_transaction.hpp"
#include "query/effect.hpp"

namespace perdix::query {
namespace {

using index::Label;
using index::Ref;

constexpr size_t kMentionsPerStride = 1024;

/// What mentions both labels, newest first. Each list leaps to where the other stands, so a busy label costs no more
/// than a rare one.
std::vector<Mention> mentionsOfBoth(std::array<Label, 2> labels, const ChainReader& reader, MentionRange range) {
  Ref before = range.before;
  std::vector<Mention> found;
  std::array<std::vector<Mention>, 2> lists;
  std::array<size_t, 2> at{};
  while (found.size() < range.limit) {
    for (size_t side = 0; side < 2; ++side) {
      while (at[side] < lists[side].size() && lists[side][at[side]].ref >= before) ++at[side];
      if (at[side] == lists[side].size()) {
        lists[side].clear();
        reader.transactions().forEachMention({&labels[side], 1}, {range.from, before, kMentionsPerStride},
                                             [&](Label, Mention it) { lists[side].push_back(std::move(it)); });
        at[side] = 0;
        if (lists[side].empty()) return found;
      }
      before.offset = lists[side][at[side]].ref.offset + 1;
    }
    Mention& first = lists[0][at[0]];
    if (first.ref != lists[1][at[1]].ref) continue;
    first.inputs.intersect(lists[1][at[1]].inputs);
    before = first.ref;
    found.push_back(first);
  }
  return found;
}

}  // namespace

Reach reachOf(const Owner& owner, const ChainReader& reader) {
  if (const auto reach = reader.transactions().reachOf(owner)) return *reach;
  throw Error(Fault::Input,
              format("A store in wallet mode keeps the history only of the IDs that it watches: add this one{}.",
                     owner.kind == Owner::Kind::Account ? format(", with an address gap of {}", owner.gap) : ""));
}

std::vector<Mention> mentionsOfAny(std::vector<Label> labels, const ChainReader& reader, const MentionRange& range) {
  std::map<Ref, index::InputSet, std::greater<>> merged;
  reader.forEachMention(std::move(labels), range,
                        [&merged](Label, const Mention& mention) { merged[mention.ref].unite(mention.inputs); });
  std::vector<Mention> found;
  for (auto at = merged.begin(); at != merged.end() && found.size() < range.limit; ++at)
    found.push_back({at->first, std::move(at->second)});
  return found;
}

std::vector<Mention> mentionsOf(const Owner& owner, const ChainReader& reader, MentionRange range) {
  range.from = std::max(range.from, reachOf(owner, reader).from);
  std::vector<Label> labels = owner.historyLabels();
  return owner.kind == Owner::Kind::Address && labels.size() == 2
             ? mentionsOfBoth({labels[0], labels[1]}, reader, range)
             : mentionsOfAny(std::move(labels), reader, range);
}

void walkHistory(const Owner& owner, const ChainReader& reader, const RowVisitor& visit) {
  std::vector<Mention> mentions = mentionsOf(owner, reader, {});
  std::ranges::reverse(mentions);
  RowReader rows;
  for (std::span<const Mention> rest = mentions; !rest.empty();)
    rest = rest.subspan(rows.readSome(rest, owner, reader, visit));
}

Json wholeHistory(const Owner& owner, const ChainReader& reader) {
  Json entries = Json::array();
  walkHistory(owner, reader, [&entries](Json entry, const auto&...) { entries.push(std::move(entry)); });
  return entries;
}

Json historyPage(const Owner& owner, const ChainReader& reader, std::optional<Ref> before, size_t limit, bool explain) {
  Json entries = Json::array();
  const auto add = [&](Json entry, const StoredTx& stored, const std::map<OutRef, StoredOutput>& outputs) {
    entries.push(explain ? accountTransaction(std::move(entry), owner, reader, stored, outputs) : std::move(entry));
  };
  RowReader rows;
  const auto page = [&](Json next) { return Json::object({{"transactions", entries}, {"next", std::move(next)}}); };
  Ref last = before.value_or(Ref{Ref::kLimit});
  while (true) {
    // The one more tells whether there is a next page.
    const std::vector<Mention> mentions = mentionsOf(owner, reader, {.before = last, .limit = limit + 1});
    for (std::span<const Mention> rest = mentions; !rest.empty();) {
      const size_t room = std::min(limit - entries.items().size(), rest.size());
      if (room == 0) return page(toText(last.offset));
      const size_t count = rows.readSome(rest.first(room), owner, reader, add);
      last = rest[count - 1].ref;
      rest = rest.subspan(count);
    }
    if (mentions.size() <= limit) return page(Json());
  }
}

std::optional<Json> historyEntry(const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                                 const std::map<OutRef, StoredOutput>& outputs) {
  const Tx& tx = *stored.tx;
  const Effect effect = Effect::of(tx, owner, ownAmong(outputs, owner));
  if (!effect.movesOutputs && !owner.isNamedBy(tx)) return std::nullopt;
  const Slot slot = stored.header().slot;
  Json entry = Json::object({{"id", toHex(tx.id)}, {"slot", slot}, {"time", reader.timeOf(slot)}});
  effect.addTo(entry);
  entry.add("valid", tx.valid);
  return entry;
}

}  // namespace perdix::query
