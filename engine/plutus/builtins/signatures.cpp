// The builtins that verify signatures. A key or signature that cannot be parsed fails the script, while one that
// merely does not verify gives `False`.
#include <secp256k1.h>
#include <secp256k1_schnorrsig.h>

#include "crypto/ed25519.hpp"
#include "plutus/builtins/call.hpp"

/// The crate that carries libsecp256k1 puts its version in every name.
#define SECP256K1(name) rustsecp256k1_v0_14_##name

namespace perdix::plutus::builtins {
namespace {

constexpr const char* kBadKey = "a malformed key";
constexpr const char* kBadSignature = "a malformed signature";

struct Signed {
  ByteView key;
  ByteView message;
  ByteView signature;
};

Signed paidOperands(const Call& call, size_t keySize) {
  constexpr size_t kSignatureSize = 64;
  const Signed operands{call.bytes(0), call.boundedBytes(1), call.bytes(2)};
  call.pay({sizeOf(operands.key), sizeOf(operands.message), sizeOf(operands.signature)});
  call.require(operands.key.size() == keySize, kBadKey);
  call.require(operands.signature.size() == kSignatureSize, kBadSignature);
  return operands;
}

}  // namespace

Value verifyEd25519Signature(const Call& call) {
  const auto [key, message, signature] = paidOperands(call, 32);
  return Value::ofBool(
      crypto::verifyEd25519(crypto::PublicKey::from(key), message, crypto::Signature::from(signature)));
}

Value verifyEcdsaSecp256k1Signature(const Call& call) {
  const auto [key, hash, signature] = paidOperands(call, 33);
  const auto* const context = SECP256K1(context_static);
  SECP256K1(pubkey) parsedKey;
  SECP256K1(ecdsa_signature) parsedSignature;
  call.require(SECP256K1(ec_pubkey_parse)(context, &parsedKey, key.data(), key.size()), kBadKey);
  call.require(SECP256K1(ecdsa_signature_parse_compact)(context, &parsedSignature, signature.data()), kBadSignature);
  call.require(hash.size() == 32, "a message that is not a 32-byte hash");
  return Value::ofBool(SECP256K1(ecdsa_verify)(context, &parsedSignature, hash.data(), &parsedKey));
}

Value verifySchnorrSecp256k1Signature(const Call& call) {
  const auto [key, message, signature] = paidOperands(call, 32);
  const auto* const context = SECP256K1(context_static);
  SECP256K1(xonly_pubkey) parsedKey;
  call.require(SECP256K1(xonly_pubkey_parse)(context, &parsedKey, key.data()), kBadKey);
  return Value::ofBool(
      SECP256K1(schnorrsig_verify)(context, signature.data(), message.data(), message.size(), &parsedKey));
}

}  // namespace perdix::plutus::builtins
