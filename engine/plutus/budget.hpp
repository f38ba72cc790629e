// Execution units, and the meter that stops a script when they run out.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>

#include "base/bytes.hpp"

namespace perdix::plutus {

/// The script fails. Evaluation catches this and reports it as an outcome.
class ScriptFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void fail(const char* reason) { throw ScriptFailure(reason); }

constexpr i64 kMaxCost = std::numeric_limits<i64>::max();
constexpr i64 kMinCost = std::numeric_limits<i64>::min();

inline i64 saturate(i128 number) { return static_cast<i64>(std::clamp<i128>(number, kMinCost, kMaxCost)); }

inline i64 saturatingAdd(i64 a, i64 b) {
  i64 sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return a < 0 ? kMinCost : kMaxCost;
  return sum;
}

/// WASM has no wide multiplication, so products test for this case before they resort to 128 bits.
inline bool fitsHalfWord(i64 number) { return number == static_cast<std::int32_t>(number); }

inline i64 saturatingMultiply(i64 a, i64 b) {
  return fitsHalfWord(a) && fitsHalfWord(b) ? a * b : saturate(i128{a} * b);
}

struct Budget {
  i64 cpu = 0;
  i64 memory = 0;

  bool operator==(const Budget&) const = default;
};

class Meter {
 public:
  /// Without a limit, it only counts.
  explicit Meter(std::optional<Budget> limit)
      : cpuLimit_(limit ? limit->cpu : kUnlimited),
        memoryLimit_(limit ? limit->memory : kUnlimited),
        cpuLeft_(cpuLimit_),
        memoryLeft_(memoryLimit_) {}

  void spend(i64 cpu, i64 memory) {
    cpuLeft_ -= cpu;
    memoryLeft_ -= memory;
    if ((cpuLeft_ | memoryLeft_) < 0) fail("it ran out of budget");
  }

  Budget spent() const { return {saturate(cpuLimit_ - cpuLeft_), saturate(memoryLimit_ - memoryLeft_)}; }

 private:
  static constexpr i128 kUnlimited = i128{1} << 120;

  i128 cpuLimit_;
  i128 memoryLimit_;
  i128 cpuLeft_;
  i128 memoryLeft_;
};

}  // namespace perdix::plutus
