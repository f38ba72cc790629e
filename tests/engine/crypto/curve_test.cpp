#include <sodium.h>

#include <atomic>
#include <thread>

#include "crypto/curve/key_cache.hpp"
#include "crypto/reference.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::crypto::curve;
using namespace perdix::test;

namespace {

AffinePoint affine(const Word& encoded) { return decode(encoded).value(); }

Word mixedOrderPoint(Noise& noise) { return plus(noise.point(), smallOrderPoints()[noise.below(8)]); }

/// Zero, the ends of the range, and runs of ones and zeros that carry through every digit.
std::vector<Word> edgeScalars(Noise& noise) {
  std::vector<Word> scalars{{}, {{1}}, {{16}}, {{128}}, negatedScalar({{1}}), negatedScalar(scalarOf(noise.bytes(16)))};
  for (const u8 pattern : {0xff, 0x80, 0x7f, 0x55, 0x10}) {
    for (const size_t size : {16, 31}) scalars.push_back(scalarOf(Bytes(size, pattern)));
  }
  Word highest;
  highest.fill(0xff);
  highest[31] = 0x0f;
  scalars.push_back(highest);
  while (scalars.size() < 24) scalars.push_back(noise.scalar());
  return scalars;
}

}  // namespace

TEST_CASE("points decode, encode and show their order as in libsodium") {
  Noise noise(10);
  std::vector<Word> encodings = edgeEncodings();
  while (encodings.size() < 301) encodings.push_back(noise.word());
  const auto points = decodeAll(encodings);
  for (size_t i = 0; i < encodings.size(); i++) {
    CAPTURE(encodings[i]);
    CHECK(isCanonical(encodings[i]) == isBelowP(encodings[i]));
    REQUIRE(points[i].has_value() == isPoint(encodings[i]));
    if (!points[i]) continue;
    CHECK(encode(Point::from(*points[i])) == plus(encodings[i], kIdentity));
    const bool small = timesEight(encodings[i]) == kIdentity;
    CHECK(hasSmallOrder(*points[i]) == small);
    CHECK(hasSmallOrder(Point::from(*points[i])) == small);
  }
}

TEST_CASE("addition has no special cases") {
  Noise noise(11);
  std::vector<Word> points = smallOrderPoints();
  points.push_back(noise.point());
  points.push_back(minus(kIdentity, points.back()));
  points.push_back(mixedOrderPoint(noise));
  for (const Word& a : points) {
    for (const Word& b : points) {
      CHECK(encode(Point::from(affine(a)) + Point::from(affine(b))) == plus(a, b));
      Point difference = Point::from(affine(a));
      difference.add(toAddend(affine(b)), true);
      CHECK(encode(difference) == minus(a, b));
    }
  }
}

TEST_CASE("hashes map to the points that libsodium gives") {
  Noise noise(12);
  std::vector<Word> hashes = edgeEncodings();
  while (hashes.size() < 301) hashes.push_back(noise.word());
  const std::vector<EncodedPoint> found = encodeAll(mapToCurve(hashes));
  for (size_t i = 0; i < hashes.size(); i++) {
    hashes[i][31] &= 0x7f;
    Word expected;
    crypto_core_ed25519_from_uniform(expected.data(), hashes[i].data());
    CHECK(found[i] == expected);
  }
}

TEST_CASE("every way of multiplying agrees with libsodium") {
  Noise noise(13);
  for (const Word& point : {noise.point(), plus(noise.point(), smallOrderPoints()[1]), smallOrderPoints()[3]}) {
    const MultipleTable compact(affine(point), 5, 4);
    const MultipleTable direct(affine(point), 3, 1);
    for (const Word& bytes : edgeScalars(noise)) {
      CAPTURE(bytes);
      const Scalar scalar = Scalar::fromCanonical(bytes).value();
      const Word expected = times(bytes, point);
      CHECK(encode(sumOfFew(std::array{Term<Point>{scalar, Point::from(affine(point))}})) == expected);
      CHECK(encode(compact.times(scalar)) == expected);
      CHECK(encode(direct.times(scalar)) == expected);
      CHECK(encode(baseTimes(scalar)) == timesBase(bytes));
    }
  }
}

TEST_CASE("sums of any length agree with libsodium") {
  Noise noise(14);
  const std::vector<Word> edges = edgeScalars(noise);
  for (const size_t scalarSize : {16, 64}) {
    std::vector<Term<AffinePoint>> terms;
    Word expected = kIdentity, point = noise.point();
    for (const size_t length : {0, 1, 2, 127, 128, 250, 700}) {
      while (terms.size() < length) {
        const bool takeEdge = scalarSize == 64 && terms.size() < edges.size();
        const Word scalar = takeEdge ? edges[terms.size()] : scalarOf(noise.bytes(scalarSize));
        if (noise.below(4) != 0) point = mixedOrderPoint(noise);
        terms.push_back({Scalar::reduce(scalar), affine(point)});
        expected = plus(expected, times(scalar, point));
      }
      CAPTURE(length);
      CHECK(encode(sumOfMany(terms)) == expected);
    }
  }
}

TEST_CASE("a scalar is canonical below L only") {
  CHECK(Scalar::fromCanonical(negatedScalar({{1}})));
  CHECK_FALSE(Scalar::fromCanonical(plusOrder({})));
  CHECK_FALSE(Scalar::fromCanonical(Word::from(Bytes(32, 0xff))));
}

TEST_CASE("a frequent key earns a table, and keeps it among keys seen once") {
  Noise noise(15);
  KeyCache cache(KeyCache::kWays);
  const Word frequent = noise.point();
  CHECK_FALSE(cache.prepare(frequent)->table);
  for (int i = 0; i < 20; i++) cache.prepare(frequent);
  const std::weak_ptr<const MultipleTable> table = cache.prepare(frequent)->table;
  for (int i = 0; i < 100; i++) {
    CHECK_FALSE(cache.prepare(noise.point())->table);
    if (i % 2 == 0) cache.prepare(frequent);
  }
  CHECK_FALSE(table.expired());

  SUBCASE("and loses it once it falls out of use") {
    for (int i = 0; i < 200; i++) {
      const Word key = noise.point();
      cache.prepare(key);
      cache.prepare(key);
    }
    CHECK(table.expired());
  }
}

TEST_CASE("threads that crowd one small cache each get their own key's multiples") {
  Noise noise(16);
  const Word scalar = noise.scalar();
  std::vector<std::pair<Word, Word>> products(2 * KeyCache::kWays);
  for (auto& [key, product] : products) {
    key = noise.point();
    product = times(scalar, key);
  }
  KeyCache cache(KeyCache::kWays);
  std::atomic<int> right = 0;
  const auto work = [&](u64 seed) {
    Noise order(seed);
    for (int i = 0; i < 200; i++) {
      const auto& [key, product] = products[order.below(1 + order.below(products.size()))];
      right += encode(cache.prepare(key)->times(Scalar::reduce(scalar))) == product;
    }
  };
  std::array threads{std::thread(work, 1), std::thread(work, 2), std::thread(work, 3)};
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 600);
}
