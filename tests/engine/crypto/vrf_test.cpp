#include "crypto/vrf.hpp"

#include <sodium.h>

#include "crypto/reference.hpp"
#include "crypto/vrf_steps.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::crypto;
using namespace perdix::test;

namespace {

Word plainInputPoint(const Word& key, ByteView input) {
  FixedBytes<64> hash = plainSha512({Bytes{4, 1}, key, input});
  hash[31] &= 0x7f;
  Word point;
  crypto_core_ed25519_from_uniform(point.data(), hash.data());
  return point;
}

Bytes plainChallenge(const Word& h, const Word& gamma, const Word& u, const Word& v) {
  return copyOf(ByteView(plainSha512({Bytes{4, 2}, h, gamma, u, v})).first(16));
}

std::optional<VrfOutput> plainVerify(const Word& key, ByteView input, ByteView proof) {
  const Word gamma = Word::from(proof.first(32)), s = Word::from(proof.last(32));
  const ByteView c = proof.subspan(32, 16);
  if (!isBelowP(key) || !isPoint(key) || timesEight(key) == kIdentity) return std::nullopt;
  if (!isBelowP(gamma) || !isPoint(gamma) || scalarOf(s) != s) return std::nullopt;
  const Word h = plainInputPoint(key, input), minusC = negatedScalar(scalarOf(c));
  const Word u = plus(timesBase(s), times(minusC, key)), v = plus(times(s, h), times(minusC, gamma));
  if (!equal(plainChallenge(h, gamma, u, v), c)) return std::nullopt;
  return plainSha512({Bytes{4, 3}, timesEight(gamma)});
}

/// Whether the proof verifies, once ours and the plain VRF are seen to agree.
bool agreedVerdict(const Word& key, ByteView input, const VrfProof& proof) {
  CAPTURE(key);
  CAPTURE(proof);
  const std::optional<VrfOutput> expected = plainVerify(key, input, proof);
  CHECK(verifyVrf(key, input, proof) == expected);
  if (input.size() == sizeof(Hash32)) {
    const std::array claim{VrfClaim{key, Hash32::from(input), proof, expected.value_or(VrfOutput{})}};
    const std::optional<VrfHint> hint = makeVrfHints(claim).front();
    CHECK(hint.has_value() == expected.has_value());
    const VrfVerdict verdict = checkVrfWithHints(claim, std::array{hint.value_or(VrfHint{})});
    CHECK(verdict.firstInvalid.has_value() != expected.has_value());
    CHECK_FALSE(verdict.firstWrongHint);
  }
  return expected.has_value();
}

/// A proof for a key and a Gamma of any form, which guesses the parts of small order that U and V will have.
VrfProof crafted(Noise& noise, const Word& secret, const Word& h, const Word& gamma, const Word& inU = kIdentity,
                 const Word& inV = kIdentity) {
  const Word nonce = noise.scalar();
  const Bytes c = plainChallenge(h, gamma, plus(timesBase(nonce), inU), plus(times(nonce, h), inV));
  return VrfProof::from(joined({gamma, c, multiplyAdd(scalarOf(c), secret, nonce)}));
}

VrfClaim honestClaim(Noise& noise, const VrfSigningKey& key) {
  const Hash32 input = noise.word();
  return {key.publicKey(), input, key.prove(input), key.output(input)};
}

std::vector<VrfClaim> honestClaims(Noise& noise, size_t count) {
  const std::array keys{VrfSigningKey::fromSeed(noise.word()), VrfSigningKey::fromSeed(noise.word())};
  std::vector<VrfClaim> claims(count);
  for (VrfClaim& claim : claims) claim = honestClaim(noise, keys[noise.below(2)]);
  return claims;
}

std::vector<VrfHint> rightHints(std::span<const VrfClaim> claims) {
  std::vector<VrfHint> hints;
  for (const std::optional<VrfHint>& hint : makeVrfHints(claims)) hints.push_back(hint.value());
  return hints;
}

/// A well-formed hint that names any point as W. Its roots have other signs than the maker's would, so a verifier
/// that falls back on computing hints calls it wrong.
VrfHint hintNaming(const VrfClaim& claim, const Word& w) {
  using namespace curve;
  const SquareRoot root = squareRoots(std::array{ratioToMap(vrf::hashInput(claim.key, claim.input))}).front();
  const AffinePoint point = decode(w).value(), gamma = decode(Word::from(ByteView(claim.proof).first(32))).value();
  Word y = encodeField(point.y);
  if (!root.isSquare) y.back() |= 0x80;
  const Field otherSign = withParity(gamma.x, !isOdd(point.x));
  return VrfHint::from(joined({y, encodeField(withParity(root.value, isOdd(point.x)) + otherSign + point.x)}));
}

/// The W that makes a verifier take `v` for V, but for parts of small order. `v` and `gamma` have none.
Word wFor(const VrfClaim& claim, const Word& v, const Word& gamma) {
  const Word m{{static_cast<u8>(negatedScalar(scalarOf(ByteView(claim.proof).subspan(32, 16)))[0] % 8)}};
  Word inverseOfEight;
  crypto_core_ed25519_scalar_invert(inverseOfEight.data(), Word{{8}}.data());
  return times(inverseOfEight, minus(v, times(m, gamma)));
}

/// A claim by the key's holder, whose challenge is the hash of a true U and of any V.
VrfClaim claimHashing(const Word& secret, const Word& input, const Word& nonce, const Word& gamma, const Word& v) {
  const Word key = timesBase(secret);
  const Bytes c = plainChallenge(plainInputPoint(key, input), gamma, timesBase(nonce), v);
  return {key, input, VrfProof::from(joined({gamma, c, multiplyAdd(scalarOf(c), secret, nonce)})),
          plainSha512({Bytes{4, 3}, timesEight(gamma)})};
}

Bytes fieldOf(std::string_view text, const std::string& name) {
  const size_t start = text.find("\n" + name + ": ") + name.size() + 3;
  const std::string_view value = text.substr(start, text.find('\n', start) - start);
  return value == "empty" ? Bytes{} : fromHex(value);
}

}  // namespace

