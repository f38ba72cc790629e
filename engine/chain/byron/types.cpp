#include "chain/byron/types.hpp"

#include "cbor/writer.hpp"
#include "crypto/ed25519.hpp"
#include "crypto/hash.hpp"

namespace perdix::chain {

KeyHash hashOf(const ByronKey& key) { return crypto::blake2b224(crypto::sha3_256(cbor::Writer().bytes(key).view())); }

Bytes byronSignedMessage(ByronSignTag tag, ByteView magic, std::initializer_list<ByteView> parts) {
  Bytes message{static_cast<u8>(tag)};
  append(message, magic);
  for (const ByteView part : parts) append(message, part);
  return message;
}

bool isSignedBy(ByteView key, ByteView message, const ByronSignature& signature) {
  return crypto::verifyEd25519Byron(crypto::PublicKey::from(key.first(sizeof(crypto::PublicKey))), message, signature);
}

Bytes ByronDelegation::signedMessage(ByteView magic) const {
  Bytes grant = copyOf(asBytes("00"));
  append(grant, delegate);
  append(grant, encodedEpoch);
  return byronSignedMessage(ByronSignTag::Certificate, magic, {cbor::Writer().bytes(grant).view()});
}

}  // namespace perdix::chain
