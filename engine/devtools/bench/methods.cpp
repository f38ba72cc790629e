#include "devtools/bench/bench.hpp"

namespace perdix::api {
namespace {

Json timeSpent(Call& call) {
  constexpr const char* names[] = {"query", "sequential", "accounts",     "join",   "index",
                                   "store", "parse",      "transactions", "headers"};
  static_assert(std::size(names) == kKindsOfWork);
  const auto spent = call.context.scheduler.timeSpent();
  Json stages = Json::object();
  for (size_t work = 0; work < kKindsOfWork; ++work) stages.add(names[work], spent[work]);
  stages.add("driver", call.context.driver->timeSpent()[static_cast<size_t>(Work::Sequential)]);
  return stages;
}

using enum Method::Lane;
constexpr Method kBenchMethods[] = {
    // On the driver's lane, so that the calls before it have been counted.
    {"benchTimeSpent", Driver, timeSpent},
    {"benchIndexing", Driver, bench::timeIndexing},
    {"benchBlocks", Pool, bench::timeBlocks},
    {"benchPrimitive", Pool, bench::timePrimitive},
    {"benchCollectScripts", Pool, bench::collectScripts},
    {"benchScripts", Pool, bench::timeScripts},
    {"benchTransactions", Pool, bench::timeTransactions},
};

}  // namespace

std::span<const Method> benchMethods() { return kBenchMethods; }

}  // namespace perdix::api
