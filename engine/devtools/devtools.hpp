// The methods that no wallet needs: forging private networks, writing the node's snapshots, and the benchmarks. Only
// the second WASM module, perdix-devtools, has them.
#pragma once

#include "api/methods.hpp"
#include "forge/forger.hpp"

namespace perdix::api {

std::span<const Method> forgeMethods();
std::span<const Method> benchMethods();
std::span<const Method> nodeSnapshotMethods();

class Devtools final : public Extension {
 public:
  std::vector<std::span<const Method>> methods() const override {
    return {forgeMethods(), benchMethods(), nodeSnapshotMethods()};
  }

  /// For the driver's methods only.
  std::optional<forge::Forger> forger;
  std::map<std::string, forge::Forger> keptForgers;
};

inline Devtools& devtoolsOf(const Call& call) { return static_cast<Devtools&>(*call.context.extension); }

}  // namespace perdix::api
