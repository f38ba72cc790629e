// What a term evaluates to: two words, copied freely, that point into an arena or into the program.
//
// Integers of 64 bits, byte strings and closures need no allocation. `Data` is a mark on the integer, byte string,
// list or pair that its destructor returns, so wrapping and unwrapping it is free. Values are immutable and share
// structure, and each list cell records the length and size of all that follows it: a script can build Data of
// astronomic size in a few steps, and it must be priced without being walked.
#pragma once

#include <bit>

#include "plutus/arena.hpp"

namespace perdix::plutus {

enum class Kind : u8 {
  // Constants.
  Integer,
  BigInteger,  ///< Only what does not fit in `Integer`. The type of both is `Integer`.
  ByteString,
  String,
  Unit,
  Bool,
  Data,
  G1Element,
  G2Element,
  MillerResult,
  Assets,  ///< The built-in type `value`.
  List,
  Array,
  Pair,
  // Other values.
  Closure,  ///< A `lam` or a `delay`.
  Builtin,
  Constr,
};

/// A place in a program's table of types. Equal types have equal ids.
using TypeId = u32;

/// A type without parameters has the number of its kind.
constexpr TypeId typeId(Kind kind) { return static_cast<TypeId>(kind); }
// The other types that builtins make.
constexpr TypeId kListOfData = typeId(Kind::List);
constexpr TypeId kPairOfData = kListOfData + 1;
constexpr TypeId kTagAndFields = kListOfData + 2;

struct Cell;
struct Pair;

class Value {
 public:
  Value() = default;

  static Value ofInteger(i64 number) { return {Kind::Integer, 0, static_cast<u64>(number)}; }
  static Value ofBool(bool truth) { return {Kind::Bool, 0, truth}; }
  static Value unit() { return {Kind::Unit, 0, 0}; }
  /// Borrows the bytes.
  static Value ofBytes(ByteView bytes) { return of(Kind::ByteString, bytes.data(), static_cast<u32>(bytes.size())); }
  static Value ofList(TypeId element, const Cell* first) { return of(Kind::List, first, element); }
  static Value of(Kind kind, const void* pointer, u32 extra = 0) {
    return {kind, extra, std::bit_cast<std::uintptr_t>(pointer)};
  }

  Kind kind() const { return static_cast<Kind>(head_); }
  bool is(Kind other) const { return kind() == other; }
  bool isConstant() const { return kind() < Kind::Closure; }
  bool isInteger() const { return kind() <= Kind::BigInteger; }

  /// By kind: the length of bytes or of a magnitude, the type of a pair, the element type of a list or an array,
  /// the place of a closure's code, the number of a constructor's fields, or which builtin it is.
  u32 extra() const { return static_cast<u32>(head_ >> 32); }
  /// The sign of a big integer, or how many forces and arguments a builtin or a closure has had.
  u8 detail() const { return static_cast<u8>(head_ >> 16); }
  Value withDetail(u8 detail) const { return {(head_ & ~u64{0xff0000}) | u64{detail} << 16, body_}; }

  template <class T>
  const T* pointer() const {
    return std::bit_cast<const T*>(static_cast<std::uintptr_t>(body_));
  }
  i64 integer() const { return static_cast<i64>(body_); }
  bool truth() const { return body_ != 0; }
  ByteView bytes() const { return {pointer<u8>(), extra()}; }
  /// Null for the empty list.
  const Cell* cells() const { return pointer<Cell>(); }
  const Pair& pair() const { return *pointer<Pair>(); }

  /// Makes Data of an integer, a byte string, a list of Data, a list of pairs of Data, or a `kTagAndFields` pair.
  Value asData() const { return {(head_ & ~u64{0xffff}) | (head_ & 0xff) << 8 | typeId(Kind::Data), body_}; }
  /// Undoes `asData`.
  Value content() const { return {(head_ & ~u64{0xffff}) | (head_ >> 8 & 0xff), body_}; }

  /// The same two words, which implies equality.
  bool identical(Value other) const { return head_ == other.head_ && body_ == other.body_; }

 private:
  Value(u64 head, u64 body) : head_(head), body_(body) {}
  Value(Kind kind, u32 extra, u64 body) : Value(u64{extra} << 32 | typeId(kind), body) {}

  u64 head_;
  u64 body_;
};

struct Pair {
  Value first;
  Value second;
};

struct Cell {
  Value head;
  const Cell* tail;
  u32 length;
  i64 dataSize;  ///< The sum of `dataSize` over the Data in this cell and those after it.
};

/// What a `Kind::Array` points to.
using Elements = std::span<const Value>;

/// What a `Kind::String` points to.
struct Text {
  ByteView utf8;
  size_t characters;
};

/// For a range-based loop over a list.
class Items {
 public:
  explicit Items(const Cell* first) : cell_(first) {}
  explicit Items(Value list) : Items(list.cells()) {}

  Items begin() const { return *this; }
  static Items end() { return Items(nullptr); }
  Value operator*() const { return cell_->head; }
  void operator++() { cell_ = cell_->tail; }
  bool operator==(const Items&) const = default;

 private:
  const Cell* cell_;
};

inline u32 lengthOf(Value list) { return list.cells() ? list.cells()->length : 0; }

/// The costing size of a byte string, or of a magnitude.
inline i64 wordsIn(size_t bytes) { return bytes == 0 ? 1 : static_cast<i64>((bytes + 7) / 8); }
inline i64 integerSize(Value integer) { return integer.is(Kind::Integer) ? 1 : wordsIn(integer.extra()); }
/// The costing size of Data, up to the largest `i64`. Takes constant time.
i64 dataSize(Value data);

Value prepend(Arena& arena, Value head, Value list);
Value makeList(Arena& arena, TypeId element, Elements items);
/// Borrows the items.
inline Value makeArray(Arena& arena, TypeId element, Elements items) {
  return Value::of(Kind::Array, arena.make(items), element);
}
inline Value makePair(Arena& arena, TypeId type, Value first, Value second) {
  return Value::of(Kind::Pair, arena.make(Pair{first, second}), type);
}
/// Borrows the bytes, which must be UTF-8.
Value makeString(Arena& arena, ByteView utf8);

}  // namespace perdix::plutus
