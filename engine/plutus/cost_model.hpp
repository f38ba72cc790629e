// What each step and builtin costs, from the flat list of parameters that the chain holds for a language.
//
// The list gives only coefficients. Which function they belong to, like the meaning of a few builtins, depends on
// the language and the protocol version: Plutus calls the five combinations semantics variants A to E.
#pragma once

#include <memory>

#include "plutus/budget.hpp"
#include "plutus/builtin.hpp"

namespace perdix::plutus {

/// The machine's steps that have a price. The first nine are in the order of `TermKind`.
enum class Step : u8 { Variable, Constant, Lambda, Delay, Builtin, Apply, Force, Constr, Case, Startup };
constexpr size_t kStepCount = 10;
using StepPrices = std::array<Budget, kStepCount>;

/// How a cost depends on x, y, z and u, the sizes of a builtin's arguments.
enum class Shape : u8 {
  Constant,
  LinearInX,
  LinearInY,
  LinearInZ,
  LinearInU,
  AddedSizes,
  MultipliedSizes,
  MinSize,
  MaxSize,
  LinearInMaxYZ,
  LiteralInYOrLinearInZ,
  SubtractedSizes,
  LinearInYWithUnusedMinimum,
  LinearOnDiagonal,
  ProductBelowDiagonal,
  SymmetricProduct,
  LinearInYAndZ,
  QuadraticInX,
  QuadraticInY,
  QuadraticInZ,
  ExpMod,
  LinearBelowDiagonal,
  Interaction,
  QuadraticBelowDiagonal,
  SymmetricQuadratic,
};

struct Sizes {
  i64 x = 0, y = 0, z = 0, u = 0;
};

struct CostFunction {
  Shape shape;
  std::array<i64, 8> parameters;  ///< In the chain's order.

  i64 operator()(const Sizes& sizes) const;
};

struct BuiltinCost {
  CostFunction cpu;
  CostFunction memory;

  Budget operator()(const Sizes& sizes) const { return {cpu(sizes), memory(sizes)}; }
};

class CostModel {
 public:
  /// Extra parameters are ignored. Missing ones count as the largest cost, which puts what they price out of reach.
  CostModel(Language language, unsigned protocolMajor, std::span<const i64> parameters);

  /// The same, from a small cache of the last ones that were asked for. Thread-safe.
  static std::shared_ptr<const CostModel> shared(Language language, unsigned protocolMajor,
                                                 std::span<const i64> parameters);

  Language language() const { return language_; }
  unsigned protocolMajor() const { return protocolMajor_; }

  Budget of(Step step) const { return steps_[static_cast<size_t>(step)]; }
  const StepPrices& steps() const { return steps_; }
  const BuiltinCost& of(Builtin builtin) const { return builtins_[tagOf(builtin)]; }
  /// The price for operands of one word each, which is also the price of a builtin whose costs are constant.
  Budget ofSmall(Builtin builtin) const { return small_[tagOf(builtin)]; }

 private:
  Language language_;
  unsigned protocolMajor_;
  StepPrices steps_;
  std::array<Budget, kBuiltinCount> small_;
  std::array<BuiltinCost, kBuiltinCount> builtins_;
};

}  // namespace perdix::plutus
