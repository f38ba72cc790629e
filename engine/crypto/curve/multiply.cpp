#include "crypto/curve/multiply.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace perdix::crypto::curve {
namespace {

/// y = 4/5, and x is even.
constexpr AffinePoint kBasePoint{{0x62d608f25d51a, 0x412a4b4f6592a, 0x75b7171a4b31d, 0x1ff60527118fe, 0x216936d3cd6e5},
                                 {0x6666666666658, 0x4cccccccccccc, 0x1999999999999, 0x3333333333333, 0x6666666666666}};

constexpr unsigned kSparseWidth = 5;
/// From this many terms on, buckets are cheaper than a table of odd multiples for each.
constexpr size_t kManyTerms = 128;

/// The digit width at which Pippenger's method does least work. A term costs 7 products a digit, and a bucket 14: 21
/// to sum it, less the addition that its first term does not need.
unsigned bucketWidth(u64 totalBits, unsigned mostBits) {
  const auto cost = [&](unsigned width) {
    return 7 * totalBits / width + (mostBits / width + 1) * (u64{14} << (width - 1));
  };
  unsigned best = 4;
  for (unsigned width = 5; width <= 12; width++) {
    if (cost(width) < cost(best)) best = width;
  }
  return best;
}

/// Once the first bucket, plus twice the second, and so on. Empties them.
Point drainBuckets(std::span<std::optional<Point>> buckets) {
  Point total;
  std::optional<Addend> fromHereUp;
  for (size_t i = buckets.size(); i-- > 0;) {
    if (std::optional<Point> bucket = std::exchange(buckets[i], std::nullopt)) {
      if (fromHereUp) bucket->add(*fromHereUp);
      fromHereUp = toAddend(*bucket);
    }
    if (fromHereUp) total.add(*fromHereUp);
  }
  return total;
}

Point sumByBuckets(std::span<const Term<AffinePoint>> terms) {
  unsigned bits = 0;
  u64 totalBits = 0;
  std::vector<AffineAddend> addends;
  addends.reserve(terms.size());
  for (const auto& term : terms) {
    bits = std::max(bits, term.scalar.bitLength());
    totalBits += term.scalar.bitLength();
    addends.push_back(toAddend(term.point));
  }
  const unsigned width = bucketWidth(totalBits, bits);
  std::vector<std::optional<Point>> buckets(size_t{1} << (width - 1));
  Point total;
  for (unsigned index = bits / width + 1; index-- > 0;) {
    for (size_t i = 0; i < terms.size(); i++) {
      const int digit = terms[i].scalar.signedDigit(index, width);
      if (digit == 0) continue;
      std::optional<Point>& bucket = buckets[std::abs(digit) - 1];
      if (bucket) {
        bucket->add(addends[i], digit < 0);
      } else {
        bucket = Point::from({negatedIf(digit < 0, terms[i].point.x), terms[i].point.y});
      }
    }
    total.doubleTimes(width);
    total.add(toAddend(drainBuckets(buckets)));
  }
  return total;
}

}  // namespace

Point sumOfFew(std::span<const Term<Point>> terms) {
  struct Prepared {
    Scalar::SparseDigits digits;
    std::array<Addend, 1 << (kSparseWidth - 2)> oddMultiples;
  };
  std::vector<Prepared> prepared(terms.size());
  unsigned bits = 0;
  for (size_t i = 0; i < terms.size(); i++) {
    bits = std::max(bits, terms[i].scalar.bitLength());
    prepared[i].digits = terms[i].scalar.sparseDigits(kSparseWidth);
    fillOddMultiples(terms[i].point, prepared[i].oddMultiples);
  }
  Point total;
  unsigned doublingsDue = 0;
  for (unsigned position = bits + 1; position-- > 0;) {
    for (const Prepared& term : prepared) {
      const std::int8_t digit = term.digits[position];
      if (digit == 0) continue;
      total.doubleTimes(std::exchange(doublingsDue, 0));
      total.add(term.oddMultiples[std::abs(digit) / 2], digit < 0);
    }
    if (position > 0) doublingsDue++;
  }
  total.doubleTimes(doublingsDue);
  return total;
}

Point sumOfMany(std::span<const Term<AffinePoint>> terms) {
  if (terms.size() >= kManyTerms) return sumByBuckets(terms);
  std::vector<Term<Point>> few;
  few.reserve(terms.size());
  for (const auto& term : terms) few.push_back({term.scalar, Point::from(term.point)});
  return sumOfFew(few);
}

MultipleTable::MultipleTable(const AffinePoint& point, unsigned width, unsigned passes)
    : width_(width), passes_(passes), rows_(Scalar::kBits / (width * passes) + 1) {
  const size_t rowSize = size_t{1} << (width - 1);
  std::vector<Point> points;
  points.reserve(rows_ * rowSize);
  Point first = Point::from(point);
  for (unsigned row = 0; row < rows_; row++) {
    const Addend step = toAddend(first);
    points.push_back(first);
    for (size_t i = 1; i < rowSize; i++) {
      first.add(step);
      points.push_back(first);
    }
    first.doubleTimes(width * passes - (width - 1));
  }
  multiples_.reserve(points.size());
  for (const AffinePoint& multiple : toAffine(points)) multiples_.push_back(toAddend(multiple));
}

Point MultipleTable::times(const Scalar& scalar) const {
  Point total;
  for (unsigned pass = passes_; pass-- > 0;) {
    for (unsigned row = 0; row < rows_; row++) {
      const int digit = scalar.signedDigit(row * passes_ + pass, width_);
      if (digit != 0) total.add(multiples_[(row << (width_ - 1)) + std::abs(digit) - 1], digit < 0);
    }
    if (pass > 0) total.doubleTimes(width_);
  }
  return total;
}

Point baseTimes(const Scalar& scalar) {
  static const MultipleTable table(kBasePoint, /*width=*/8, /*passes=*/1);
  return table.times(scalar);
}

}  // namespace perdix::crypto::curve
