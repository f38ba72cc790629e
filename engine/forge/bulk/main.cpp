// The program behind tools/bench/command/bulk.ts. It takes one JSON request as its argument, and prints one JSON
// answer.
#include <cstdio>

#include "base/error.hpp"
#include "base/zstd.hpp"
#include "forge/bulk/chains.hpp"
#include "forge/bulk/files.hpp"
#include "forge/bulk/shape.hpp"

namespace perdix::forge::bulk {
namespace {

constexpr size_t kMostRunBytes = 1 << 30;

/// Each run is a list of zstd files.
Json measureRuns(const Json& runs) {
  Shape shape;
  for (const Json& run : runs.items()) {
    Bytes stream;
    for (const Json& path : run.items()) append(stream, zstd::decompress(readFile(path.string()), kMostRunBytes));
    shape.addRun(stream);
  }
  return shape.totals();
}

Json answer(const Json& request) {
  const std::string& kind = request["kind"].string();
  if (kind == "shape") return measureRuns(request["runs"]);
  constexpr std::string_view kKinds[] = {"state", "traffic", "lifelike", "wallet", "busy-wallet", "head-start"};
  if (std::ranges::count(kKinds, kind) == 0) throw Error(Fault::Input, format("There is no kind \"{}\".", kind));
  const auto number = [&request](std::string_view key) { return request[key].unsignedInteger(); };
  Sizes sizes{number("securityParam"), number("pools"), number("dreps")};
  if (kind == "lifelike") {
    for (const Json& cost : request["costModel"].items()) sizes.costModel.push_back(cost.integer());
  }
  World world(request["seed"].string(), sizes, request["folder"].string());
  if (kind == "traffic") return forgeTraffic(world, Traffic::Plain, number("rawSize"));
  if (kind == "lifelike") return forgeTraffic(world, Traffic::Lifelike, number("rawSize"));
  if (kind == "state") return forgeState(world, number("outputs"), number("accounts"), number("tail"));
  const TreeKey account(Hash32::fromHex(request["secret"].string()), Hash32::fromHex(request["chainCode"].string()));
  if (kind == "wallet") return forgeWallet(world, account, number("rounds"), number("tail"));
  if (kind == "busy-wallet")
    return forgeBusyWallet(world, account, number("transactions"), static_cast<u32>(number("addresses")),
                           number("tail"));
  return forgeHeadStart(world, account, number("outputs"), number("accounts"), number("tail"));
}

}  // namespace
}  // namespace perdix::forge::bulk

int main(int count, char** arguments) {
  try {
    if (count != 2)
      throw perdix::Error(perdix::Fault::Input, "Give one JSON request: see tools/bench/command/bulk.ts.");
    std::puts(perdix::forge::bulk::answer(perdix::Json::parse(arguments[1])).dump().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
