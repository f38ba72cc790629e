#include "forge/bulk/key_table.hpp"

#include "crypto/curve/encoding.hpp"
#include "crypto/curve/multiply.hpp"
#include "crypto/hash.hpp"

namespace perdix::forge::bulk {
namespace {

using crypto::curve::Scalar;

constexpr u32 kNonces = 1 << 16;
/// They share one inversion.
constexpr size_t kKeysAtOnce = 1024;

Scalar scalarOf(u32 number) {
  FixedBytes<4> bytes;
  writeBigEndian(bytes, number);
  std::ranges::reverse(bytes);
  return Scalar::reduce(bytes);
}

}  // namespace

KeyTable::KeyTable(const Hash32& seed) : firstSecret_(Scalar::reduce(seed)) { fresh(kNonces); }

KeyNumber KeyTable::fresh(size_t count) {
  handedOut_ += count;
  while (entries_.size() < handedOut_) extend();
  return static_cast<KeyNumber>(handedOut_ - count);
}

KeyNumber KeyTable::adopt(const TreeKey& key) {
  const KeyNumber number = fresh();
  entries_[number] = {key.key(), key.hash()};
  adopted_.emplace(number, key);
  return number;
}

KeyWitness KeyTable::witness(KeyNumber key, const TxId& id) {
  if (const auto adopted = adopted_.find(key); adopted != adopted_.end()) return adopted->second.witness(id);
  const KeyNumber nonce = signatures_++ % kNonces;
  const crypto::PublicKey& commitment = entries_[nonce].key;
  KeyWitness witness{entries_[key].key};
  const Scalar challenge = Scalar::reduce(crypto::sha512({commitment, witness.key, id}));
  const Scalar response = secret(nonce) + challenge * secret(key);
  std::ranges::copy(response.bytes(), std::ranges::copy(commitment, witness.signature.begin()).out);
  return witness;
}

void KeyTable::extend() {
  using namespace crypto::curve;
  const Addend base = toAddend(baseTimes(scalarOf(1)));
  Point point = baseTimes(secret(static_cast<KeyNumber>(entries_.size())));
  std::vector<Point> points;
  points.reserve(kKeysAtOnce);
  for (; points.size() < kKeysAtOnce; point.add(base)) points.push_back(point);
  for (const EncodedPoint& key : encodeAll(points)) entries_.push_back({key, crypto::blake2b224(key)});
}

Scalar KeyTable::secret(KeyNumber key) const { return firstSecret_ + scalarOf(key); }

}  // namespace perdix::forge::bulk
