// Verifying without hints, and proving.
#include "crypto/vrf.hpp"

#include <sodium.h>

#include <algorithm>

#include "base/error.hpp"
#include "crypto/hash.hpp"
#include "crypto/vrf_steps.hpp"

namespace perdix::crypto {
namespace {

using namespace curve;
using namespace vrf;

/// The output of each proof that verifies.
std::vector<std::optional<VrfOutput>> outputsOf(std::span<const Statement> statements) {
  std::vector<std::optional<Proof>> proofs = openAll(statements);
  for (std::optional<Proof>& proof : proofs) {
    if (!proof) continue;
    proof->v = sumOfFew(
        std::array<Term<Point>, 2>{{{proof->response, proof->h}, {proof->minusChallenge, Point::from(proof->gamma)}}});
  }
  std::vector<std::optional<VrfOutput>> outputs;
  for (const Outcome& outcome : checkChallenges(proofs)) outputs.push_back(outcome.output);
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
  for (size_t first = 0; first < claims.size(); first += kProofsAtOnce) {
    const auto group = claims.subspan(first, std::min(kProofsAtOnce, claims.size() - first));
    const std::vector<std::optional<VrfOutput>> outputs = outputsOf(statementsOf(group));
    for (size_t i = 0; i < group.size(); i++) {
      if (outputs[i] != group[i].output) return first + i;
    }
  }
  return std::nullopt;
}

std::optional<VrfOutput> verifyVrf(const PublicKey& key, ByteView input, const VrfProof& proof) {
  return outputsOf(std::array{Statement{key, hashInput(key, input), proof}}).front();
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
