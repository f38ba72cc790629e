// Turns a program's terms into the machine's instructions (code.hpp).
//
// It evaluates all that it can without the script's arguments, and adds up the price of the steps that it so takes in
// the machine's place. A variable that is bound to a constant, a builtin or a lambda gets no slot, a known function
// that is small or used once is inlined, and `ifThenElse` between delayed terms becomes a jump.
//
// All of a call's arguments are evaluated before the function gets the first. A term has no effect but its price and
// its failure, so the order shows only in which failure is reported, of several.
#pragma once

#include "plutus/code.hpp"

namespace perdix::plutus {

/// What the compiler knows of a value.
struct Known {
  enum class Form : u8 {
    Slot,     ///< Only where it will be. A constant is a slot at depth 0.
    Closure,  ///< `index` is its place in `Origins::closures`.
    Builtin,  ///< `index` is its tag. It has had no argument.
    // These are not values.
    Force,     ///< Among the actions that wait for a function: a force.
    Term,      ///< Among those: an argument that is yet to be compiled, and `index` is its term.
    Returned,  ///< The instructions so far have returned the value to the caller.
  };

  Form form;
  u8 forces = 0;        ///< How many a builtin has had.
  bool isSole = false;  ///< The closure is probably used nowhere else. This only steers inlining.
  u32 index = 0;
  u32 depth = 0;  ///< Of the frame that has the slot, or that the closure is made in.
};

/// The variables in scope, innermost first. Scripts nest hundreds of bindings, so each also links to a further one, in
/// the skew-binary pattern that makes a look-up logarithmic (Myers, "An applicative random-access stack", 1983).
struct Scope {
  Known known;
  u32 copies;  ///< As in `Site`, where it was bound.
  u32 depth;   ///< The greatest of this and all outer bindings.
  u32 farDistance;
  const Scope* outer;
  const Scope* far;

  const Scope& lookUp(u32 distance) const {
    const Scope* binding = this;
    while (distance != 0) {
      const bool jumps = binding->farDistance <= distance;
      distance -= jumps ? binding->farDistance : 1;
      binding = jumps ? binding->far : binding->outer;
    }
    return *binding;
  }
};

/// A term with its variables.
struct Site {
  TermId term;
  const Scope* scope;
  /// How many inlined copies of functions it lies within.
  u32 copies;

  Site at(TermId other) const { return {other, scope, copies}; }
};

/// A lambda or a delay that the compiler has evaluated.
struct KnownClosure {
  Site body;
  bool isLambda;
  bool mayInline = true;
  bool wasInlined = false;
  bool isQueued = false;
  u32 function = 0;  ///< Where its `FunctionHead` is, once it is compiled.
  std::optional<u32> appliedToItself;
};

/// What the functions were made from. The machine does not need it, but reading a closure back as a term does.
struct Origins {
  std::vector<KnownClosure> closures;
  Arena scopes{16384};
};

/// Takes time and memory in proportion to the program's size. The code borrows from the program.
std::unique_ptr<const Code> compile(const Program& program, const StepPrices& prices, Origins& origins);
inline std::unique_ptr<const Code> compile(const Program& program, const StepPrices& prices) {
  Origins origins;
  return compile(program, prices, origins);
}

}  // namespace perdix::plutus
