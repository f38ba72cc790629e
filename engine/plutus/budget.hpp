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
  friend Budget operator+(Budget a, Budget b) {
    return {saturatingAdd(a.cpu, b.cpu), saturatingAdd(a.memory, b.memory)};
  }
};

class Meter {
 public:
  /// Without a limit, it only counts.
  explicit Meter(std::optional<Budget> limit)
      : cpu_(limit ? limit->cpu : kUnlimited), memory_(limit ? limit->memory : kUnlimited) {}

  [[gnu::always_inline]] void spend(Budget price) {
    if ((cpu_.take(price.cpu) | memory_.take(price.memory)) < 0) [[unlikely]]
      settle(price.cpu, price.memory);
  }

  Budget spent() const { return {cpu_.spent(), memory_.spent()}; }

 private:
  static constexpr i128 kUnlimited = i128{1} << 120;

  /// What is left is `ready + reserve`. Paying touches only `ready`, and turns it negative if it is too small or
  /// overflows. `settle` then does the sum again in 128 bits.
  struct Account {
    explicit Account(i128 allowed) : limit(allowed) { hold(allowed); }

    i64 take(i64 price) { return ready = static_cast<i64>(static_cast<u64>(ready) - static_cast<u64>(price)); }
    /// Whether the price that was just taken could be afforded.
    bool settle(i64 price) {
      const i128 left = reserve + static_cast<i64>(static_cast<u64>(ready) + static_cast<u64>(price)) - price;
      hold(left);
      return left >= 0;
    }
    void hold(i128 left) {
      ready = saturate(left);
      reserve = left - ready;
    }
    i64 spent() const { return saturate(limit - reserve - ready); }

    i64 ready = 0;
    i128 reserve = 0;
    i128 limit;
  };

  [[gnu::cold, gnu::noinline]] void settle(i64 cpu, i64 memory) {
    const bool hasCpu = cpu_.settle(cpu), hasMemory = memory_.settle(memory);
    if (!hasCpu || !hasMemory) fail("it ran out of budget");
  }

  Account cpu_;
  Account memory_;
};

}  // namespace perdix::plutus
