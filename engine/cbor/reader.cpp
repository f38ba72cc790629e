#include "cbor/reader.hpp"

#include <bit>
#include <limits>

namespace perdix::cbor {
namespace {

std::string_view nameOf(Type type) {
  constexpr std::string_view names[] = {
      "an unsigned integer", "a negative integer", "a byte string", "a text string", "an array", "a map", "a tag",
      "a simple value"};
  return names[static_cast<size_t>(type)];
}

static_assert(std::endian::native == std::endian::little);

template <class Word>
Word load(ByteView bytes) {
  Word word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

}  // namespace

void Reader::expectEnd() const {
  if (!atEnd()) throw FormatError(format("{} bytes follow the end of the CBOR item", rest().size()));
}

i64 Reader::int64() {
  const i128 value = integer();
  if (value < std::numeric_limits<i64>::min() || value > std::numeric_limits<i64>::max()) throwOutOfRange(value);
  return static_cast<i64>(value);
}

bool Reader::boolean() {
  if (consume(0xf5)) return true;
  if (consume(0xf4)) return false;
  throw FormatError(format("expected true or false, found {}", nameOf(peek())));
}

void Reader::expectTag(u64 expected) {
  if (const u64 found = tag(); found != expected)
    throw FormatError(format("expected tag {}, found {}", expected, found));
}

bool Reader::optionalTag(u64 wanted) {
  if (peek() != Type::Tag) return false;
  Reader ahead = *this;
  if (ahead.tag() != wanted) return false;
  *this = ahead;
  return true;
}

std::string_view Reader::text() {
  const ByteView bytes = take(argument(Type::Text));
  if (!isUtf8(bytes)) throw FormatError("a text string that is not UTF-8");
  return asText(bytes);
}

Items Reader::pieces() {
  if (!consume(0x5f) && !consume(0x7f)) throw FormatError("expected a string of indefinite length");
  return {false, 0};
}

Items Reader::open(Type type) {
  if (consume(static_cast<u8>(static_cast<u8>(type) << 5 | 31))) return {false, 0};
  const u64 size = argument(type);
  if (size > rest().size()) throwTruncated();
  return {true, static_cast<size_t>(size)};
}

Items Reader::record(size_t size) {
  const Items items = array();
  if (items.definite && items.left != size) {
    throw FormatError(format("expected an array of {} items, found {}", size, items.left));
  }
  return items;
}

void Reader::endIndefiniteRecord() {
  if (!consume(0xff)) throw FormatError("an array has more items than expected");
}

ByteView Reader::skip() {
  constexpr size_t kUntilBreak = std::numeric_limits<size_t>::max();
  thread_local std::vector<size_t> storage;
  std::vector<size_t>& enclosing = storage;
  enclosing.clear();

  const u8* const start = at_;
  size_t left = 1;
  while (true) {
    if (left == 0 || (left == kUntilBreak && consume(0xff))) {
      if (enclosing.empty()) return since(start);
      left = enclosing.back();
      enclosing.pop_back();
      continue;
    }
    if (left != kUntilBreak) --left;

    const Type type = peek();
    size_t inside = 0;
    if (type == Type::Array || type == Type::Map) {
      const Items items = open(type);
      inside = !items.definite ? kUntilBreak : type == Type::Map ? 2 * items.left : items.left;
    } else if (type != Type::ByteString && type != Type::Text) {
      argument(type);
      inside = type == Type::Tag ? 1 : 0;
    } else if (peekIndefinite()) {
      for (Items parts = pieces(); next(parts);) take(argument(type));
    } else {
      take(argument(type));
    }
    if (inside != 0) {
      if (enclosing.size() == kMaxDepth) throw FormatError(format("CBOR nested deeper than {} levels", kMaxDepth));
      enclosing.push_back(left);
      left = inside;
    }
  }
}

u64 Reader::longArgument(Type type) {
  if (peek() != type) throwUnexpected(type);
  switch (*at_++ & 31) {
    case 24: return take(1)[0];
    case 25: return __builtin_bswap16(load<u16>(take(2)));
    case 26: return __builtin_bswap32(load<u32>(take(4)));
    case 27: return __builtin_bswap64(load<u64>(take(8)));
    case 31: throw FormatError("an indefinite length or a break where none may stand");
    default: throw FormatError("a reserved CBOR header byte");
  }
}

void Reader::throwTruncated() { throw Truncated(); }

void Reader::throwUnexpected(Type expected) const {
  throw FormatError(format("expected {}, found {}", nameOf(expected), nameOf(peek())));
}

void Reader::throwOutOfRange(i128 value) { throw FormatError(format("the number {} is out of range", value)); }

bool isUtf8(ByteView bytes) {
  constexpr u64 kHighBits = 0x8080808080808080;
  size_t i = 0;
  while (i + 8 <= bytes.size() && (load<u64>(bytes.subspan(i)) & kHighBits) == 0) i += 8;
  while (i < bytes.size()) {
    const u8 lead = bytes[i++];
    if (lead < 0x80) continue;
    if (lead < 0xc2 || lead > 0xf4) return false;
    const size_t more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    if (more > bytes.size() - i) return false;
    u32 point = lead & (0x3f >> more);
    for (const size_t end = i + more; i < end; ++i) {
      if ((bytes[i] & 0xc0) != 0x80) return false;
      point = point << 6 | (bytes[i] & 0x3f);
    }
    constexpr u32 kLeast[] = {0, 0x80, 0x800, 0x10000};
    if (point < kLeast[more] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return false;
  }
  return true;
}

}  // namespace perdix::cbor
