// Decodes any bytes as a flat program, and evaluates what decodes under a small budget.
#include "plutus/flat.hpp"

#include <cstdlib>

#include "plutus/compiler.hpp"
#include "plutus/data.hpp"
#include "plutus/machine.hpp"

using namespace perdix;
using namespace perdix::plutus;

namespace {

/// With every parameter one, this buys as many steps, or words of builtins' operands.
constexpr Budget kBudget{5000, 5000};

void run(const Program& program, const CostModel& costs) {
  static const Bytes context = fromHex("d8799f01a141ff20c249010000000000000000ff");
  const auto code = compile(program, costs.steps());
  Arena arena;
  Meter meter(kBudget);
  const Value argument = DataBuilder(arena).decode(context);
  try {
    const Value result = evaluate(*code, {}, costs, meter, arena);
    if (result.is(Kind::Closure)) evaluate(*code, {&argument, 1}, costs, meter, arena);
  } catch (const ScriptFailure&) {
    return;
  }
}

void checkRoundTrip(Value data) {
  Arena arena;
  const Bytes encoded = encodeData(data);
  if (!equalData(data, DataBuilder(arena).decode(encoded))) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* bytes, size_t size) {
  static const std::vector<i64> ones(400, 1);
  static const CostModel oldest(Language::V1, 5, ones), newest(Language::V3, 11, ones);

  std::unique_ptr<Program> program;
  try {
    program = decodeFlat({bytes, size});
  } catch (const FormatError&) {
    return 0;
  }
  for (const Value constant : program->constants) {
    if (constant.is(Kind::Data)) checkRoundTrip(constant);
  }
  run(*program, oldest);
  run(*program, newest);
  return 0;
}