TEST_CASE("the draft 03 vectors of cardano-crypto-praos") {
  NEEDS_SHARED_DATA();
  int count = 0;
  for (const auto& [name, file] : sharedArchive("conformance/vrf-kes-bls.tar.zst")) {
    if (!name.starts_with("vrf/vrf_ver03")) continue;
    const std::string_view text = asText(file);
    const Bytes input = fieldOf(text, "alpha");
    const VrfProof proof = VrfProof::from(fieldOf(text, "pi"));
    const VrfOutput output = VrfOutput::from(fieldOf(text, "beta"));
    const VrfSigningKey key = VrfSigningKey::fromSeed(Hash32::from(fieldOf(text, "sk")));
    CHECK(key.publicKey() == PublicKey::from(fieldOf(text, "pk")));
    CHECK(key.prove(input) == proof);
    CHECK(key.output(input) == output);
    CHECK(verifyVrf(key.publicKey(), input, proof) == output);
    CHECK(plainVerify(key.publicKey(), input, proof) == output);
    count++;
  }
  CHECK(count == 7);
}

TEST_CASE("honest proofs verify, and fail with one bit changed") {
  Noise noise(30);
  for (int keys = 0; keys < 8; keys++) {
    const VrfSigningKey key = VrfSigningKey::fromSeed(noise.word());
    for (int uses = 0; uses < 6; uses++) {
      const VrfClaim good = honestClaim(noise, key);
      CHECK(agreedVerdict(good.key, good.input, good.proof));
      std::vector<VrfClaim> damaged(3, good);
      noise.flipBit(damaged[0].key);
      noise.flipBit(damaged[1].input);
      noise.flipBit(damaged[2].proof);
      for (const VrfClaim& bad : damaged) CHECK_FALSE(agreedVerdict(bad.key, bad.input, bad.proof));
    }
  }
}

TEST_CASE("a response of L or more is refused") {
  Noise noise(31);
  const VrfClaim claim = honestClaim(noise, VrfSigningKey::fromSeed(noise.word()));
  const ByteView proof = claim.proof;
  const Bytes malleated = joined({proof.first(48), plusOrder(Word::from(proof.last(32)))});
  CHECK_FALSE(agreedVerdict(claim.key, claim.input, VrfProof::from(malleated)));
}

TEST_CASE("parts of small order are multiplied by L - c, as in the node") {
  Noise noise(32);
  const Word secret = noise.scalar(), input = noise.word();
  // With the point of order two, L - c and -c differ in every proof, and each guess is right half of the time.
  for (const size_t part : {4, 2, 1}) {
    for (const bool inKey : {true, false}) {
      const Word& extra = smallOrderPoints()[part];
      const Word key = plus(timesBase(secret), inKey ? extra : kIdentity);
      const Word h = plainInputPoint(key, input);
      const Word gamma = plus(times(secret, h), inKey ? kIdentity : extra);
      int accepted = 0;
      for (int attempt = 0; attempt < 8 || (accepted == 0 && attempt < 200); attempt++) {
        const Word& guess = smallOrderPoints()[part * attempt % 8];
        const VrfProof proof = crafted(noise, secret, h, gamma, inKey ? guess : kIdentity, inKey ? kIdentity : guess);
        accepted += agreedVerdict(key, input, proof);
      }
      CHECK(accepted > 0);
    }
  }
}

TEST_CASE("edge encodings of the key and of Gamma are refused") {
  Noise noise(33);
  const Word secret = noise.scalar(), key = timesBase(secret), input = noise.word();
  for (const Word& edge : edgeEncodings()) {
    // With the identity as key and Gamma, the equations hold for anyone.
    CHECK_FALSE(agreedVerdict(edge, input, crafted(noise, {}, plainInputPoint(edge, input), kIdentity)));
    CHECK_FALSE(agreedVerdict(key, input, crafted(noise, secret, plainInputPoint(key, input), edge)));
  }
}

