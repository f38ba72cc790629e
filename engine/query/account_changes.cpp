#include "query/account_changes.hpp"

#include <random>

#include "chain/address_text.hpp"
#include "query/account_transaction.hpp"
#include "query/balance.hpp"
#include "query/changes_cursor.hpp"
#include "query/history.hpp"
#include "query/holdings.hpp"
#include "query/ledger_view.hpp"
#include "query/new_mentions.hpp"
#include "query/transaction_parts.hpp"
#include "query/used_keys.hpp"
#include "query/value.hpp"

namespace perdix::query {
namespace {

using index::Label;
using OwnOutputs = std::map<OutRef, StoredOutput>;

Json describeKey(KeyPath path) {
  Json key = Json::object();
  key.add("purpose", path.purpose());
  key.add("role", path.role());
  key.add("index", path.index);
  return key;
}

Json describeOwnOutput(const OutRef& ref, const Output& output, const Owner& owner) {
  const Address address = Address::parse(output.address);
  Json json = Json::object({{"tx", toHex(ref.tx)},
                            {"index", ref.index},
                            {"address", toText(address)},
                            {"lovelace", toText(output.lovelace)},
                            {"assets", Value::of(output).assetsJson()}});
  if (const auto path = owner.keyFor(address)) json.add("key", describeKey(*path));
  addAttachments(json, output);
  return json;
}

/// Their sum, which wraps around, stands for a set of outputs.
u64 printOf(const OutRef& ref) { return readBigEndian(ByteView(ref.tx).first(8)) + ref.index; }

bool isVoucher(const Owner& owner) {
  return owner.kind == Owner::Kind::Address && Address::parse(owner.address).byron &&
         ByronAddress::parse(owner.address).kind == ByronAddress::Kind::Redeem;
}

/// One answer in the making.
struct Delta {
  const Owner& owner;
  const ChainReader& reader;
  Json transactions = Json::array();
  std::vector<KeyPath> paid;
  OwnOutputs created;
  OwnOutputs spent;

  void notePayment(const Output& output) {
    if (const auto path = owner.keyFor(Address::parse(output.address))) paid.push_back(*path);
  }

  void walk(std::vector<Mention> mentions) {
    walkHistory(owner, reader, std::move(mentions),
                [this](Json entry, const StoredTx& stored, const OwnOutputs& known) {
                  transactions.push(accountTransaction(std::move(entry), owner, reader, stored, known));
                  for (const OutRef& input : stored.tx->spent()) {
                    const auto output = created.erase(input) != 0 ? known.end() : known.find(input);
                    if (output != known.end() && owner.owns(output->second.output.address)) spent.insert(*output);
                  }
                  forEachProduced(*stored.tx, [&](const OutRef& ref, const Output& output) {
                    if (!owner.owns(output.address)) return;
                    created.emplace(ref, known.at(ref));
                    notePayment(output);
                  });
                });
  }

  /// Whether the keys that have come within reach had anything before, which earlier answers then lack.
  bool revealsOlder(const ChangesCursor& since) const {
    const std::vector<Label> labels = owner.keyLabels(since.reached);
    bool older = std::ranges::any_of(spent, [&](const auto& entry) {
      const auto path = owner.keyFor(Address::parse(entry.second.output.address));
      return path && path->index >= since.reached[path->chain];
    });
    reader.forEachMention(labels, {.before = {since.tip.offset}, .limit = 1}, [&](auto&&...) { older = true; });
    scanHoldings(labels, reader.tables(), [&](Label, const store::Entry& entry) {
      older = older || !created.contains(index::outRefOf(index::utxoKeyOfHolding(entry)));
      return !older;
    });
    return older;
  }

  u64 printOfStaked(const OwnOutputs& outputs) const {
    u64 sum = 0;
    for (const auto& [ref, stored] : outputs) {
      if (Address::parse(stored.output.address).stake == owner.stake) sum += printOf(ref);
    }
    return sum;
  }

