// The machine, which runs a compiled program (code.hpp) and meters it as Plutus's CEK machine would.
//
// It is one loop, and it has no stack: a frame in the arena records the call that it returns to. Frames are paid for
// by steps, and each builtin is paid for before it runs, so the budget bounds both time and memory.
#pragma once

#include "plutus/code.hpp"

namespace perdix::plutus {

/// The arguments that a `Kind::Builtin` has had so far, last first.
struct Arguments {
  Value last;
  const Arguments* earlier;
};

/// What a `Kind::Closure` points to once it has had a force or an argument. Before that it points to `outer` itself.
struct alignas(8) Partial : FollowedByValues<Partial> {
  const Frame* outer;
};

/// What a `Kind::Constr` points to. Its fields follow.
struct Constructor : FollowedByValues<Constructor> {
  u64 tag;
};

/// Evaluates the program applied to constant arguments. The code must be compiled for the steps' prices in `costs`.
/// The result lives in `arena`, and may borrow from the program and the arguments. Throws `ScriptFailure`.
Value evaluate(const Code& code, Elements arguments, const CostModel& costs, Meter& meter, Arena& arena);

}  // namespace perdix::plutus
