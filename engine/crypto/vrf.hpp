// The verifiable random function of Praos: ECVRF-ED25519-SHA512-Elligator2 of draft-irtf-cfrg-vrf-03, with exactly the
// verdicts of Cardano's libsodium fork.
#pragma once

#include "crypto/ed25519.hpp"

namespace perdix::crypto {

using VrfProof = FixedBytes<80>;
using VrfOutput = FixedBytes<64>;

/// Holds if the proof verifies and yields that output.
struct VrfClaim {
  PublicKey key;
  Hash32 input;
  VrfProof proof;
  VrfOutput output;
};

/// The index of the first claim that does not hold. Cheaper than checking each alone, and safe on any thread.
std::optional<size_t> firstInvalidVrf(std::span<const VrfClaim> claims);

/// The output, if the proof verifies.
std::optional<VrfOutput> verifyVrf(const PublicKey& key, ByteView input, const VrfProof& proof);

/// Bytes that spare a verifier most of a proof's cost. Anyone can make them, and they need not be trusted
/// (vrf_hints.cpp).
using VrfHint = FixedBytes<64>;

/// The hint of each claim, or nothing for one that does not hold. It costs a little more than verifying them.
std::vector<std::optional<VrfHint>> makeVrfHints(std::span<const VrfClaim> claims);

struct VrfVerdict {
  /// That of `firstInvalidVrf`, whatever the hints are, except with probability 2^-127.
  std::optional<size_t> firstInvalid;
  /// The first claim that holds, of those before `firstInvalid`, whose hint was of no use and is not the right one.
  std::optional<size_t> firstWrongHint;
};

/// There is a hint for each claim. Hundreds of claims at once cost least.
VrfVerdict checkVrfWithHints(std::span<const VrfClaim> claims, std::span<const VrfHint> hints);

/// For private networks and tests.
class VrfSigningKey {
 public:
  static VrfSigningKey fromSeed(const Hash32& seed);

  PublicKey publicKey() const { return publicKey_; }
  VrfProof prove(ByteView input) const;
  /// What the proof would yield, at under half of its cost.
  VrfOutput output(ByteView input) const;
  /// Both for one multiplication, by a nonce of 1. The proof costs a verifier as much as any, and gives the key away.
  std::pair<VrfProof, VrfOutput> proveCarelessly(ByteView input) const;

 private:
  VrfSigningKey() = default;

  FixedBytes<32> secret_{};
  FixedBytes<32> nonceKey_{};
  PublicKey publicKey_{};
};

}  // namespace perdix::crypto
