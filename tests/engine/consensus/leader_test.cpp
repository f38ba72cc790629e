#include "consensus/leader.hpp"

#include <sstream>

#include "consensus/non_integral.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::consensus;

namespace {

/// Reads digits, with or without a decimal point, as units of 10^-34.
FixedPoint readFixed(std::istream& in) {
  std::string text;
  in >> text;
  BigInt units;
  for (const char digit : text) {
    if (digit >= '0' && digit <= '9') units = units * 10 + (digit - '0');
  }
  return {text.starts_with('-') ? -units : units};
}

/// The value of `size` bytes whose first 16 are these.
Bytes leaderValue(const BigInt& first128Bits, size_t size) {
  Bytes value(size);
  for (size_t i = 0; i < 16; i++) value[i] = static_cast<u8>(first128Bits >> (8 * (15 - i)) & 0xff);
  return value;
}

/// 1 - (1 - f)^σ in units of 2^-128, from Python's decimal module at 90 digits.
struct Line {
  u64 fNumerator, fDenominator, poolStake, totalStake;
  const char* hex;
};

constexpr Line kLines[] = {
    {1, 20, 1U, 3U, "0456fe89bc8fa7b1e2201ad8075165d7"},
    {1, 20, 1U, 1U, "0ccccccccccccccccccccccccccccccc"},
    {1, 20, 65000000000000U, 22000000000000000U, "0009ee5df931088e0ce88ad74814da6b"},
    {1, 20, 1U, 45000000000000000U, "000000000000001506cb49b7c09b1bb4"},
    {1, 2, 4U, 5U, "6cf773ca28cc5b4ad6f0defc4f8f0519"},
    {1, 1000, 18446744073709551614U, 18446744073709551615U, "004189374bc6a7ef9d70ac3b3d65c303"},
    {7, 10, 1U, 1U, "b3333333333333333333333333333333"},
    {99, 100, 1U, 4U, "af0bb276dedbc493245da4c30a140045"},
};

}  // namespace

TEST_CASE("the ledger's golden logarithms and comparisons, to the last digit") {
  NEEDS_SHARED_DATA();
  std::istringstream inputs(std::string(asText(test::sharedFile("conformance/non-integral/golden_tests.txt"))));
  std::istringstream results(std::string(asText(test::sharedFile("conformance/non-integral/golden_tests_result.txt"))));
  const FixedPoint one = FixedPoint::whole(1);
  const FixedPoint logOfInactive = naturalLog(FixedPoint::ratio(9, 10));
  for (int line = 1; line <= 100; line++) {
    CAPTURE(line);
    readFixed(inputs);
    const FixedPoint p = readFixed(inputs), stake = readFixed(inputs);
    readFixed(results);
    const FixedPoint minusLog = readFixed(results);
    readFixed(results);
    const FixedPoint partialSum = readFixed(results);
    std::string order;
    int terms = 0;
    REQUIRE(static_cast<bool>(results >> order >> terms));

    CHECK(naturalLog(p).units == -minusLog.units);
    const ExponentialComparison found = compareWithExponential(one / (one - p), -(stake * logOfInactive));
    CHECK(found.partialSum.units == partialSum.units);
    CHECK(found.isBelow == (order == "LT"));
    CHECK(found.terms == terms);
  }
}

TEST_CASE("values win below the line and lose above it, from far off down to 2^-76") {
  for (const Line& line : kLines) {
    CAPTURE(line.hex);
    const LeaderThreshold threshold(line.fNumerator, line.fDenominator);
    const BigInt at(std::string("0x") + line.hex);
    for (unsigned bit = 52; bit < 128; bit++) {
      CAPTURE(bit);
      const BigInt distance = BigInt(1) << bit;
      const auto elects = [&](const BigInt& value) {
        return threshold.elects(leaderValue(value, bit % 2 == 0 ? 32 : 64), line.poolStake, line.totalStake);
      };
      if (distance <= at) CHECK(elects(at - distance));
      if ((at + distance) >> 128 == 0) CHECK_FALSE(elects(at + distance));
    }
  }
}

TEST_CASE("the ends of the ranges") {
  const Bytes lowest(32, 0), highest(32, 0xff);
  const LeaderThreshold usual(1, 20);
  CHECK(usual.elects(lowest, 1, ~u64{0}));
  CHECK_FALSE(usual.elects(highest, 1, 1));
  CHECK_FALSE(usual.elects(lowest, 0, 1));
  CHECK_FALSE(usual.elects(lowest, 0, 0));
  CHECK(LeaderThreshold(7, 7).elects(highest, 0, 1));
  CHECK(LeaderThreshold(1, ~u64{0}).elects(lowest, 1, 1));
  CHECK_THROWS_AS(LeaderThreshold(0, 1), Error);
  CHECK_THROWS_AS(LeaderThreshold(3, 2), Error);
  CHECK_THROWS_AS(LeaderThreshold(0, 0), Error);
}

TEST_CASE("with f near one, the ledger's series refuses values that the formula would take") {
  // x = 13.8, so the first step gives up at 1 + x + 3x²/2 = 301, and e^x is a million. Here 1 / (1 - p) is 256 or 512.
  const LeaderThreshold threshold(999'999, 1'000'000);
  CHECK(threshold.elects(leaderValue(BigInt(0xff00) << 112, 32), 1, 1));
  CHECK_FALSE(threshold.elects(leaderValue(BigInt(0xff80) << 112, 32), 1, 1));
}
