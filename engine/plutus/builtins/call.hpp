// A builtin that has all its arguments. Each builtin checks their types, pays, and only then does its work.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/integer.hpp"
#include "plutus/program.hpp"

namespace perdix::plutus {

class Call {
 public:
  Call(Builtin builtin, const Value* arguments, const Program& program, const CostModel& costs, Meter& meter,
       Arena& arena)
      : builtin_(builtin), arguments_(arguments), program_(program), costs_(costs), meter_(meter), arena_(arena) {}

  Arena& arena() const { return arena_; }
  const Program& program() const { return program_; }
  Language language() const { return costs_.language(); }
  /// Semantics variants D and E, which limit the size of most operands and price strings by their bytes.
  bool has(chain::ProtocolFeature feature) const { return chain::has(costs_.protocolMajor(), feature); }

  /// For a builtin whose costs are both constant.
  [[gnu::always_inline]] void pay() const { meter_.spend(costs_.ofSmall(builtin_)); }
  [[gnu::always_inline]] void pay(const Sizes& sizes) const { meter_.spend(costs_.of(builtin_)(sizes)); }
  [[gnu::always_inline]] void payForIntegers(Value a, Value b) const {
    integers::bothSmall(a, b) ? pay() : pay({integerSize(a), integerSize(b)});
  }

  /// Fails the script, naming the builtin, unless the condition holds.
  void require(bool condition, const char* otherwise) const {
    if (!condition) [[unlikely]]
      reject(builtin_, otherwise);
  }

  Value any(size_t place) const { return arguments_[place]; }
  Value of(Kind kind, size_t place) const {
    require(any(place).is(kind), kWrongType);
    return any(place);
  }
  /// Pays a constant price, and returns the first argument.
  [[gnu::always_inline]] Value paid(Kind kind) const {
    pay();
    return of(kind, 0);
  }
  /// Pays for two integers by their sizes, and returns them.
  [[gnu::always_inline]] Pair paidIntegers() const {
    const Pair operands{boundedInteger(0), boundedInteger(1)};
    payForIntegers(operands.first, operands.second);
    return operands;
  }
  [[gnu::always_inline]] std::pair<ByteView, ByteView> paidByteStrings() const {
    const ByteView a = boundedBytes(0), b = boundedBytes(1);
    pay({wordsIn(a.size()), wordsIn(b.size())});
    return {a, b};
  }

  bool boolean(size_t place) const { return of(Kind::Bool, place).truth(); }
  ByteView bytes(size_t place) const { return of(Kind::ByteString, place).bytes(); }
  Value integer(size_t place) const {
    require(any(place).isInteger(), kWrongType);
    return any(place);
  }
  Value listOf(TypeId element, size_t place) const {
    require(of(Kind::List, place).extra() == element, kWrongType);
    return any(place);
  }

  i64 int64(size_t place) const {
    require(integer(place).is(Kind::Integer), "an integer of over 64 bits");
    return any(place).integer();
  }
  u8 byte(size_t place) const {
    const i64 number = int64(place);
    require(number >= 0 && number <= 255, "an integer that is not a byte");
    return static_cast<u8>(number);
  }

  [[gnu::always_inline]] Value boundedInteger(size_t place) const {
    const Value number = integer(place);
    if (number.is(Kind::Integer) || !has(feature::kBoundedOperands)) return number;
    require(integers::fitsSigned(number, kMaxIntegerBytes), "too large an integer");
    return number;
  }
  ByteView boundedBytes(size_t place) const {
    const ByteView operand = bytes(place);
    require(operand.size() <= kMaxByteStringSize || !has(feature::kBoundedOperands), "too long a byte string");
    return operand;
  }

  Value copyOf(ByteView result) const { return Value::ofBytes(arena_.copy(result)); }

 private:
  static constexpr size_t kMaxIntegerBytes = 32768;
  static constexpr size_t kMaxByteStringSize = 65536;
  static constexpr const char* kWrongType = "an argument of the wrong type";

  [[noreturn, gnu::cold, gnu::noinline]] static void reject(Builtin builtin, const char* what) {
    throw ScriptFailure(format("it gave {} {}", kSignatures[tagOf(builtin)].name, what));
  }

  Builtin builtin_;
  const Value* arguments_;
  const Program& program_;
  const CostModel& costs_;
  Meter& meter_;
  Arena& arena_;
};

inline i64 sizeOf(ByteView bytes) { return wordsIn(bytes.size()); }

}  // namespace perdix::plutus