TEST_CASE("one false claim is found in any position") {
  Noise noise(34);
  const std::vector<VrfClaim> claims = honestClaims(noise, 70);
  const std::vector<VrfHint> hints = rightHints(claims);
  CHECK_FALSE(checkVrfWithHints({}, {}).firstInvalid);
  CHECK_FALSE(firstInvalidVrf({}));
  CHECK_FALSE(firstInvalidVrf(claims));
  for (size_t position = 0; position < claims.size(); position++) {
    std::vector<VrfClaim> all = claims;
    if (position % 4 == 0) noise.flipBit(all[position].output);
    if (position % 4 == 1) noise.flipBit(all[position].proof);
    if (position % 4 == 2) noise.flipBit(all[position].input);
    if (position % 4 == 3) noise.flipBit(all[position].key);
    // A later claim that fails at an earlier step must not hide it.
    if (position % 3 == 0) all.back().key = kIdentity;
    CHECK(firstInvalidVrf(all) == position);
    if (position % 5 != 0) continue;
    const VrfVerdict verdict = checkVrfWithHints(all, hints);
    CHECK(verdict.firstInvalid == position);
    CHECK_FALSE(verdict.firstWrongHint);
  }
}

TEST_CASE("a hint with any bit changed, or another proof's, is named and changes no verdict") {
  Noise noise(35);
  const std::vector<VrfClaim> claims = honestClaims(noise, 3);
  const std::vector<VrfHint> right = rightHints(claims);
  const auto wrongAmong = [&](const std::vector<VrfHint>& hints) {
    const VrfVerdict verdict = checkVrfWithHints(claims, hints);
    CHECK_FALSE(verdict.firstInvalid);
    return verdict.firstWrongHint;
  };
  CHECK_FALSE(wrongAmong(right));
  for (size_t bit = 0; bit < 8 * sizeof(VrfHint); bit++) {
    std::vector<VrfHint> hints = right;
    hints[bit % 3][bit / 8] ^= 1 << bit % 8;
    CHECK(wrongAmong(hints) == bit % 3);
  }
  CHECK(wrongAmong({right[0], right[2], right[1]}) == 1);
  CHECK(wrongAmong({right[0], right[1], VrfHint{}}) == 2);
  for (const Word& small : smallOrderPoints())
    CHECK(wrongAmong({hintNaming(claims[0], small), right[1], right[2]}) == 0);
}

TEST_CASE("a hint cannot pass off a false output, though the challenge matches it") {
  Noise noise(36);
  // Enough for the sum to use buckets.
  std::vector<VrfClaim> claims = honestClaims(noise, 66);
  std::vector<VrfHint> hints = rightHints(claims);
  const Word secret = noise.scalar(), input = noise.word(), nonce = noise.scalar();
  const Word h = plainInputPoint(timesBase(secret), input), v = times(nonce, h);
  for (const size_t position : {0, 30, 65}) {
    for (const bool isTrue : {false, true}) {
      const Word gamma = times(isTrue ? secret : noise.scalar(), h);
      claims[position] = claimHashing(secret, input, nonce, gamma, v);
      hints[position] = hintNaming(claims[position], wFor(claims[position], v, gamma));
      const VrfVerdict verdict = checkVrfWithHints(claims, hints);
      CHECK(verdict.firstInvalid == (isTrue ? std::nullopt : std::optional(position)));
      // Had the sum failed for a true claim, its hint would have been called wrong.
      if (isTrue || position == 0) CHECK_FALSE(verdict.firstWrongHint);
    }
  }
}

TEST_CASE("no part of small order, in Gamma, in V or in the hint, makes the verdict differ from the node's") {
  Noise noise(37);
  const Word secret = noise.scalar(), input = noise.word();
  const Word h = plainInputPoint(timesBase(secret), input), gamma = times(secret, h);
  int accepted = 0, refused = 0;
  for (const Word& inGamma : smallOrderPoints()) {
    for (const Word& inV : smallOrderPoints()) {
      const Word nonce = noise.scalar(), v = times(nonce, h);
      const VrfClaim claim = claimHashing(secret, input, nonce, plus(gamma, inGamma), plus(v, inV));
      const bool holds = agreedVerdict(claim.key, input, claim.proof);
      ++(holds ? accepted : refused);
      const Word w = wFor(claim, v, gamma);
      for (const Word& inHint : smallOrderPoints()) {
        const VrfVerdict verdict = checkVrfWithHints({&claim, 1}, std::array{hintNaming(claim, plus(w, inHint))});
        CHECK(verdict.firstInvalid.has_value() != holds);
        CHECK_FALSE(verdict.firstWrongHint);
      }
    }
  }
  CHECK(accepted > 1);
  CHECK(refused > 1);
}
