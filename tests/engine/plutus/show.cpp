#include <blst.h>

#include "plutus/assets.hpp"
#include "plutus/compiler.hpp"
#include "plutus/integer.hpp"
#include "plutus/machine.hpp"
#include "plutus/text.hpp"

namespace perdix::test {
namespace {

using namespace plutus;

class Printer {
 public:
  /// What a closure's variables stand for: the arguments that it has had, and then its scope.
  struct Environment {
    Elements arguments;
    const Scope* scope;
    const Frame* frame;
  };

  explicit Printer(const Program& program) : program_(program) {}
  Printer(const Code& code, const Origins& origins) : program_(*code.program), code_(&code), origins_(&origins) {}

  /// `binders` counts the lambdas between the term and its environment.
  std::string term(TermId id, const Environment& environment, u32 binders) const {
    const TermKind kind = program_.terms[id].kind;
    const u32 operand = program_.terms[id].operand;
    const auto child = [&](TermId other) { return term(other, environment, binders); };
    const auto children = [&] {
      std::string text;
      for (const TermId other : program_.lists[operand].terms) text += " " + child(other);
      return text;
    };
    switch (kind) {
      case TermKind::Variable: return operand < binders ? toText(operand) : variable(environment, operand - binders);
      case TermKind::Constant: return value(program_.constants[operand]);
      case TermKind::Lambda: return format("(lam {})", term(id + 1, environment, binders + 1));
      case TermKind::Delay: return format("(delay {})", child(id + 1));
      case TermKind::Builtin: return std::string(kSignatures[operand].name);
      case TermKind::Apply: return format("[{} {}]", child(id + 1), child(operand));
      case TermKind::Force: return format("(force {})", child(id + 1));
      case TermKind::Constr: return format("(constr {}{})", program_.lists[operand].tag, children());
      case TermKind::Case: return format("(case {}{})", child(id + 1), children());
      default: return "(error)";
    }
  }

  std::string value(Value it) const {
    switch (it.kind()) {
      case Kind::Integer: return format("(integer {})", it.integer());
      case Kind::BigInteger: return format("(integer {}{})", integers::isNegative(it) ? "-#" : "#", it.bytes());
      case Kind::ByteString: return format("#{}", it.bytes());
      case Kind::String: return format("(string {})", it.pointer<Text>()->utf8);
      case Kind::Unit: return "()";
      case Kind::Bool: return it.truth() ? "True" : "False";
      case Kind::Data: return format("(data {})", value(it.content()));
      case Kind::G1Element: return point<48>(blst_p1_compress, it);
      case Kind::G2Element: return point<96>(blst_p2_compress, it);
      case Kind::MillerResult: return "(Miller result)";
      case Kind::Assets: return assets(Assets(it));
      case Kind::List: return format("(list {}{})", type(it.extra()), values(Items(it)));
      case Kind::Array: return format("(array {}{})", type(it.extra()), values(*it.pointer<Elements>()));
      case Kind::Pair: return format("({} {} {})", type(it.extra()), value(it.pair().first), value(it.pair().second));
      case Kind::Closure: return closure(it);
      case Kind::Builtin: return builtin(it, it.pointer<Arguments>());
      default: {
        const Constructor& constructor = *it.pointer<Constructor>();
        return format("(constr {}{})", constructor.tag, values(Elements(constructor.values(), it.extra())));
      }
    }
  }

 private:
  std::string closure(Value it) const {
    FunctionHead function;
    std::memcpy(&function, &code_->words[it.extra()], sizeof function);
    const Site body = origins_->closures[function.number].body;
    const TermId binder = body.term - 1 + it.detail();
    if (it.detail() == 0) return term(binder, {{}, body.scope, it.pointer<Frame>()}, 0);
    const Partial& partial = *it.pointer<Partial>();
    return term(binder, {{partial.values(), function.awaited.argumentsIn(it.detail())}, body.scope, partial.outer}, 0);
  }

  std::string variable(const Environment& environment, u32 distance) const {
    const auto [arguments, scope, frame] = environment;
    if (distance < arguments.size()) return value(arguments[arguments.size() - 1 - distance]);
    const Known known = scope->lookUp(distance - static_cast<u32>(arguments.size())).known;
    if (known.form == Known::Form::Builtin) {
      return value(Value::of(Kind::Builtin, nullptr, known.index).withDetail(known.forces));
    }
    const Frame* const holder = frame->around(scope->depth, known.depth);
    if (known.form == Known::Form::Slot) return value(holder->values()[known.index]);
    const Site body = origins_->closures[known.index].body;
    return term(body.term - 1, {{}, body.scope, holder}, 0);
  }

  template <class Range>
  std::string values(const Range& range) const {
    std::string text;
    for (const Value item : range) text += " " + value(item);
    return text;
  }

  std::string type(TypeId id) const {
    const auto [kind, first, second] = program_.types[id];
    if (kind < Kind::List) return toText(id);
    return format("<{} {} {}>", typeId(kind), type(first), type(second));
  }

  template <size_t size, class Point>
  static std::string point(void (*compress)(u8*, const Point*), Value it) {
    std::array<u8, size> bytes;
    compress(bytes.data(), it.pointer<Point>());
    return "0x" + toHex(bytes);
  }

  static std::string assets(Assets it) {
    std::string text;
    for (const Asset& asset : it.sorted()) text += format(" {}.{}={}", asset.policy, asset.name, asset.quantity);
    return format("(value{})", text);
  }

  std::string builtin(Value it, const Arguments* arguments) const {
    if (arguments) return format("[{} {}]", builtin(it, arguments->earlier), value(arguments->last));
    const Signature& signature = kSignatures[it.extra()];
    std::string text(signature.name);
    for (u8 forces = std::min(it.detail(), signature.forces); forces > 0; --forces) text = format("(force {})", text);
    return text;
  }

  const Program& program_;
  const Code* code_ = nullptr;
  const Origins* origins_ = nullptr;
};

}  // namespace

std::string show(const Program& program) { return Printer(program).term(0, {}, 0); }

std::string showResult(const Program& program, const CostModel& costs, Meter& meter) {
  Origins origins;
  const auto code = compile(program, costs.steps(), origins);
  Arena arena;
  return Printer(*code, origins).value(evaluate(*code, {}, costs, meter, arena));
}

}  // namespace perdix::test
