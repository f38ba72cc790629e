#include "crypto/ed25519.hpp"

#include <sodium.h>

#include "base/json.hpp"
#include "crypto/reference.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::crypto;
using namespace perdix::test;
using Mode = SignatureBatch::Mode;

namespace {

struct Signed {
  PublicKey key;
  Bytes message;
  Signature signature;

  Word r() const { return Word::from(ByteView(signature).first(32)); }
  Word s() const { return Word::from(ByteView(signature).last(32)); }
  Word h() const { return scalarOf(plainSha512({r(), key, message})); }
  void setS(const Word& s) { signature = Signature::from(joined({r(), s})); }
};

Signed honest(Noise& noise, const SigningKey& key) {
  const Bytes message = noise.bytes(noise.below(200));
  return {key.publicKey(), message, key.sign(message)};
}

/// A signature by someone who knows the logarithms of the prime-order parts of a key and an R of any form.
Signed crafted(Noise& noise, const Word& secret, const Word& key, const Word& nonce, const Word& r) {
  Signed made{key, noise.bytes(32), Signature::from(joined({r, Word{}}))};
  made.setS(multiplyAdd(made.h(), secret, nonce));
  return made;
}

Signed offBySmallOrder(Noise& noise, size_t inKey, size_t inR) {
  const Word secret = noise.scalar(), nonce = noise.scalar();
  return crafted(noise, secret, plus(timesBase(secret), smallOrderPoints()[inKey]), nonce,
                 plus(timesBase(nonce), smallOrderPoints()[inR]));
}

bool sodiumAccepts(const Signed& it) {
  return crypto_sign_ed25519_verify_detached(it.signature.data(), it.message.data(), it.message.size(),
                                             it.key.data()) == 0;
}

Word expectedR(const Signed& it) { return minus(timesBase(it.s()), times(it.h(), it.key)); }

bool plainByronAccepts(const Signed& it) { return it.s()[31] < 0x20 && isPoint(it.key) && expectedR(it) == it.r(); }

bool plainCofactoredAccepts(const Signed& it) {
  for (const Word& point : {it.key, it.r()}) {
    if (!isBelowP(point) || !isPoint(point) || timesEight(point) == kIdentity) return false;
  }
  return scalarOf(it.s()) == it.s() && timesEight(minus(expectedR(it), it.r())) == kIdentity;
}

/// Each signature's tag is its index.
std::optional<u64> firstInvalid(Mode mode, const std::vector<Signed>& all) {
  SignatureBatch batch(mode);
  for (const Signed& it : all) batch.add(it.key, it.message, it.signature, batch.size());
  return batch.firstInvalid();
}

void checkAgainstReferences(const Signed& it) {
  CAPTURE(it.key);
  CAPTURE(it.signature);
  CHECK(verifyEd25519(it.key, it.message, it.signature) == sodiumAccepts(it));
  CHECK(!firstInvalid(Mode::Exact, {it}) == sodiumAccepts(it));
  CHECK(!firstInvalid(Mode::Cofactored, {it}) == plainCofactoredAccepts(it));
  CHECK(verifyEd25519Byron(it.key, it.message, it.signature) == plainByronAccepts(it));
}

/// Every third is by the same key.
std::vector<Signed> honestBatch(Noise& noise, size_t size) {
  const SigningKey repeated = SigningKey::fromSeed(noise.word());
  std::vector<Signed> all;
  while (all.size() < size) {
    all.push_back(honest(noise, all.size() % 3 == 0 ? repeated : SigningKey::fromSeed(noise.word())));
  }
  return all;
}

}  // namespace

TEST_CASE("the cases of Taming the many EdDSAs") {
  NEEDS_SHARED_DATA();
  const Json cases = Json::parse(asText(sharedFile("conformance/ed25519-cases.json")));
  std::string exact, byron, cofactored;
  for (const Json& item : cases.items()) {
    const Signed it{PublicKey::fromHex(item["pub_key"].string()), fromHex(item["message"].string()),
                    Signature::fromHex(item["signature"].string())};
    exact += verifyEd25519(it.key, it.message, it.signature) ? 'V' : '-';
    byron += verifyEd25519Byron(it.key, it.message, it.signature) ? 'V' : '-';
    cofactored += firstInvalid(Mode::Cofactored, {it}) ? '-' : 'V';
    checkAgainstReferences(it);
  }
  CHECK(exact == "---V--------");
  CHECK(byron == "VVVV--V----V");
  CHECK(cofactored == "---VVV------");
}

