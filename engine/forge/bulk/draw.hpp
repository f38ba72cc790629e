// The distributions that the long chains are drawn from. All are in integers, so a seed gives the same bytes anywhere.
#pragma once

#include "forge/random.hpp"

namespace perdix::forge::bulk {

/// So many draws in a thousand fall evenly from `least` to `most`.
struct Band {
  u32 weight;
  u32 least;
  u32 most;
};

/// The weights add up to a thousand.
inline u32 draw(Random& random, std::span<const Band> bands) {
  size_t band = 0;
  for (u64 lot = random.below(1000); lot >= bands[band].weight; ++band) lot -= bands[band].weight;
  return bands[band].least + static_cast<u32>(random.below(bands[band].most - bands[band].least + 1));
}

inline bool chance(Random& random, u32 inThousand) { return random.below(1000) < inThousand; }

/// A rank below 2^octaves - 1, about as Zipf's law has it: each octave is as likely as any other.
inline u32 drawRank(Random& random, u32 octaves) {
  const u32 first = 1U << random.below(octaves);
  return first - 1 + static_cast<u32>(random.below(first));
}

/// The pool of the nth block or delegator. As on mainnet, the first sixth of the pools get half. The golden ratio
/// spreads any run of numbers evenly, so that even the last pool makes a few blocks in every epoch.
inline size_t poolOfTurn(u64 turn, size_t pools) {
  const u64 even = turn * 0x9e37'79b9'7f4a'7c15 >> 32;
  const u64 square = even * even >> 32;
  return static_cast<size_t>((even + 3 * (square * square >> 32)) / 4 * pools >> 32);
}

}  // namespace perdix::forge::bulk
