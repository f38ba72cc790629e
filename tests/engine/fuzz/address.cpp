// An address, as bytes and as text.
#include "chain/properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace perdix;
  using namespace perdix::chain;
  const ByteView input(data, size);
  // The input also stands as a Byron address's attributes, since a checksum would stop any mutation of those.
  for (const Bytes& bytes : {copyOf(input), ByronAddress::encode(ByronAddress::Kind::Redeem, Hash32{}, input)}) {
    const bool ever = test::accepts([&] { Address::parse(bytes); });
    test::insist(ever || !test::accepts([&] { checkAddress(bytes, Era::Conway); }), "later eras only take less");
    if (ever) test::checkAcceptedAddress(bytes);
  }
  if (test::accepts([&] { parseRewardAccount(input); })) {
    test::insist(equal(toBytes(parseRewardAccount(input)), input), "a reward account has one encoding");
  }
  test::accepts([&] { decodeBech32(asText(input)); });
  if (test::accepts([&] { decodeBase58(asText(input)); })) {
    test::insist(encodeBase58(decodeBase58(asText(input))) == asText(input), "Base58 has one spelling");
  }
  return 0;
}
