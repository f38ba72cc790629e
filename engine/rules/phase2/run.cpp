// Phase 2: collects each Plutus script's arguments, runs them all, and compares the outcome with the validity flag.
#include "plutus/script.hpp"
#include "rules/phase2/budgets.hpp"
#include "rules/phase2/script_context.hpp"
#include "rules/rules.hpp"

namespace perdix::rules {
namespace {

std::string describe(const ScriptUse& use) {
  constexpr const char* kSubjects[] = {"input", "minting policy", "certificate", "withdrawal", "voter", "proposal"};
  return format("script {}, for {} {},", use.hash, kSubjects[static_cast<size_t>(use.purpose)], use.index);
}

const Redeemer& redeemerFor(const Tx& tx, const ScriptUse& use) {
  const std::vector<Redeemer>& redeemers = tx.witnesses.redeemers;
  const auto key = [](const auto& it) { return std::pair(it.purpose, it.index); };
  const auto found =
      std::partition_point(redeemers.begin(), redeemers.end(), [&](const Redeemer& it) { return key(it) < key(use); });
  if (found == redeemers.end() || key(*found) != key(use)) {
    refuse("CollectErrors", "{} has no redeemer (NoRedeemer)", describe(use));
  }
  return *found;
}

/// What all of a transaction's scripts of one language share.
struct LanguageSetup {
  LanguageSetup(const TxContext& context, const TxScripts& scripts, plutus::Language language, ContextMemory& memory)
      : costs(plutus::CostModel::shared(language, context.protocol(), costParameters(context.params(), language))),
        contexts(context, scripts, language, memory) {}

  static std::span<const i64> costParameters(const ProtocolParams& params, plutus::Language language) {
    const auto found = params.costModels.find(static_cast<u8>(language));
    if (found == params.costModels.end()) {
      refuse("CollectErrors", "Plutus V{} has no cost model (NoCostModel)", static_cast<int>(language) + 1);
    }
    return found->second;
  }

  std::shared_ptr<const plutus::CostModel> costs;
  ScriptContexts contexts;
};

struct CollectedScript {
  ScriptUse use;
  const Script& script;
  ExUnits budget;
  const plutus::CostModel& costs;
  std::vector<plutus::Value> arguments;
};

ScriptRun run(const CollectedScript& collected, const plutus::PreparedScript& prepared) {
  const plutus::Budget limit{plutus::saturate(collected.budget.steps), plutus::saturate(collected.budget.memory)};
  plutus::Outcome outcome = prepared.run(collected.arguments, limit);
  // A cost model can hold negative numbers.
  const auto atLeastZero = [](i64 amount) { return static_cast<u64>(std::max<i64>(amount, 0)); };
  ScriptRun result{collected.use,
                   collected.script.language,
                   collected.budget,
                   {atLeastZero(outcome.spent.memory), atLeastZero(outcome.spent.cpu)}};
  if (!outcome.succeeded()) result.failure = std::move(outcome.failure);
  return result;
}

/// Collects the arguments of all scripts, and then gives each script to `runOne`.
std::vector<ScriptRun> collectAndRun(const TxContext& context, const TxScripts& scripts, auto runOne) {
  ContextMemory memory;
  std::map<plutus::Language, LanguageSetup> setups;
  std::vector<CollectedScript> collected;
  for (const ScriptUse& use : scripts.needed) {
    const Script* const script = scripts.plutus(use.hash);
    if (!script) continue;
    const Redeemer& redeemer = redeemerFor(context.tx, use);
    const plutus::Language language = plutusLanguage(script->language);
    const LanguageSetup& setup = setups.try_emplace(language, context, scripts, language, memory).first->second;
    collected.push_back({use, *script, redeemer.budget, *setup.costs, setup.contexts.arguments(redeemer)});
  }

  std::vector<ScriptRun> runs;
  runs.reserve(collected.size());
  std::optional<plutus::PreparedScript> prepared;
  for (CollectedScript& script : collected) {
    // One script often guards several inputs in a row.
    if (runs.empty() || runs.back().use.hash != script.use.hash) prepared.emplace(script.script.bytes, script.costs);
    runs.push_back(runOne(script, *prepared));
  }
  return runs;
}

}  // namespace

std::vector<ScriptRun> runScripts(const TxContext& context, const TxScripts& scripts) {
  return collectAndRun(context, scripts, run);
}

std::vector<ScriptRun> measureScripts(const TxContext& context, const TxScripts& scripts) {
  for (const ScriptUse& use : scripts.needed) {
    if (!scripts.provided.contains(use.hash)) refuse("MissingScriptWitnessesUTXOW", "{} is missing", describe(use));
  }
  for (const Redeemer& redeemer : context.tx.witnesses.redeemers) {
    const auto isItsScript = [&](const ScriptUse& use) {
      return use.purpose == redeemer.purpose && use.index == redeemer.index && scripts.plutus(use.hash);
    };
    if (std::ranges::none_of(scripts.needed, isItsScript)) {
      refuse("ExtraRedeemers", "a redeemer with index {} is for no Plutus script", redeemer.index);
    }
  }
  ExUnits left = context.params().maxTxExUnits;
  return collectAndRun(context, scripts, [&left](CollectedScript& script, const plutus::PreparedScript& prepared) {
    // Before V3, a script that is not given its datum would end early and seem to pass.
    if (script.use.purpose == Purpose::Spend && script.script.language < ScriptLanguage::PlutusV3 &&
        script.arguments.size() < 3) {
      refuse("MissingRequiredDatums", "{} has no datum", describe(script.use));
    }
    script.budget = left;
    ScriptRun result = run(script, prepared);
    if (result.failure) refuse("ValidationTagMismatch", "{} failed: {}", describe(script.use), *result.failure);
    left.memory -= std::min(left.memory, result.used.memory);
    left.steps -= std::min(left.steps, result.used.steps);
    result.budget = result.used;
    return result;
  });
}

void checkOutcome(const Tx& tx, std::span<const ScriptRun> runs) {
  const auto failed =
      std::find_if(runs.begin(), runs.end(), [](const ScriptRun& it) { return it.failure.has_value(); });
  if (tx.valid && failed != runs.end()) {
    refuse("ValidationTagMismatch", "it is marked as valid, but {} failed: {} (FailedUnexpectedly)",
           describe(failed->use), *failed->failure);
  }
  if (!tx.valid && failed == runs.end()) {
    refuse("ValidationTagMismatch",
           "it is marked as failed, but none of its {} Plutus scripts fails (PassedUnexpectedly)", runs.size());
  }
}

size_t checkPhase2(const TxContext& context, const TxScripts& scripts) {
  const std::vector<ScriptRun> runs = runScripts(context, scripts);
  checkOutcome(context.tx, runs);
  return runs.size();
}

}  // namespace perdix::rules