  void addTo(Json& answer) && {
    std::ranges::sort(paid);
    paid.erase(std::unique(paid.begin(), paid.end()), paid.end());
    Json keys = Json::array();
    for (const KeyPath path : paid) {
      Json key = describeKey(path);
      key.add("hash", toHex(owner.keys->hashesOf(path).front()));
      keys.push(std::move(key));
    }
    Json made = Json::array();
    for (const auto& [ref, stored] : created) made.push(describeOwnOutput(ref, stored.output, owner));
    Json gone = Json::array();
    for (const auto& [ref, stored] : spent) gone.push(format("{}#{}", toHex(ref.tx), ref.index));
    answer.add("transactions", std::move(transactions));
    answer.add("keys", std::move(keys));
    answer.add("created", std::move(made));
    answer.add("spent", std::move(gone));
  }
};

/// The outputs are those of the UTxO set, which has them whatever history is missing.
Delta everything(const Owner& owner, const ChainReader& reader, ChangesCursor& cursor) {
  Delta all{owner, reader};
  all.walk(mentionsOf(owner, reader, {}));
  for (const auto& [ref, stored] : all.spent) all.notePayment(stored.output);
  OwnOutputs unspent = std::exchange(all.created, {});
  const OwnOutputs spent = std::exchange(all.spent, {});
  forEachHolding(owner, reader.tables(), [&](const OutRef& ref, const Output& output) {
    all.created.emplace(ref, StoredOutput::of(output.raw));
    all.notePayment(output);
  });
  const bool fromStart = !reachOf(owner, reader).missingBefore;
  if (!fromStart) std::ranges::copy(spentKeysOf(owner, reader.tables()), std::back_inserter(all.paid));
  reader.tables().scanPrefix(index::kGenesis, {}, [&](const store::Entry& entry) {
    const Output output = decodeStoredOutput(entry.value);
    if (!owner.owns(output.address)) return;
    cursor.genesis += output.lovelace;
    all.notePayment(output);
    if (const OutRef ref = index::outRefOf(entry.key); fromStart && !spent.contains(ref))
      unspent.emplace(ref, StoredOutput::of(entry.value));
  });
  if (!isVoucher(owner)) return all;
  for (const auto& [ref, stored] : unspent) {
    if (!all.created.contains(ref)) cursor.reclaimed += stored.output.lovelace;
  }
  return all;
}

Json describeReclaimed(Lovelace lovelace, const ChainReader& reader) {
  if (lovelace == 0) return {};
  const Epoch epoch = EraStarts().of(reader).at(Era::Allegra);
  const Slot slot = reader.calendar().firstSlot(epoch);
  return Json::object(
      {{"lovelace", toText(lovelace)}, {"epoch", epoch}, {"slot", slot}, {"time", reader.timeOf(slot)}});
}

std::optional<Delta> deltaSince(const ChangesCursor& since, const Owner& owner, const ChainReader& reader) {
  Delta delta{owner, reader};
  delta.walk(mentionsSince({since.tip.offset}, owner, reader));
  return delta.revealsOlder(since) ? std::nullopt : std::optional(std::move(delta));
}

/// Reads the outputs under the stake key only if the index has others, beside the account's, than it had before.
void countUnknownAddresses(ChangesCursor& cursor, const ChangesCursor& since, const Delta& delta) {
  const auto& [owner, reader] = std::tie(delta.owner, delta.reader);
  cursor.staked = since.staked + delta.printOfStaked(delta.created) - delta.printOfStaked(delta.spent);
  u64 all = 0;
  reader.tables().scanPrefix(index::kHoldings, Label::stake(*owner.stake).prefix(), [&](const store::Entry& entry) {
    all += printOf(index::outRefOf(index::utxoKeyOfHolding(entry)));
  });
  cursor.others = all - cursor.staked;
  if (cursor.others == since.others) {
    cursor.unknownAddresses = since.unknownAddresses;
    return;
  }
  // A script's address, such as an order at an exchange, is none that a wider gap could find.
  forEachHolding({.kind = Owner::Kind::Stake, .stake = owner.stake}, reader.tables(), [&](auto&, const Output& output) {
    const Address address = Address::parse(output.address);
    if (!address.payment.isScript() && !owner.owns(address)) ++cursor.unknownAddresses;
  });
}

}  // namespace

AccountChanges::AccountChanges() {
  std::random_device source;
  opening_ = std::uniform_int_distribution<u64>()(source);
}

Json AccountChanges::changes(const Owner& owner, const ChainReader& reader, Orphans& orphans,
                             std::string_view since) const {
  ChangesCursor cursor = ChangesCursor::atTip(owner, reader, opening_);
  ChangesCursor earlier = ChangesCursor::read(since).value_or(ChangesCursor());
  auto delta = earlier.leadsTo(cursor, reader.storedChain()) ? deltaSince(earlier, owner, reader) : std::nullopt;
  const bool whole = !delta;
  if (whole) earlier = {};
  cursor.genesis = earlier.genesis;
  cursor.reclaimed = earlier.reclaimed;
  if (whole) delta.emplace(everything(owner, reader, cursor));
  if (owner.kind == Owner::Kind::Account) countUnknownAddresses(cursor, earlier, *delta);

  const std::optional<Slot> missingBefore = reachOf(owner, reader).missingBefore;
  Json answer =
      Json::object({{"id", owner.id},
                    {"kind", owner.kindName()},
                    {"cursor", cursor.text()},
                    {"whole", whole},
                    {"stake", owner.hasAccount() ? stakeStateOf(*owner.stake, reader) : Json()},
                    {"genesis", Json::object({{"lovelace", toText(cursor.genesis)}, {"time", reader.timeOf(Slot{0})}})},
                    {"reclaimed", describeReclaimed(cursor.reclaimed, reader)},
                    {"unknownAddresses", cursor.unknownAddresses},
                    {"rolledBack", orphans.of(owner, reader)},
                    {"missingBefore", missingBefore ? Json(*missingBefore) : Json()}});
  if (owner.mayLackKeys) answer.add("mayLackAddresses", true);
  std::move(*delta).addTo(answer);
  return answer;
}

}  // namespace perdix::query
