#include "crypto/vrf.hpp"

#include <sodium.h>

#include "crypto/reference.hpp"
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
  const std::array keys{VrfSigningKey::fromSeed(noise.word()), VrfSigningKey::fromSeed(noise.word())};
  std::vector<VrfClaim> claims(70);
  for (VrfClaim& claim : claims) claim = honestClaim(noise, keys[noise.below(2)]);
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
  }
}
