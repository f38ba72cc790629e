#include "crypto/curve/root_sum.hpp"

namespace perdix::crypto::curve {
namespace {

/// (p + 1) / 2
constexpr Field kHalf{-9, 0, 0, 0, i64{1} << (kLimbBits - 1)};

/// A zero denominator makes every value zero.
std::vector<Field> valuesOf(std::span<const Ratio> ratios) {
  std::vector<Field> values(ratios.size());
  for (size_t i = 0; i < ratios.size(); i++) values[i] = ratios[i].denominator * kOne;
  invertAll(values);
  for (size_t i = 0; i < ratios.size(); i++) values[i] = values[i] * ratios[i].numerator;
  return values;
}

/// Finds x from s = x + y + z and the three squares. Squaring s - x = y + z gives m - 2sx = 2yz, where
/// m = s² + x² - y² - z². Squaring that leaves only x unknown: 4msx = m² + 4s²x² - 4y²z².
Ratio firstRoot(const Field& sum, const Field& xx, const Field& yy, const Field& zz) {
  const Field sumSquared = square(sum);
  const Field halfM = (sumSquared + xx - yy - zz) * kHalf;
  return {(square(halfM) + sumSquared * xx - yy * zz) * kHalf, halfM * sum};
}

}  // namespace

std::optional<std::vector<ThreeRoots>> rootsFromSums(std::span<const RootSum> items) {
  std::vector<Ratio> ratios;
  ratios.reserve(3 * items.size());
  for (const RootSum& item : items) ratios.insert(ratios.end(), item.squares.begin(), item.squares.end());
  const std::vector<Field> squares = valuesOf(ratios);

  ratios.clear();
  for (size_t i = 0; i < items.size(); i++) {
    const Field &xx = squares[3 * i], &yy = squares[3 * i + 1], &zz = squares[3 * i + 2];
    ratios.push_back(firstRoot(items[i].sum, xx, yy, zz));
    ratios.push_back(firstRoot(items[i].sum, yy, xx, zz));
  }
  const std::vector<Field> found = valuesOf(ratios);

  std::vector<ThreeRoots> all(items.size());
  for (size_t i = 0; i < items.size(); i++) {
    const Field &x = found[2 * i], &y = found[2 * i + 1];
    all[i] = {x, y, (items[i].sum - x - y) * kOne};
    for (size_t j = 0; j < all[i].size(); j++) {
      const Ratio& ratio = items[i].squares[j];
      if (!isZero(square(all[i][j]) * ratio.denominator - ratio.numerator)) return std::nullopt;
    }
  }
  return all;
}

}  // namespace perdix::crypto::curve
