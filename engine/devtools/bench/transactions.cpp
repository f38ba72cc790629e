// Real transactions through both phases, as a sync at `full` checks them but for their signatures.
#include "devtools/bench/bench.hpp"
#include "devtools/bench/script_txs.hpp"
#include "rules/phase1/checks.hpp"

namespace perdix::api::bench {

Json timeTransactions(Call& call) {
  const ScriptTxFile file(call.params["name"].string(), call.input);
  u64 phase1 = 0, phase2 = 0, redeemers = 0, exact = 0, steps = 0;
  for (const ScriptTxFile::Entry& entry : file.entries()) {
    const rules::TxContext context = file.contextOf(entry);
    rules::TxScripts scripts;
    phase1 += nanosecondsOf([&] {
      scripts = rules::scriptsOf(context);
      const rules::phase1::Subject subject(context, scripts);
      for (rules::phase1::Check* check : rules::phase1::allChecks()) {
        // The file lacks the outputs that this check reads.
        if (check != rules::phase1::checkCollateral) check(subject);
      }
    });
    std::vector<rules::ScriptRun> runs;
    phase2 += nanosecondsOf([&] { runs = rules::runScripts(context, scripts); });
    rules::checkOutcome(entry.tx, runs);
    redeemers += runs.size();
    for (const rules::ScriptRun& run : runs) {
      exact += run.used == run.budget;
      steps += run.used.steps;
    }
  }
  return Json::object({{"nanoseconds", Json::object({{"phase1", phase1}, {"phase2", phase2}})},
                       {"transactions", file.entries().size()},
                       {"redeemers", redeemers},
                       {"exactBudgets", exact},
                       {"steps", toText(steps)}});
}

}  // namespace perdix::api::bench
