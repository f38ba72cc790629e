// The steps of the VRF that are the same with hints (vrf_hints.cpp) and without (vrf.cpp).
//
// The key is Y = xB, and an input hashes to a point H. A proof is Gamma = xH, a 128-bit challenge c and a response s.
// It verifies if c is the hash of H, Gamma, U = sB - cY and V = sH - cGamma. The output is the hash of 8Gamma.
//
// U is cheap, because B and a key that recurs have tables of multiples. V is most of the cost, and the two ways of
// verifying differ in how they come by it.
#pragma once

#include "crypto/curve/key_cache.hpp"
#include "crypto/vrf.hpp"

namespace perdix::crypto::vrf {

using Challenge = FixedBytes<16>;

/// Enough to make the shared inversions negligible, and few enough to stay in the processor's cache.
constexpr size_t kProofsAtOnce = 64;

/// What is mapped to H.
Hash32 hashInput(const PublicKey& key, ByteView input);
Challenge hashPoints(const curve::EncodedPoint& h, const curve::EncodedPoint& gamma, const curve::EncodedPoint& u,
                     const curve::EncodedPoint& v);
VrfOutput hashOutput(const curve::EncodedPoint& eightGamma);

struct Statement {
  PublicKey key;
  Hash32 inputHash;
  VrfProof proof;

  curve::EncodedPoint gamma() const { return curve::EncodedPoint::from(ByteView(proof).first<32>()); }
  Challenge challenge() const { return Challenge::from(ByteView(proof).subspan<32, 16>()); }
  std::span<const u8, 32> response() const { return ByteView(proof).last<32>(); }
};

std::vector<Statement> statementsOf(std::span<const VrfClaim> claims);

/// A proof whose key, Gamma and response are well formed.
struct Proof {
  const Statement* statement;
  curve::Scalar response;
  /// L - c. The node multiplies by it, which is not the same as subtracting if Y or Gamma has a part of small order.
  curve::Scalar minusChallenge;
  /// The root from which H was found.
  curve::SquareRoot inputRoot;
  curve::AffinePoint gamma;
  curve::Point h, u;
  /// The caller sets it.
  curve::Point v;
};

/// Empty if the proof is not well formed. The roots are those that mapping the input and decoding Gamma need.
std::optional<Proof> open(const Statement& statement, const curve::SquareRoot& inputRoot,
                          const curve::SquareRoot& gammaRoot);
/// Likewise, and computes the roots.
std::vector<std::optional<Proof>> openAll(std::span<const Statement> statements);

struct Outcome {
  /// Empty unless the challenge is the hash of the proof's points.
  std::optional<VrfOutput> output;
  curve::AffinePoint h, v;
};

std::vector<Outcome> checkChallenges(std::span<const std::optional<Proof>> proofs);

}  // namespace perdix::crypto::vrf
