#include "query/account_changes.hpp"

#include "chain/address_text.hpp"
#include "query/account_transaction.hpp"
#include "query/balance.hpp"
#include "query/history.hpp"
#include "query/holdings.hpp"
#include "query/ledger_view.hpp"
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

/// What the fork to Allegra took from a voucher's address: the outputs that no transaction spent, and that are gone.
Lovelace reclaimedFrom(const Owner& owner, const ChainReader& reader, std::map<OutRef, Lovelace> unspent) {
  walkHistory(owner, reader, [&](const Json&, const StoredTx& stored, const OwnOutputs&) {
    for (const OutRef& input : stored.tx->spent()) unspent.erase(input);
    forEachProduced(*stored.tx, [&](const OutRef& ref, const Output& output) {
      if (owner.owns(output.address)) unspent.emplace(ref, output.lovelace);
    });
  });
  Lovelace reclaimed;
  for (const auto& [ref, lovelace] : unspent) {
    if (!reader.tables().find(index::kUtxo, index::keyOf(ref))) reclaimed += lovelace;
  }
  return reclaimed;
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

  /// Notes the outputs that it makes and spends only if `tracksOutputs`.
  void add(Json entry, const StoredTx& stored, const OwnOutputs& known, bool tracksOutputs) {
    transactions.push(accountTransaction(std::move(entry), owner, reader, stored, known));
    for (const OutRef& input : stored.tx->spent()) {
      const auto output = created.erase(input) != 0 ? known.end() : known.find(input);
      if (output == known.end() || !owner.owns(output->second.output.address)) continue;
      if (tracksOutputs) {
        spent.insert(*output);
      } else {
        notePayment(output->second.output);
      }
    }
    forEachProduced(*stored.tx, [&](const OutRef& ref, const Output& output) {
      if (!owner.owns(output.address)) return;
      if (tracksOutputs) created.emplace(ref, known.at(ref));
      notePayment(output);
    });
  }

  /// Whether the keys beyond `before` had outputs that no transaction of the history made. It must reach the tip.
  bool revealsOlderOutputs(const KeyCounts& before) const {
    bool older = std::ranges::any_of(spent, [&](const auto& entry) {
      const auto path = owner.keyFor(Address::parse(entry.second.output.address));
      return path && path->index >= before[path->chain];
    });
    scanHoldings(owner.keyLabels(before), reader.tables(), [&](Label, const store::Entry& entry) {
      older = older || !created.contains(index::outRefOf(index::utxoKeyOfHolding(entry)));
      return !older;
    });
    return older;
  }

  /// Drops the outputs that the listing has yet to reach, since it will show them as they are by then.
  void keepListed(const OutputsCursor& cursor) {
    if (cursor.complete) return;
    const auto isAhead = [&](const auto& it) {
      return !isListedBefore(cursor.next, it.first, it.second.output, owner);
    };
    for (const auto& [ref, stored] : spent) notePayment(stored.output);
    std::erase_if(created, isAhead);
    std::erase_if(spent, isAhead);
  }

  /// The next outputs of the UTxO set, which has them whatever history is missing.
  void listOutputs(OutputsCursor& cursor, size_t limit) {
    if (cursor.next.empty()) addBeginnings(cursor);
    cursor.next = forSomeHoldings(owner, reader.tables(), cursor.next, limit, [&](auto& ref, const Output& output) {
      created.emplace(ref, StoredOutput::of(output.raw));
      notePayment(output);
    });
    cursor.complete = cursor.next.empty();
  }

  /// What no transaction of the history tells: the funds from genesis, and the keys that missing history emptied.
  void addBeginnings(OutputsCursor& cursor) {
    const bool fromStart = !reachOf(owner, reader).missingBefore;
    if (!fromStart) std::ranges::copy(spentKeysOf(owner, reader.tables()), std::back_inserter(paid));
    std::map<OutRef, Lovelace> funds;
    reader.tables().scanPrefix(index::kGenesis, {}, [&](const store::Entry& entry) {
      const Output output = decodeStoredOutput(entry.value);
      if (!owner.owns(output.address)) return;
      cursor.genesis += output.lovelace;
      notePayment(output);
      if (fromStart) funds.emplace(index::outRefOf(entry.key), output.lovelace);
    });
    if (isVoucher(owner)) cursor.reclaimed = reclaimedFrom(owner, reader, std::move(funds));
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

Json describeReclaimed(Lovelace lovelace, const ChainReader& reader) {
  if (lovelace == 0) return {};
  const Epoch epoch = EraStarts().of(reader).at(Era::Allegra);
  const Slot slot = reader.calendar().firstSlot(epoch);
  return Json::object(
      {{"lovelace", toText(lovelace)}, {"epoch", epoch}, {"slot", slot}, {"time", reader.timeOf(slot)}});
}

/// Reads the outputs under the stake key only if the index has others, beside the account's, than it had before.
void countUnknownAddresses(OutputsCursor& cursor, const Owner& owner, const ChainReader& reader) {
  u64 all = 0;
  reader.tables().scanPrefix(index::kHoldings, Label::stake(*owner.stake).prefix(), [&](const store::Entry& entry) {
    all += printOf(index::outRefOf(index::utxoKeyOfHolding(entry)));
  });
  if (std::exchange(cursor.others, all - cursor.staked) == all - cursor.staked) return;
  cursor.unknownAddresses = 0;
  // A script's address, such as an order at an exchange, is none that a wider gap could find.
  forEachHolding({.kind = Owner::Kind::Stake, .stake = owner.stake}, reader.tables(), [&](auto&, const Output& output) {
    const Address address = Address::parse(output.address);
    if (!address.payment.isScript() && !owner.owns(address)) ++cursor.unknownAddresses;
  });
}

Json describePresent(const Owner& owner, const ChainReader& reader, const OutputsCursor& cursor, Orphans& orphans) {
  const std::optional<Slot> missingBefore = reachOf(owner, reader).missingBefore;
  Json present =
      Json::object({{"id", owner.id},
                    {"kind", owner.kindName()},
                    {"stake", owner.hasAccount() ? stakeStateOf(*owner.stake, reader) : Json()},
                    {"genesis", Json::object({{"lovelace", toText(cursor.genesis)}, {"time", reader.timeOf(Slot{0})}})},
                    {"reclaimed", describeReclaimed(cursor.reclaimed, reader)},
                    {"unknownAddresses", cursor.unknownAddresses},
                    {"rolledBack", orphans.of(owner, reader)},
                    {"missingBefore", missingBefore ? Json(*missingBefore) : Json()}});
  if (owner.mayLackKeys) present.add("mayLackAddresses", true);
  return present;
}

}  // namespace

Json accountChanges(const StepRequest& request, const Owner& owner, const ChainReader& reader, HistorySteps& steps,
                    Orphans& orphans) {
  ChangesCursor cursor = ChangesCursor::read(request.since);
  OutputsCursor& outputs = cursor.outputs;
  StepStart start = steps.start(cursor.history, request, owner, reader, orphans);
  // Only a reader that takes steps is asked to undo anything.
  if (!request.limit && (start.kind == StepStart::Kind::Rewound || !outputs.complete))
    start = StepStart::anew(start.cursor.scope, owner);
  if (start.kind != StepStart::Kind::Continues) outputs = {};
  const bool hadOutputs = outputs.complete || !outputs.next.empty();

  Delta delta{owner, reader};
  cursor.history = steps.step(start.cursor, request, owner, reader,
                              [&](Json entry, const StoredTx& stored, const OwnOutputs& known) {
                                delta.add(std::move(entry), stored, known, hadOutputs);
                              });
  const bool atTip = reachesTip(cursor.history, reader);
  const KeyCounts& before = start.cursor.reached;
  const bool relists = !hadOutputs || (owner.reached != before && (!atTip || delta.revealsOlderOutputs(before)));
  if (relists && hadOutputs && !request.limit) {
    StepRequest whole = request;
    whole.since = {};
    return accountChanges(whole, owner, reader, steps, orphans);
  }
  if (relists) outputs = {};
  delta.keepListed(outputs);
  if (atTip && !outputs.complete) delta.listOutputs(outputs, request.limit.value_or(SIZE_MAX));
  if (owner.kind == Owner::Kind::Account) {
    outputs.staked += delta.printOfStaked(delta.created) - delta.printOfStaked(delta.spent);
    if (atTip && outputs.complete) countUnknownAddresses(outputs, owner, reader);
  }

  Json answer = describePresent(owner, reader, outputs, orphans);
  answer.add("cursor", cursor.text());
  answer.add("whole", start.kind == StepStart::Kind::Anew);
  if (request.limit) {
    answer.add("step", Json::object({{"kept", start.cursor.transactions()},
                                     {"relists", relists},
                                     {"more", !atTip || !outputs.complete}}));
  }
  std::move(delta).addTo(answer);
  return answer;
}

}  // namespace perdix::query
