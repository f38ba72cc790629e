// The CEK machine, which evaluates a program and meters every step.
//
// It is one loop, with its continuation on a stack in the arena. Each step is paid for and allocates a bounded
// amount, and each builtin is paid for before it runs, so the budget bounds both time and memory.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/program.hpp"

namespace perdix::plutus {

/// The variables in scope, innermost first: what a `Kind::Lambda` or `Kind::Delay` points to. Compilers nest
/// hundreds of bindings, so each also links to a further one, in the skew-binary pattern that makes a look-up
/// logarithmic and an addition constant (Myers, "An applicative random-access stack", 1983).
struct Environment {
  Value value;
  const Environment* outer;
  const Environment* far;
  u32 farDistance;

  Value lookUp(u32 distance) const {
    const Environment* binding = this;
    while (distance != 0) {
      const bool jumps = binding->farDistance <= distance;
      distance -= jumps ? binding->farDistance : 1;
      binding = jumps ? binding->far : binding->outer;
    }
    return binding->value;
  }
};

/// The arguments that a `Kind::Builtin` has had so far, last first. A `Kind::Constr` points to an array of fields.
struct Arguments {
  Value last;
  const Arguments* earlier;
};

/// Evaluates the program applied to constant arguments. The result lives in `arena`, and may borrow from the program
/// and the arguments. Throws `ScriptFailure`.
Value evaluate(const Program& program, Elements arguments, const CostModel& costs, Meter& meter, Arena& arena);

}  // namespace perdix::plutus
