// Just enough of Untyped Plutus Core to write a script, and to know what it costs on mainnet without running it.
#pragma once

#include "chain/types.hpp"
#include "plutus/builtin.hpp"

namespace perdix::forge::bulk::uplc {

/// Tells a variable from the others that are in scope.
using Name = u32;

struct Term {
  /// In the order of their flat tags.
  enum class Kind : u8 { Variable, Delay, Lambda, Apply, Constant, Force, Error, Builtin };

  Kind kind;
  /// A name, a builtin or an integer. A constant without one is the unit.
  std::optional<u32> number;
  std::vector<Term> parts;
  /// What the builtin costs that this application completes.
  chain::ExUnits call;
};

Term variable(Name name);
Term lambda(Name name, Term body);
Term apply(Term function, Term argument);
Term delay(Term term);
Term force(Term term);
Term integer(u32 value);
Term unit();
Term error();
Term builtin(plutus::Builtin which);
Term let(Name name, Term value, Term body);

/// If each of its terms is evaluated once.
chain::ExUnits costOf(const Term& term);

/// A program of version 1.1.0, in flat.
Bytes encode(const Term& term);

}  // namespace perdix::forge::bulk::uplc
