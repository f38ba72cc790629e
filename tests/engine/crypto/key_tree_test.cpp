// The two trees of keys: KES periods and BIP32 children.
#include "crypto/bip32.hpp"
#include "crypto/kes.hpp"
#include "crypto/reference.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::crypto;
using namespace perdix::test;

namespace {

/// The data of the Bech32 string in `name = "…"`.
Bytes goldenKey(std::string_view text, const std::string& name) {
  constexpr std::string_view kAlphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  constexpr size_t kChecksumSize = 6;
  const size_t start = text.find('1', text.find('"', text.find(name + " ="))) + 1;
  Bytes bytes;
  u32 bits = 0, count = 0;
  for (const char letter : text.substr(start, text.find('"', start) - start - kChecksumSize)) {
    bits = bits << 5 | kAlphabet.find(letter);
    count += 5;
    if (count >= 8) bytes.push_back(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace

TEST_CASE("KES signatures equal the Haskell library's") {
  NEEDS_SHARED_DATA();
  const auto files = sharedArchive("conformance/vrf-kes-bls.tar.zst");
  const KesSigningKey key = KesSigningKey::fromSeed(Hash32::from(asBytes("test string of 32 byte of lenght")));
  const ByteView message = asBytes("test message");
  for (const auto& [name, period] : {std::pair{"kes/key6Sig.bin", 0U}, {"kes/key6Sig5.bin", 5U}}) {
    const KesSignature signature = KesSignature::from(files.at(name));
    CHECK(key.sign(period, message) == signature);
    CHECK(verifyKes(key.publicKey(), period, message, signature));
  }
}

TEST_CASE("a KES signature holds for its own period and message only") {
  Noise noise(40);
  const KesSigningKey key = KesSigningKey::fromSeed(noise.word());
  const Word message = noise.word();
  for (u32 period = 0; period < kKesPeriods; period++) {
    const KesSignature signature = key.sign(period, message);
    CHECK(verifyKes(key.publicKey(), period, message, signature));
    CHECK_FALSE(verifyKes(key.publicKey(), period, noise.word(), signature));
    CHECK_FALSE(verifyKes(key.publicKey(), period ^ 1, message, signature));
    for (u32 height = 1; height < kKesDepth; height++) {
      CHECK_FALSE(openKes(key.publicKey(), period ^ 1 << height, signature));
    }
  }
}

TEST_CASE("every key on a KES path is checked") {
  Noise noise(41);
  const KesSigningKey key = KesSigningKey::fromSeed(noise.word());
  const KesSignature signature = key.sign(21, {});
  CHECK_FALSE(openKes(noise.word(), 21, signature));
  for (size_t i = sizeof(Signature); i < signature.size(); i++) {
    KesSignature damaged = signature;
    damaged[i] ^= 1;
    CHECK_FALSE(openKes(key.publicKey(), 21, damaged));
  }
}

TEST_CASE("KES periods past the last have the last leaf") {
  const KesSigningKey key = KesSigningKey::fromSeed({});
  for (const u32 period : {64U, 65U, 0xffff'ff00U}) {
    CHECK(verifyKes(key.publicKey(), period, {}, key.sign(63, {})));
    CHECK_FALSE(verifyKes(key.publicKey(), period, {}, key.sign(period % kKesPeriods, {})));
  }
}

TEST_CASE("child keys equal those of cardano-addresses") {
  NEEDS_SHARED_DATA();
  int count = 0;
  for (const auto& [name, file] : sharedArchive("wallet/cardano-addresses-golden.tar.zst")) {
    if (!name.ends_with("addresses.txt")) continue;
    const Bytes secret = goldenKey(asText(file), "accXPrv0");
    const ExtendedPublicKey account{timesBase(Word::from(ByteView(secret).first(32))),
                                    Hash32::from(ByteView(secret).last(32))};
    const ExtendedPublicKey external = deriveChild(account, 0).value();
    for (const u32 index : {0, 1, 1442}) {
      const ExtendedPublicKey child = deriveChild(external, index).value();
      CHECK(toHex(joined({child.key, child.chainCode})) == toHex(goldenKey(asText(file), format("addrXPub{}", index))));
    }
    count++;
  }
  CHECK(count == 6);
}

TEST_CASE("there is no public child of a hardened index, or of a key that is no point") {
  Noise noise(42);
  const ExtendedPublicKey parent{noise.point(), noise.word()};
  CHECK(deriveChild(parent, kFirstHardenedIndex - 1));
  CHECK_FALSE(deriveChild(parent, kFirstHardenedIndex));
  const Word noPoint{{2}};
  REQUIRE_FALSE(isPoint(noPoint));
  CHECK_FALSE(deriveChild({noPoint, parent.chainCode}, 0));
}

TEST_CASE("a KES path that was opened before vouches for no other path, period or root") {
  const KesSigningKey key = KesSigningKey::fromSeed(Hash32{{1}});
  KesPaths paths;
  const auto signsSecond = [&](const PublicKey& root, u32 period, const KesSignature& signature) {
    const std::optional<KesLeaf> leaf = paths.open(root, period, signature);
    return leaf && verifyEd25519(leaf->key, asBytes("second"), leaf->signature);
  };
  const KesSignature first = key.sign(5, asBytes("first")), second = key.sign(5, asBytes("second"));
  REQUIRE(paths.open(key.publicKey(), 5, first));
  CHECK(signsSecond(key.publicKey(), 5, second));
  CHECK_FALSE(signsSecond(key.publicKey(), 5, first));
  CHECK_FALSE(signsSecond(key.publicKey(), 4, second));
  CHECK_FALSE(paths.open(PublicKey{{2}}, 5, second));
  for (size_t byte = sizeof(Signature); byte < second.size(); byte += 31) {
    KesSignature damaged = second;
    damaged[byte] ^= 1;
    CHECK_FALSE(paths.open(key.publicKey(), 5, damaged));
  }
  CHECK(signsSecond(key.publicKey(), 6, key.sign(6, asBytes("second"))));
}