TEST_CASE("honest signatures verify, and fail with one bit changed") {
  Noise noise(20);
  for (const Signed& good : honestBatch(noise, 60)) {
    REQUIRE(sodiumAccepts(good));
    checkAgainstReferences(good);
    std::vector<Signed> damaged(3, good);
    noise.flipBit(damaged[0].key);
    noise.flipBit(damaged[1].signature);
    damaged[2].message.push_back(0);
    for (const Signed& bad : damaged) {
      REQUIRE_FALSE(sodiumAccepts(bad));
      checkAgainstReferences(bad);
    }
  }
}

TEST_CASE("parts of small order get each rule's own verdict") {
  Noise noise(21);
  for (size_t inKey = 0; inKey < 8; inKey++) {
    for (size_t inR = 0; inR < 8; inR++) {
      for (int attempt = 0; attempt < 2; attempt++) checkAgainstReferences(offBySmallOrder(noise, inKey, inR));
    }
  }
}

TEST_CASE("edge encodings of the key and of R get each rule's own verdict") {
  Noise noise(22);
  const Word scalar = noise.scalar();
  for (const Word& edge : edgeEncodings()) {
    checkAgainstReferences(crafted(noise, {}, edge, scalar, timesBase(scalar)));
    checkAgainstReferences(crafted(noise, scalar, timesBase(scalar), {}, edge));
  }
}

TEST_CASE("only Byron takes an S of L or more, and only below 2^253") {
  Noise noise(23);
  Signed it = honestBatch(noise, 1).front();
  it.setS(plusOrder(it.s()));
  CHECK(verifyEd25519Byron(it.key, it.message, it.signature));
  CHECK_FALSE(verifyEd25519(it.key, it.message, it.signature));
  CHECK(firstInvalid(Mode::Cofactored, {it}) == 0);
  it.setS(plusOrder(it.s()));
  CHECK_FALSE(verifyEd25519Byron(it.key, it.message, it.signature));
}

TEST_CASE("one bad signature is found in any position") {
  Noise noise(24);
  for (const size_t size : {1, 2, 7, 130}) {
    const std::vector<Signed> good = honestBatch(noise, size);
    for (const Mode mode : {Mode::Cofactored, Mode::Exact}) {
      CHECK_FALSE(firstInvalid(mode, good));
      for (size_t position = 0; position < size; position++) {
        std::vector<Signed> all = good;
        if (position % 3 == 0) noise.flipBit(all[position].signature);
        if (position % 3 == 1) noise.flipBit(all[position].key);
        if (position % 3 == 2) all[position].message.push_back(1);
        CHECK(firstInvalid(mode, all) == position);
      }
    }
  }
}

TEST_CASE("a long batch names the earliest of its bad signatures") {
  Noise noise(25);
  const std::vector<Signed> few = honestBatch(noise, 5);
  std::vector<Signed> all(4100);
  for (size_t i = 0; i < all.size(); i++) all[i] = few[i % few.size()];
  for (const size_t position : {4099, 4096, 4095}) {
    all[position].message.push_back(1);
    CHECK(firstInvalid(Mode::Cofactored, all) == position);
  }
}

TEST_CASE("errors that cancel in a plain sum are found") {
  Noise noise(26);
  std::vector<Signed> all = honestBatch(noise, 8);
  const Word one{{1}}, error = noise.scalar();
  all[3].setS(multiplyAdd(one, error, all[3].s()));
  all[6].setS(multiplyAdd(negatedScalar(one), error, all[6].s()));
  CHECK(firstInvalid(Mode::Cofactored, all) == 3);
}

TEST_CASE("a verdict does not depend on the rest of the batch") {
  Noise noise(27);
  for (size_t part = 1; part < 8; part++) {
    std::vector<Signed> all = honestBatch(noise, 6);
    all[2] = offBySmallOrder(noise, 0, part);
    CHECK_FALSE(firstInvalid(Mode::Cofactored, all));
    CHECK(firstInvalid(Mode::Exact, all) == 2);
    all[4].message.push_back(1);
    CHECK(firstInvalid(Mode::Cofactored, all) == 4);
  }
}

TEST_CASE("a batch gives back the caller's tag, and is then empty") {
  Noise noise(28);
  const Signed it = honestBatch(noise, 1).front();
  for (const Mode mode : {Mode::Cofactored, Mode::Exact}) {
    SignatureBatch batch(mode);
    batch.add(it.key, it.message, it.signature, 9);
    batch.add(it.key, asBytes("another message"), it.signature, u64{1} << 40);
    batch.add(it.key, asBytes("a third"), it.signature, 3);
    CHECK(batch.firstInvalid() == u64{1} << 40);
    CHECK(batch.size() == 0);
    CHECK_FALSE(batch.firstInvalid());
  }
}
