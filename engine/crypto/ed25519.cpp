// A signature (R, S) by key A holds if SB - hA = R, where h is the hash of R, A and the message.
#include "crypto/ed25519.hpp"

#include <sodium.h>

#include <algorithm>
#include <map>
#include <utility>

#include "crypto/batch_weights.hpp"
#include "crypto/curve/key_cache.hpp"
#include "crypto/hash.hpp"

namespace perdix::crypto {
namespace {

using namespace curve;
using Claim = SignatureBatch::Claim;

/// Bounds the working memory of a batch. Longer sums gain little.
constexpr size_t kClaimsAtOnce = 4096;

KeyCache& signerCache() {
  static KeyCache cache(256);
  return cache;
}

EncodedPoint commitmentOf(const Signature& signature) { return EncodedPoint::from(ByteView(signature).first<32>()); }
std::span<const u8, 32> responseOf(const Signature& signature) { return ByteView(signature).last<32>(); }

Claim claimOf(const PublicKey& key, ByteView message, const Signature& signature) {
  return {key, signature, sha512({commitmentOf(signature), key, message})};
}

/// SB - hA
Point expectedCommitment(const Claim& claim, const PreparedKey& key, const Scalar& response) {
  return baseTimes(response) - key.times(Scalar::reduce(claim.digest));
}

std::optional<size_t> firstInvalidExactly(std::span<const Claim> claims) {
  std::vector<Point> expected;
  for (const Claim& claim : claims) {
    const std::optional<Scalar> response = Scalar::fromCanonical(responseOf(claim.signature));
    const std::optional<PreparedKey> key = signerCache().prepare(claim.key);
    if (!response || !key || !key->isStrong) break;
    const Point commitment = expectedCommitment(claim, *key, *response);
    if (hasSmallOrder(commitment)) break;
    expected.push_back(commitment);
  }
  const std::vector<EncodedPoint> encoded = encodeAll(expected);
  for (size_t i = 0; i < claims.size(); i++) {
    if (i == encoded.size() || encoded[i] != commitmentOf(claims[i].signature)) return i;
  }
  return std::nullopt;
}

/// Empty unless every point is canonically encoded, on the curve and not of small order.
std::optional<Point> sumOfStrongPoints(std::span<const Scalar> scalars, std::span<const EncodedPoint> encoded) {
  const std::vector<std::optional<AffinePoint>> points = decodeAll(encoded);
  std::vector<Term<AffinePoint>> terms(points.size());
  for (size_t i = 0; i < points.size(); i++) {
    if (!points[i] || !isCanonical(encoded[i]) || hasSmallOrder(*points[i])) return std::nullopt;
    terms[i] = {scalars[i], *points[i]};
  }
  return sumOfMany(terms);
}

/// Whether the weighted sum of all SB - hA - R has small order. A repeated key is decoded and multiplied once.
bool allHoldCofactored(std::span<const Claim> claims) {
  const std::vector<Scalar> weights = batchWeights({bytesOf(claims)}, claims.size());
  Scalar baseWeight;
  std::vector<EncodedPoint> commitments, keys;
  std::vector<Scalar> keyWeights;
  std::map<PublicKey, size_t> keyIndex;
  for (size_t i = 0; i < claims.size(); i++) {
    const Claim& claim = claims[i];
    const std::optional<Scalar> response = Scalar::fromCanonical(responseOf(claim.signature));
    if (!response) return false;
    baseWeight = baseWeight + weights[i] * *response;
    commitments.push_back(commitmentOf(claim.signature));
    const Scalar keyWeight = weights[i] * Scalar::reduce(claim.digest);
    if (const auto [known, isNew] = keyIndex.emplace(claim.key, keys.size()); isNew) {
      keys.push_back(claim.key);
      keyWeights.push_back(keyWeight);
    } else {
      keyWeights[known->second] = keyWeights[known->second] + keyWeight;
    }
  }
  const std::optional<Point> keySum = sumOfStrongPoints(keyWeights, keys);
  const std::optional<Point> commitmentSum = sumOfStrongPoints(weights, commitments);
  return keySum && commitmentSum && hasSmallOrder(baseTimes(baseWeight) - *keySum - *commitmentSum);
}

/// Settles a failed batch by halves, down to a single signature, whose equation no weight below L can change.
std::optional<size_t> firstInvalidCofactored(std::span<const Claim> claims) {
  if (allHoldCofactored(claims)) return std::nullopt;
  size_t first = 0;
  for (size_t count = claims.size(); count > 1;) {
    const size_t half = count / 2;
    if (allHoldCofactored(claims.subspan(first, half))) {
      first += half;
      count -= half;
    } else {
      count = half;
    }
  }
  return first;
}

}  // namespace

bool verifyEd25519(const PublicKey& key, ByteView message, const Signature& signature) {
  const Claim claim = claimOf(key, message, signature);
  return !firstInvalidExactly({&claim, 1});
}

bool verifyEd25519Byron(const PublicKey& key, ByteView message, const Signature& signature) {
  constexpr u8 kBitsAbove253 = 0xe0;
  if ((signature.back() & kBitsAbove253) != 0) return false;
  const std::optional<PreparedKey> prepared = signerCache().prepare(key);
  if (!prepared) return false;
  const Scalar response = Scalar::reduce(responseOf(signature));
  return encode(expectedCommitment(claimOf(key, message, signature), *prepared, response)) == commitmentOf(signature);
}

void SignatureBatch::add(const PublicKey& key, ByteView message, const Signature& signature, u64 tag) {
  claims_.push_back(claimOf(key, message, signature));
  tags_.push_back(tag);
}

std::optional<u64> SignatureBatch::firstInvalid() {
  const std::vector<Claim> claims = std::exchange(claims_, {});
  const std::vector<u64> tags = std::exchange(tags_, {});
  const auto check = mode_ == Mode::Exact ? firstInvalidExactly : firstInvalidCofactored;
  for (size_t first = 0; first < claims.size(); first += kClaimsAtOnce) {
    const size_t count = std::min(kClaimsAtOnce, claims.size() - first);
    if (const std::optional<size_t> bad = check(std::span(claims).subspan(first, count))) return tags[first + *bad];
  }
  return std::nullopt;
}

SigningKey SigningKey::fromSeed(const Hash32& seed) {
  SigningKey key;
  PublicKey publicKey;
  crypto_sign_ed25519_seed_keypair(publicKey.data(), key.seedAndPublicKey_.data(), seed.data());
  return key;
}

PublicKey SigningKey::publicKey() const { return PublicKey::from(ByteView(seedAndPublicKey_).last<32>()); }

Signature SigningKey::sign(ByteView message) const {
  Signature signature;
  crypto_sign_ed25519_detached(signature.data(), nullptr, message.data(), message.size(), seedAndPublicKey_.data());
  return signature;
}

}  // namespace perdix::crypto
