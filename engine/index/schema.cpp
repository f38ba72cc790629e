#include "index/schema.hpp"

namespace perdix::index {
namespace {

template <size_t N>
Label labelOf(char kind, const FixedBytes<N>& subject) {
  return {checksum(joinKey(numberKey<1>(static_cast<u8>(kind)), subject)) >> (64 - 8 * Label::kSize)};
}

}  // namespace

Label Label::payment(const Credential& credential) { return labelOf('p', keyOf(credential)); }
Label Label::stake(const Credential& credential) { return labelOf('s', keyOf(credential)); }
Label Label::stakeless(const Credential& script) { return labelOf('n', keyOf(script)); }
Label Label::transaction(const TxId& id) { return labelOf('t', id); }
Label Label::token(ByteView policy, ByteView name) {
  return labelOf('a', joinKey(numberKey<8>(checksum(policy)), numberKey<8>(checksum(name))));
}
Label Label::block(const Hash32& hash) { return labelOf('b', hash); }
Label Label::height(u64 height) { return labelOf('h', numberKey<8>(height)); }
Label Label::slot(Slot slot) { return labelOf('l', numberKey<8>(slot.number())); }

FixedBytes<Label::kSize> Label::prefix() const { return numberKey<kSize>(hash); }

}  // namespace perdix::index
