// A ratio on the wire is two integers of any size and sign. Only its lowest terms must fit in 64 bits.
#include <limits>

#include "base/big_int.hpp"
#include "chain/decoder.hpp"

namespace perdix::chain {
namespace {

/// Bounds the time taken by a common divisor. No public network has allowed a longer transaction.
constexpr size_t kMostBignumBytes = 16384;

BigInt readInteger(Decoder& in) {
  if (in.peek() == cbor::Type::Unsigned) return in.uint();
  if (in.peek() == cbor::Type::Negative) return -1 - BigInt(static_cast<u64>(-1 - in.integer()));
  const u8 head = in.rest()[0];
  if (head != 0xc2 && head != 0xc3) malformed("a ratio of something other than integers");
  in.tag();
  const ByteView digits = in.bytes();
  if (digits.size() > kMostBignumBytes) malformed("a ratio with a term of {} bytes", digits.size());
  BigInt magnitude;
  if (!digits.empty()) import_bits(magnitude, digits.begin(), digits.end(), 8);
  return head == 0xc2 ? magnitude : -1 - magnitude;
}

}  // namespace

Ratio readRatio(Decoder& in) {
  in.expectTag(30);
  const cbor::Items record = in.record(2);
  BigInt numerator = readInteger(in);
  BigInt denominator = readInteger(in);
  in.endRecord(record);

  if (denominator == 0) malformed("a ratio whose denominator is zero");
  if (numerator.sign() * denominator.sign() < 0) malformed("a negative ratio");
  const BigInt divisor = gcd(abs(numerator), abs(denominator));
  numerator = abs(numerator) / divisor;
  denominator = abs(denominator) / divisor;
  if (std::max(numerator, denominator) > std::numeric_limits<u64>::max()) malformed("a ratio beyond 64 bits");
  return {static_cast<u64>(numerator), static_cast<u64>(denominator)};
}

Ratio readUnitRatio(Decoder& in) {
  const Ratio ratio = readRatio(in);
  if (ratio.numerator > ratio.denominator) malformed("the ratio {}/{} is over 1", ratio.numerator, ratio.denominator);
  return ratio;
}

}  // namespace perdix::chain
