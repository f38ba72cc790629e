// Three square roots from their sum, with about 35 products in place of three exponentiations.
//
// Whoever knows the roots can so pass all three on in 32 bytes. The sum need not be trusted: each root is squared and
// compared before it is returned.
#pragma once

#include <optional>

#include "crypto/curve/field.hpp"

namespace perdix::crypto::curve {

struct RootSum {
  std::array<Ratio, 3> squares;
  Field sum;
};

using ThreeRoots = std::array<Field, 3>;

/// For each item, a root of each square, such that the three add up to the sum. Empty if any item has no such roots.
/// It is also empty in the rare case that a sum does not determine its roots, as when two of them cancel.
std::optional<std::vector<ThreeRoots>> rootsFromSums(std::span<const RootSum> items);

}  // namespace perdix::crypto::curve
