// A forward-only CBOR reader over borrowed bytes. It copies nothing, so callers can hash exactly what they read.
//
// The bytes are hostile. No length is believed before it is compared with what remains, nothing recurses, and
// every failure is a `FormatError`. Like the Haskell ledger, it accepts integers and lengths that are not in their
// shortest form.
#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace perdix::cbor {

enum class Type : u8 { Unsigned, Negative, ByteString, Text, Array, Map, Tag, Simple };

/// How deep `skip` follows containers. A level takes at least a byte, so no transaction under 64 KiB reaches it;
/// the public networks allow 16 KiB.
constexpr size_t kMaxDepth = 65536;

/// The input ends inside an item.
class Truncated : public FormatError {
 public:
  Truncated() : FormatError("CBOR that is truncated") {}
};

/// What is left of an array's items or a map's entries.
struct Items {
  bool definite;
  size_t left;  ///< Zero if not definite. Never more than the bytes that remain.
};

class Reader {
 public:
  explicit Reader(ByteView bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool atEnd() const { return at_ == end_; }
  void expectEnd() const;
  const u8* position() const { return at_; }
  ByteView since(const u8* start) const { return {start, at_}; }
  ByteView rest() const { return {at_, end_}; }

  Type peek() const { return static_cast<Type>(peekByte() >> 5); }
  bool peekIndefinite() const { return (peekByte() & 31) == 31; }

  u64 uint() { return argument(Type::Unsigned); }
  /// An unsigned integer that must fit in T.
  template <class T>
  T uintAs() {
    const u64 value = uint();
    if (value != static_cast<T>(value)) throwOutOfRange(value);
    return static_cast<T>(value);
  }
  /// From -2^64 to 2^64 - 1.
  i128 integer() { return peek() == Type::Negative ? -1 - i128{argument(Type::Negative)} : i128{uint()}; }
  i64 int64();
  bool boolean();
  u64 tag() { return argument(Type::Tag); }
  void expectTag(u64 expected);

  /// Of definite length.
  ByteView bytes() { return take(argument(Type::ByteString)); }
  template <class Fixed>
  Fixed fixed() {
    return Fixed::from(bytes());
  }
  /// Of definite length, and valid UTF-8.
  std::string_view text();

  /// Consumes a null if one is next.
  bool null() { return consume(0xf6); }
  /// Consumes this tag if it is next.
  bool optionalTag(u64 wanted);

  Items array() { return open(Type::Array); }
  Items map() { return open(Type::Map); }
  /// The pieces of a byte or text string of indefinite length.
  Items pieces();
  /// Whether another item or entry follows, which the caller must then read. Consumes the closing break.
  bool next(Items& items) {
    if (!items.definite) return !consume(0xff);
    if (items.left == 0) return false;
    --items.left;
    return true;
  }

  /// Opens an array that must have `size` items. Read them all, then call `endRecord`.
  Items record(size_t size);
  void endRecord(const Items& record) {
    if (!record.definite) endIndefiniteRecord();
  }

  /// Passes over one whole item, and returns its bytes.
  ByteView skip();

 private:
  u8 peekByte() const {
    if (at_ == end_) throwTruncated();
    return *at_;
  }
  bool consume(u8 byte) {
    if (peekByte() != byte) return false;
    ++at_;
    return true;
  }
  ByteView take(u64 size) {
    if (size > static_cast<size_t>(end_ - at_)) throwTruncated();
    at_ += size;
    return {at_ - size, at_};
  }
  u64 argument(Type type) {
    // A head of another type leaves more than 31 here.
    const auto info = static_cast<u8>(peekByte() - (static_cast<u8>(type) << 5));
    if (info >= 24) return longArgument(type);
    ++at_;
    return info;
  }
  /// Reads any head but one whose argument is in its first byte.
  u64 longArgument(Type type);
  Items open(Type type);
  void endIndefiniteRecord();
  [[noreturn]] static void throwTruncated();
  [[noreturn]] void throwUnexpected(Type expected) const;
  [[noreturn]] static void throwOutOfRange(i128 value);

  const u8* at_;
  const u8* end_;
};

bool isUtf8(ByteView bytes);

}  // namespace perdix::cbor
