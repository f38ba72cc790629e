// Real transactions with the outputs that they name. A budget that is met to the last unit is strong evidence: the
// wallet that measured it ran the script on Haskell's context, and a different context rarely costs the same.
#include "devtools/bench/script_txs.hpp"
#include "rules/rules.hpp"
#include "support/archive.hpp"
#include "support/test.hpp"

namespace perdix::vectors {
namespace {

using namespace chain;

struct ScriptCounts {
  size_t transactions = 0;
  size_t redeemers = 0;
  size_t exact = 0;
};

void runRealTx(const rules::TxContext& context, ScriptCounts& counts) {
  const Tx& tx = context.tx;
  CAPTURE(tx.id);
  REQUIRE(context.resolved.inputs.size() == tx.inputs.size());
  REQUIRE(context.resolved.references.size() == tx.referenceInputs.size());

  const std::vector<rules::ScriptRun> runs = rules::runScripts(context, rules::scriptsOf(context));
  CHECK(runs.size() == tx.witnesses.redeemers.size());
  ++counts.transactions;
  for (const rules::ScriptRun& run : runs) {
    CAPTURE(run.use.hash);
    CHECK(run.failure.value_or("") == "");
    CHECK(run.used.steps <= run.budget.steps);
    CHECK(run.used.memory <= run.budget.memory);
    ++counts.redeemers;
    counts.exact += run.used == run.budget;
  }
}

TEST_CASE("real scripts succeed within their budgets, and most use them exactly") {
  NEEDS_SHARED_DATA();
  ScriptCounts counts;
  const auto runFile = [&counts](const std::string& path, ByteView content) {
    CAPTURE(path);
    const api::bench::ScriptTxFile file(path.substr(path.rfind('/') + 1), content);
    for (const auto& entry : file.entries()) runRealTx(file.contextOf(entry), counts);
  };
  test::readArchive(test::sharedPath("conformance/script-txs.tar.zst"), runFile);
  CHECK(counts.transactions == 1698);
  CHECK(counts.redeemers == 2849);
  CHECK(counts.exact == 2184);
}

}  // namespace
}  // namespace perdix::vectors
