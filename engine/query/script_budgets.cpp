#include "query/script_budgets.hpp"

#include "chain/decoder.hpp"
#include "chainstate/working_state.hpp"
#include "ledger/excerpt.hpp"
#include "ledger/persistence.hpp"
#include "query/transaction_parts.hpp"
#include "query/unconfirmed.hpp"
#include "rules/trial.hpp"

namespace perdix::query {
namespace {

/// The reader of stored outputs trusts its bytes, so a caller's must pass the strict one first.
void checkOutput(const OutRef& ref, ByteView bytes, Era era) {
  try {
    chain::Decoder in(bytes, era);
    if (chain::readOutput(in).raw.size() != bytes.size()) throw FormatError("more bytes follow it");
  } catch (const FormatError& error) {
    throw Error(Fault::Input, format("The output given for {} cannot be read: {}.", ref, error.what()));
  }
}

}  // namespace

Json evaluateTransaction(BudgetRequest request, const BlockReader& reader, Scheduler& scheduler) {
  const store::Tables& tables = reader.tables();
  const chainstate::StoredRecords records(tables, scheduler);
  ledger::State state = ledger::restoreSmallParts(records);
  Tx draft = decodeUnconfirmed(request.cbor, state.era);

  std::map<OutRef, Bytes>& extra = request.outputs;
  for (const auto& [ref, bytes] : extra) checkOutput(ref, bytes, state.era);
  for (const Bytes& bytes : request.after) {
    const Tx earlier = decodeUnconfirmed(bytes, state.era);
    auto index = static_cast<u16>(earlier.firstProducedIndex());
    for (const Output& output : earlier.produced()) {
      extra[{earlier.id, index++}].assign(output.raw.begin(), output.raw.end());
    }
  }
  const auto unspent = [&](const OutRef& ref) -> std::optional<Bytes> {
    if (std::optional<Bytes> stored = tables.find(index::kUtxo, index::keyOf(ref))) return stored;
    const auto given = extra.find(ref);
    return given != extra.end() ? std::optional(given->second) : std::nullopt;
  };

  const std::optional<consensus::Tip>& tip = reader.summary().position.tip;
  rules::Trial trial(std::move(state), reader.genesis(), unspent, nextSlot(request.now, reader),
                     tip ? std::optional(tip->slot) : std::nullopt);
  try {
    const Json runs = describeScriptRuns(trial.measure(std::move(draft)));
    Json budgets = Json::array();
    for (const Json& run : runs.items()) {
      Json budget = Json::object({});
      for (const char* field : {"purpose", "index", "hash", "language", "budget"}) budget.add(field, run[field]);
      budgets.push(std::move(budget));
    }
    return budgets;
  } catch (const RuleViolation& violation) {
    throw Error(Fault::Input, format("The scripts have no budgets: {} ({}).", violation.what(), violation.rule()));
  }
}

}  // namespace perdix::query
