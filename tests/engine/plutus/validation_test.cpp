// The programs of Plutus's `validation` benchmark: real contracts, already applied to their arguments.
#include "base/json.hpp"
#include "plutus/compiler.hpp"
#include "plutus/flat.hpp"
#include "plutus/machine.hpp"
#include "support/test.hpp"

namespace perdix::plutus {
namespace {

TEST_CASE("every program of the validation benchmark succeeds under mainnet's cost model") {
  NEEDS_SHARED_DATA();
  const auto files = test::sharedArchive("conformance/plutus-validation.tar.zst");
  const Json models = Json::parse(asText(files.at("plutus-validation/cost-models-mainnet-645.json")));
  std::vector<i64> parameters;
  for (const Json& cost : models["PlutusV3"].items()) parameters.push_back(cost.integer());
  // The programs name no language. V3 at protocol 11 has every builtin and version that they use.
  const CostModel costs(Language::V3, 11, parameters);
  constexpr Budget kTransactionLimit{10'000'000'000, 14'000'000};

  size_t count = 0;
  for (const auto& [path, flat] : files) {
    if (!path.ends_with(".flat")) continue;
    CAPTURE(path);
    Arena arena;
    Meter meter(kTransactionLimit);
    const auto program = decodeFlat(flat);
    CHECK_NOTHROW(evaluate(*compile(*program, costs.steps()), {}, costs, meter, arena));
    ++count;
  }
  CHECK(count == 89);
}

}  // namespace
}  // namespace perdix::plutus
