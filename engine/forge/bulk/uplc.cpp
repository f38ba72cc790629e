#include "forge/bulk/uplc.hpp"

namespace perdix::forge::bulk::uplc {
namespace {

using Kind = Term::Kind;

/// What mainnet charges for a step of the machine.
constexpr chain::ExUnits kStep{100, 16'000};

template <class... Parts>
Term termOf(Kind kind, std::optional<u32> number, Parts... parts) {
  Term term{kind, number};
  (term.parts.push_back(std::move(parts)), ...);
  return term;
}

class FlatWriter {
 public:
  Bytes program(const Term& term) {
    for (const u32 part : {1, 1, 0}) natural(part);
    write(term);
    bits(1, 8 - used_ % 8);
    return std::move(bytes_);
  }

 private:
  void write(const Term& term) {
    bits(static_cast<u32>(term.kind), 4);
    if (term.kind == Kind::Variable) natural(distanceTo(*term.number));
    if (term.kind == Kind::Builtin) bits(*term.number, 7);
    if (term.kind == Kind::Constant) constant(term.number);
    if (term.kind == Kind::Lambda) scope_.push_back(*term.number);
    for (const Term& part : term.parts) write(part);
    if (term.kind == Kind::Lambda) scope_.pop_back();
  }

  u32 distanceTo(Name name) const {
    return 1 + static_cast<u32>(std::find(scope_.rbegin(), scope_.rend(), name) - scope_.rbegin());
  }

  void constant(std::optional<u32> value) {
    // A type is a list of tags, here of one. An integer's sign is its lowest bit.
    constexpr u32 kInteger = 0b1'0000'0, kUnit = 0b1'0011'0;
    bits(value ? kInteger : kUnit, 6);
    if (value) natural(2 * *value);
  }

  void natural(u32 number) {
    for (; number >= 0x80; number >>= 7) bits(0x80 | (number & 0x7f), 8);
    bits(number, 8);
  }

  void bits(u32 value, size_t count) {
    for (; count-- > 0; ++used_) {
      if (used_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= static_cast<u8>((value >> count & 1) << (7 - used_ % 8));
    }
  }

  Bytes bytes_;
  size_t used_ = 0;
  std::vector<Name> scope_;
};

}  // namespace

Term variable(Name name) { return termOf(Kind::Variable, name); }
Term lambda(Name name, Term body) { return termOf(Kind::Lambda, name, std::move(body)); }
Term apply(Term function, Term argument) { return termOf(Kind::Apply, {}, std::move(function), std::move(argument)); }
Term delay(Term term) { return termOf(Kind::Delay, {}, std::move(term)); }
Term force(Term term) { return termOf(Kind::Force, {}, std::move(term)); }
Term integer(u32 value) { return termOf(Kind::Constant, value); }
Term unit() { return termOf(Kind::Constant, {}); }
Term error() { return termOf(Kind::Error, {}); }
Term builtin(plutus::Builtin which) { return termOf(Kind::Builtin, static_cast<u32>(which)); }
Term let(Name name, Term value, Term body) { return apply(lambda(name, std::move(body)), std::move(value)); }

chain::ExUnits costOf(const Term& term) {
  chain::ExUnits total{kStep.memory + term.call.memory, kStep.steps + term.call.steps};
  for (const Term& part : term.parts) {
    const chain::ExUnits cost = costOf(part);
    total = {total.memory + cost.memory, total.steps + cost.steps};
  }
  return total;
}

Bytes encode(const Term& term) { return FlatWriter().program(term); }

}  // namespace perdix::forge::bulk::uplc
