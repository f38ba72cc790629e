#include "base/zstd.hpp"

#include "support/test.hpp"

using namespace perdix;

TEST_CASE("zstd frames are found and unpacked") {
  Bytes two = zstd::compress(Bytes(100000, 1), 3);
  append(two, zstd::compress(Bytes(7, 2), 3));
  const auto frames = zstd::splitFrames(two, 100000);
  REQUIRE(frames.size() == 2);
  CHECK(frames[0].rawSize == 100000);
  CHECK(zstd::decompress(frames[1].compressed, 7) == Bytes(7, 2));
  CHECK(zstd::decompress(two, 100007).size() == 100007);

  CHECK_THROWS_WITH(zstd::decompress(two, 100006), doctest::Contains("more than the limit"));
  CHECK_THROWS_WITH(zstd::splitFrames(two, 99999), doctest::Contains("more than the limit"));
  two.pop_back();
  CHECK_THROWS_AS(zstd::splitFrames(two, 100000), FormatError);
  CHECK_THROWS_AS(zstd::decompress(two, 1 << 20), FormatError);
}

TEST_CASE("a bomb that states no size is stopped at the limit") {
  // RFC 8878: a header with no content size, then run-length blocks of 128 KiB each.
  Bytes bomb = fromHex("28b52ffd0038");
  for (int i = 0; i < 100000; ++i) append(bomb, fromHex("02001000"));
  append(bomb, fromHex("010000"));
  CHECK_THROWS_WITH(zstd::decompress(bomb, 1 << 20), doctest::Contains("more than the limit"));
  CHECK_THROWS_WITH(zstd::splitFrames(bomb, 1 << 20), doctest::Contains("states no size"));
}
