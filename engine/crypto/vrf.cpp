// The key is Y = xB, and an input hashes to a point H. A proof is Gamma = xH, a 128-bit challenge c and a response s.
// It verifies if c is the hash of H, Gamma, U = sB - cY and V = sH - cGamma. The output is the hash of 8Gamma.
//
// U and V are hashed, so each must be computed exactly, and proofs cannot be summed as signatures can. What they share
// is the inversion that encoding needs.
#include "crypto/vrf.hpp"

#include <sodium.h>

#include <algorithm>

#include "base/error.hpp"
#include "crypto/curve/key_cache.hpp"
#include "crypto/hash.hpp"

namespace perdix::crypto {
namespace {

using namespace curve;
using Challenge = FixedBytes<16>;

/// Enough to make the shared inversion negligible, and few enough to stay in the processor's cache.
constexpr size_t kProofsAtOnce = 64;

/// Each hash starts with the suite's number, and one for its purpose.
constexpr std::array<u8, 2> kInputPrefix{4, 1}, kChallengePrefix{4, 2}, kOutputPrefix{4, 3};

KeyCache& proverCache() {
  static KeyCache cache(1024);
  return cache;
}

EncodedPoint gammaOf(const VrfProof& proof) { return EncodedPoint::from(ByteView(proof).first<32>()); }
Challenge challengeOf(const VrfProof& proof) { return Challenge::from(ByteView(proof).subspan<32, 16>()); }
std::span<const u8, 32> responseOf(const VrfProof& proof) { return ByteView(proof).last<32>(); }

Hash32 hashInput(const PublicKey& key, ByteView input) {
  return Hash32::from(ByteView(sha512({kInputPrefix, key, input})).first<32>());
}

Challenge hashPoints(const EncodedPoint& h, const EncodedPoint& gamma, const EncodedPoint& u, const EncodedPoint& v) {
  return Challenge::from(ByteView(sha512({kChallengePrefix, h, gamma, u, v})).first<16>());
}

VrfOutput hashOutput(const EncodedPoint& eightGamma) { return sha512({kOutputPrefix, eightGamma}); }

struct Statement {
  PublicKey key;
  ByteView input;
  VrfProof proof;
};

/// The outputs of the proofs before the first that does not verify.
std::vector<VrfOutput> verifyWhileValid(std::span<const Statement> statements) {
  std::vector<Hash32> inputHashes;
  std::vector<EncodedPoint> encodedGammas;
  for (const Statement& statement : statements) {
    inputHashes.push_back(hashInput(statement.key, statement.input));
    encodedGammas.push_back(gammaOf(statement.proof));
  }
  const std::vector<Point> inputPoints = mapToCurve(inputHashes);
  const std::vector<std::optional<AffinePoint>> gammas = decodeAll(encodedGammas);

  enum : size_t { kH, kU, kV, kEightGamma, kPointsPerProof };
  std::vector<Point> points;
  points.reserve(statements.size() * kPointsPerProof);
  for (size_t i = 0; i < statements.size(); i++) {
    const std::optional<PreparedKey> key = proverCache().prepare(statements[i].key);
    const std::optional<Scalar> response = Scalar::fromCanonical(responseOf(statements[i].proof));
    if (!key || !key->isStrong || !response || !gammas[i] || !isCanonical(encodedGammas[i])) break;
    // The node multiplies by L - c, which is not the same as subtracting if Y or Gamma has a part of small order. It
    // costs only one more addition, since bits 129 to 251 of L - c are all alike.
    const Scalar minusChallenge = -Scalar::reduce(challengeOf(statements[i].proof));
    const Point gamma = Point::from(*gammas[i]);
    const Point u = baseTimes(*response) + key->times(minusChallenge);
    const Point v = sumOfFew(std::array<Term<Point>, 2>{{{*response, inputPoints[i]}, {minusChallenge, gamma}}});
    points.insert(points.end(), {inputPoints[i], u, v, timesCofactor(gamma)});
  }

  const std::vector<EncodedPoint> encoded = encodeAll(points);
  std::vector<VrfOutput> outputs;
  for (size_t i = 0; i < encoded.size() / kPointsPerProof; i++) {
    const auto own = std::span(encoded).subspan(i * kPointsPerProof, kPointsPerProof);
    if (hashPoints(own[kH], encodedGammas[i], own[kU], own[kV]) != challengeOf(statements[i].proof)) break;
    outputs.push_back(hashOutput(own[kEightGamma]));
  }
  return outputs;
}

EncodedPoint inputPoint(const PublicKey& key, ByteView input) {
  return encode(mapToCurve(std::array{hashInput(key, input)}).front());
}

/// Secret scalars go to libsodium, which takes constant time. It fails only on a zero scalar or the identity.
void expectProduct(int status) {
  if (status != 0) throw Error(Fault::Input, "This VRF key cannot prove this input.");
}

EncodedPoint secretTimes(const Scalar& secret, const EncodedPoint& point) {
  EncodedPoint product;
  expectProduct(crypto_scalarmult_ed25519_noclamp(product.data(), secret.bytes().data(), point.data()));
  return product;
}

EncodedPoint secretTimesBase(const Scalar& secret) {
  EncodedPoint product;
  expectProduct(crypto_scalarmult_ed25519_base_noclamp(product.data(), secret.bytes().data()));
  return product;
}

VrfProof proofOf(const EncodedPoint& gamma, const Challenge& challenge, const Scalar& nonce, const Scalar& secret) {
  Bytes proof = copyOf(gamma);
  append(proof, challenge);
  append(proof, (nonce + Scalar::reduce(challenge) * secret).bytes());
  return VrfProof::from(proof);
}

}  // namespace

std::optional<size_t> firstInvalidVrf(std::span<const VrfClaim> claims) {
  std::vector<Statement> statements;
  for (size_t first = 0; first < claims.size(); first += kProofsAtOnce) {
    const auto group = claims.subspan(first, std::min(kProofsAtOnce, claims.size() - first));
    statements.clear();
    for (const VrfClaim& claim : group) statements.push_back({claim.key, claim.input, claim.proof});
    const std::vector<VrfOutput> outputs = verifyWhileValid(statements);
    for (size_t i = 0; i < group.size(); i++) {
      if (i == outputs.size() || outputs[i] != group[i].output) return first + i;
    }
  }
  return std::nullopt;
}

std::optional<VrfOutput> verifyVrf(const PublicKey& key, ByteView input, const VrfProof& proof) {
  const std::vector<VrfOutput> outputs = verifyWhileValid(std::array{Statement{key, input, proof}});
  if (outputs.empty()) return std::nullopt;
  return outputs.front();
}

VrfSigningKey VrfSigningKey::fromSeed(const Hash32& seed) {
  const FixedBytes<64> expanded = sha512({seed});
  VrfSigningKey key;
  key.secret_ = FixedBytes<32>::from(ByteView(expanded).first<32>());
  // Clamped as an Ed25519 secret is: a multiple of eight, of exactly 255 bits.
  key.secret_.front() &= 0xf8;
  key.secret_.back() = (key.secret_.back() & 0x3f) | 0x40;
  key.nonceKey_ = FixedBytes<32>::from(ByteView(expanded).last<32>());
  key.publicKey_ = secretTimesBase(Scalar::reduce(key.secret_));
  return key;
}

VrfProof VrfSigningKey::prove(ByteView input) const {
  const Scalar secret = Scalar::reduce(secret_);
  const EncodedPoint h = inputPoint(publicKey_, input);
  const EncodedPoint gamma = secretTimes(secret, h);
  const Scalar nonce = Scalar::reduce(sha512({nonceKey_, h}));
  const Challenge challenge = hashPoints(h, gamma, secretTimesBase(nonce), secretTimes(nonce, h));
  return proofOf(gamma, challenge, nonce, secret);
}

std::pair<VrfProof, VrfOutput> VrfSigningKey::proveCarelessly(ByteView input) const {
  static const Scalar nonce = Scalar::reduce(std::array<u8, 1>{1});
  static const EncodedPoint base = encode(baseTimes(nonce));
  const Scalar secret = Scalar::reduce(secret_);
  const Point h = mapToCurve(std::array{hashInput(publicKey_, input)}).front();
  const Point gamma = sumOfFew(std::array<Term<Point>, 1>{{{secret, h}}});
  enum : size_t { kH, kGamma, kEightGamma };
  const std::vector<EncodedPoint> encoded = encodeAll(std::array{h, gamma, timesCofactor(gamma)});
  const Challenge challenge = hashPoints(encoded[kH], encoded[kGamma], base, encoded[kH]);
  return {proofOf(encoded[kGamma], challenge, nonce, secret), hashOutput(encoded[kEightGamma])};
}

VrfOutput VrfSigningKey::output(ByteView input) const {
  const Scalar cofactor = Scalar::reduce(std::array<u8, 1>{8});
  return hashOutput(secretTimes(Scalar::reduce(secret_) * cofactor, inputPoint(publicKey_, input)));
}

}  // namespace perdix::crypto
