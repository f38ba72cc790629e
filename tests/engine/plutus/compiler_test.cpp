// The compiler and the machine against a plain evaluator, which follows the specification term by term.
#include "plutus/compiler.hpp"

#include <random>

#include "plutus/machine.hpp"
#include "plutus/text.hpp"
#include "support/test.hpp"

namespace perdix::plutus {
namespace {

/// Every step and builtin has a price of its own, so a step that is counted as another changes the sum.
const CostModel& distinctCosts() {
  static const CostModel costs = [] {
    std::vector<i64> parameters(400);
    for (size_t i = 0; i < parameters.size(); ++i) parameters[i] = static_cast<i64>(1 + i * i % 1009);
    return CostModel(Language::V3, 11, parameters);
  }();
  return costs;
}

/// It knows small integers, booleans, the unit, and the builtins that `TermMaker` uses.
class PlainEvaluator {
 public:
  explicit PlainEvaluator(const Program& program) : program_(program) {}

  struct Failure {};

  /// The program's integer, and its price.
  std::pair<i64, Budget> run() {
    spent_ = distinctCosts().of(Step::Startup);
    const i64 number = expect(evaluate(0, nullptr), Kind::Integer).integer();
    return {number, spent_};
  }

 private:
  struct Binding;
  struct Plain {
    TermId term;
    const Binding* scope = nullptr;
    std::optional<Value> constant;
    std::vector<const Plain*> parts;  ///< A constructor's fields, or what a builtin has had, with null for a force.
  };
  struct Binding {
    const Plain* value;
    const Binding* outer;
  };

  const Plain* make(Plain value) { return values_.emplace_back(std::make_unique<Plain>(std::move(value))).get(); }
  bool is(const Plain* value, TermKind kind) const {
    return !value->constant && program_.terms[value->term].kind == kind;
  }
  static Value expect(const Plain* value, Kind kind) {
    if (!value->constant || !value->constant->is(kind)) throw Failure();
    return *value->constant;
  }

  const Plain* evaluate(TermId id, const Binding* scope) {
    const Term term = program_.terms[id];
    if (term.kind == TermKind::Error) throw Failure();
    spent_ = spent_ + distinctCosts().of(static_cast<Step>(term.kind));
    switch (term.kind) {
      case TermKind::Variable:
        for (u32 i = 0; i < term.operand; ++i) scope = scope->outer;
        return scope->value;
      case TermKind::Constant: return make({id, nullptr, program_.constants[term.operand]});
      case TermKind::Force: return act(evaluate(id + 1, scope), nullptr);
      case TermKind::Apply: {
        const Plain* const function = evaluate(id + 1, scope);
        return act(function, evaluate(term.operand, scope));
      }
      case TermKind::Constr: {
        Plain constructor{id};
        for (const TermId field : program_.lists[term.operand].terms)
          constructor.parts.push_back(evaluate(field, scope));
        return make(constructor);
      }
      case TermKind::Case: return choose(evaluate(id + 1, scope), program_.lists[term.operand].terms, scope);
      default: return make({id, scope});
    }
  }

  const Plain* choose(const Plain* scrutinee, std::span<const TermId> branches, const Binding* scope) {
    u64 tag = 0;
    if (is(scrutinee, TermKind::Constr)) {
      tag = program_.lists[program_.terms[scrutinee->term].operand].tag;
    } else if (!scrutinee->constant) {
      throw Failure();
    } else if (scrutinee->constant->is(Kind::Integer)) {
      tag = static_cast<u64>(scrutinee->constant->integer());
    } else {
      if (branches.size() > (scrutinee->constant->is(Kind::Bool) ? 2U : 1U)) throw Failure();
      tag = scrutinee->constant->truth();
    }
    if (tag >= branches.size()) throw Failure();
    const Plain* result = evaluate(branches[static_cast<size_t>(tag)], scope);
    for (const Plain* field : scrutinee->parts) result = act(result, field);
    return result;
  }

  /// Without an argument, it forces.
  const Plain* act(const Plain* function, const Plain* argument) {
    if (!argument && is(function, TermKind::Delay)) return evaluate(function->term + 1, function->scope);
    if (argument && is(function, TermKind::Lambda)) {
      bindings_.push_back(std::make_unique<Binding>(Binding{argument, function->scope}));
      return evaluate(function->term + 1, bindings_.back().get());
    }
    if (!is(function, TermKind::Builtin)) throw Failure();
    const u32 tag = program_.terms[function->term].operand;
    Plain next = *function;
    if ((next.parts.size() < kSignatures[tag].forces) != !argument) throw Failure();
    next.parts.push_back(argument);
    if (next.parts.size() < size_t{kSignatures[tag].forces} + kSignatures[tag].arguments) return make(next);
    return call(static_cast<Builtin>(tag), std::span(next.parts).subspan(kSignatures[tag].forces));
  }

  const Plain* call(Builtin builtin, std::span<const Plain* const> arguments) {
    spent_ = spent_ + distinctCosts().of(builtin)({1, 1});
    if (builtin == Builtin::ifThenElse) return arguments[expect(arguments[0], Kind::Bool).truth() ? 1 : 2];
    if (builtin == Builtin::chooseUnit) return expect(arguments[0], Kind::Unit), arguments[1];
    const i64 a = expect(arguments[0], Kind::Integer).integer(), b = expect(arguments[1], Kind::Integer).integer();
    return make({0, nullptr, builtin == Builtin::subtractInteger ? Value::ofInteger(a - b) : Value::ofBool(a < b)});
  }

  const Program& program_;
  Budget spent_;
  std::vector<std::unique_ptr<Plain>> values_;
  std::vector<std::unique_ptr<Binding>> bindings_;
};

/// Makes random terms, nearly all of them well typed, so that most run to their end. A type is a string: `i` is an
/// integer, `dT` a delayed T, `fST` a function from S to T, and `sST` a sum of no fields or of an S and a T.
class TermMaker {
 public:
  explicit TermMaker(u32 seed) : random_(seed) {}

  std::string term(const std::string& type, int size) {
    if (below(1500) == 0) return below(2) == 0 ? "(error)" : term(anyType(2), size / 2);
    if (size <= 0) return variableOr(type, 0);
    const int half = size / 2;
    switch (below(13)) {
      case 0:
      case 1:
      case 2: return binding(type, size);
      case 3: return application(type, size);
      case 4: return format("(force {})", term("d" + type, size - 1));
      case 5: return format("(force {})", choice("d" + type, size));
      case 6: return choice(type, size);
      case 7: return cases(type, size);
      case 8: return recursion(type, size);
      case 9: return format("[(force (builtin chooseUnit)) (con unit ()) {}]", term(type, size - 1));
      case 10: return use(type, half);
      default: return made(type, size);
    }
  }

 private:
  struct Variable {
    std::string name;
    std::string type;
  };

  u32 below(size_t limit) { return static_cast<u32>(random_() % limit); }

  std::string anyType(int depth) {
    const u32 kind = depth == 0 ? 0 : below(7);
    if (kind < 2) return "i";
    const std::string first = anyType(depth - 1);
    return kind == 2 ? "d" + first : (kind == 3 ? "s" : "f") + first + anyType(depth - 1);
  }

  /// The two parameters of `f` or `s`.
  static std::pair<std::string, std::string> parts(const std::string& type) {
    size_t end = 1;
    for (int open = 1; open > 0; ++end) open += type[end] == 'i' ? -1 : type[end] == 'd' ? 0 : 1;
    return {type.substr(1, end - 1), type.substr(end)};
  }

  std::string lambda(const std::string& parameter, const auto& body) {
    const std::string name = format("v{}", scope_.size());
    scope_.push_back({name, parameter});
    const std::string text = format("(lam {} {})", name, body());
    scope_.pop_back();
    return text;
  }

  std::string made(const std::string& type, int size) {
    if (type == "i" && size <= 0) return format("(con integer {})", below(5));
    if (type == "i") return format("[(builtin subtractInteger) {} {}]", term("i", size / 2), term("i", size / 2 - 1));
    if (type[0] == 'd') return format("(delay {})", term(type.substr(1), size - 1));
    const auto both = parts(type);
    if (type == "fii" && below(4) == 0) return format("[(builtin subtractInteger) {}]", term("i", size - 1));
    if (type[0] == 'f') return lambda(both.first, [&] { return term(both.second, size - 1); });
    if (below(3) == 0) return "(constr 0)";
    return format("(constr 1 {} {})", term(both.first, size / 2), term(both.second, size / 2 - 1));
  }

  std::string variableOr(const std::string& type, int size) {
    for (size_t tries = 2 * scope_.size(); tries > 0; --tries) {
      if (const Variable& it = scope_[below(scope_.size())]; it.type == type) return it.name;
    }
    return made(type, size);
  }

  /// Forces and applies some variable until it has the type, if it ever does.
  std::string use(const std::string& type, int size) {
    if (scope_.empty()) return made(type, size);
    auto [text, has] = scope_[below(scope_.size())];
    while (has != type && (has[0] == 'd' || has[0] == 'f')) {
      text = has[0] == 'd' ? format("(force {})", text) : format("[{} {}]", text, term(parts(has).first, size / 3));
      has = has[0] == 'd' ? has.substr(1) : parts(has).second;
    }
    return has == type ? text : format("[{} {}]", lambda(has, [&] { return term(type, size); }), text);
  }

  std::string binding(const std::string& type, int size) {
    const std::string bound = anyType(3);
    return format("[{} {}]", lambda(bound, [&] { return term(type, size * 2 / 3); }), term(bound, size / 3));
  }

  std::string application(const std::string& type, int size) {
    const std::string parameter = anyType(1);
    const std::string function = term("f" + parameter + type, size - 2), argument = term(parameter, size / 8);
    return below(4) == 0 ? format("(case (constr 0 {}) {})", argument, function)
                         : format("[{} {}]", function, argument);
  }

  std::string condition(int size) {
    return format("[(builtin lessThanInteger) {} {}]", term("i", size), term("i", size));
  }

  std::string choice(const std::string& type, int size) {
    return format("[(force (builtin ifThenElse)) {} {} {}]", condition(size / 8), term(type, size / 2),
                  term(type, size / 3));
  }

  std::string cases(const std::string& type, int size) {
    if (below(3) == 0)
      return format("(case {} {} {})", condition(size / 8), term(type, size / 2), term(type, size / 3));
    const std::string first = anyType(1), second = anyType(1);
    return format("(case {} {} {})", term("s" + first + second, size / 4), term(type, size / 4),
                  term("f" + first + "f" + second + type, size / 2));
  }

  /// Counts down from three, in one of the ways in which compilers write recursion.
  std::string recursion(const std::string& type, int size) {
    const u32 way = below(3);
    const std::string step = term("f" + type + type, size / 3), last = term(type, size / 3);
    const std::string loop = format(
        "(lam s (lam n (force [(force (builtin ifThenElse)) [(builtin lessThanInteger) n (con integer 1)] (delay {}) "
        "(delay [{} [{} [(builtin subtractInteger) n (con integer 1)]]])])))",
        last, step, way == 0 ? "s s" : "s");
    const char* const fixes[] = {"(lam s [s s])", "(lam f [(lam s [s s]) (lam s (lam x [f [s s] x]))])",
                                 "(lam f [(lam s [f (lam x [s s x])]) (lam s [f (lam x [s s x])])])"};
    return format("[{} {} (con integer 3)]", fixes[way], loop);
  }

  std::mt19937 random_;
  std::vector<Variable> scope_;
};

/// Returns whether the program succeeds.
bool checkAgainstPlain(const std::string& term) {
  CAPTURE(term);
  const auto program = test::parseProgram("(program 1.1.0 " + term + ")");
  const auto run = [&](Budget limit) -> std::string {
    try {
      Meter meter(limit);
      return test::showResult(*program, distinctCosts(), meter);
    } catch (const ScriptFailure&) {
      return "failure";
    }
  };
  try {
    const auto [number, price] = PlainEvaluator(*program).run();
    REQUIRE(run(price) == format("(integer {})", number));
    REQUIRE(run({price.cpu - 1, price.memory}) == "failure");
    REQUIRE(run({price.cpu, price.memory - 1}) == "failure");
    return true;
  } catch (const PlainEvaluator::Failure&) {
    REQUIRE_FALSE(run({kMaxCost, kMaxCost}).starts_with("(integer"));
    return false;
  }
}

std::string times(size_t count, const auto& piece) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += piece(i);
  return text;
}

/// Hides what a term is from the compiler.
std::string opaque(const std::string& term) {
  return format("[(force (builtin ifThenElse)) (con bool True) {} (con unit ())]", term);
}

std::string number(size_t value) { return format("(con integer {})", value); }

TEST_CASE("random programs give the plain evaluator's result, for exactly its price") {
  constexpr u32 kPrograms = 1500;
  u32 successes = 0;
  for (u32 seed = 0; seed < kPrograms; ++seed) {
    successes += checkAgainstPlain(TermMaker(seed).term("i", static_cast<int>(seed % 150)));
  }
  CHECK(successes > kPrograms * 3 / 4);
  CHECK(successes < kPrograms);
}

TEST_CASE("a variable is found from any depth of functions") {
  for (const u32 depth : {7U, 8U, 9U, 16U, 17U, 63U, 64U, 65U, 130U, 512U, 513U, 1100U}) {
    std::vector<Frame> frames(depth + 1);
    for (u32 i = 0; i <= depth; ++i) {
      if (i > 0) frames[i].display = frames[i - 1].display;
      frames[i].display[Frame::placeOf(i)] = &frames[i];
    }
    for (u32 wanted = 0; wanted <= depth; ++wanted) REQUIRE(frames[depth].around(depth, wanted) == &frames[wanted]);
  }
  constexpr size_t kDepth = 70;
  std::string term = number(0);
  for (size_t i = 0; i < kDepth; ++i) term = format("[(builtin subtractInteger) v{} {}]", i, term);
  for (size_t i = kDepth; i-- > 0;) term = format("[{} {}]", opaque(format("(lam v{} {})", i, term)), number(i * i));
  CHECK(checkAgainstPlain(term));
}

TEST_CASE("a call may have more arguments, and a constructor more fields, than one instruction takes") {
  for (const size_t count : {11, 12, 13, 24, 25, 40}) {
    const std::string function = times(count, [](size_t i) { return format("(lam v{} ", i); }) +
                                 format("[(builtin subtractInteger) v1 v{}]", count - 1) + std::string(count, ')');
    const std::string arguments = times(count, number);
    CHECK(checkAgainstPlain(format("[{} {}]", opaque(function), arguments)));
    CHECK(checkAgainstPlain(format("(case {} {})", opaque(format("(constr 0 {})", arguments)), function)));
    CHECK_FALSE(checkAgainstPlain(format("[{} {} {}]", opaque(function), arguments, number(0))));
  }
}

TEST_CASE("a program that inlining would blow up is compiled without it") {
  // Each function calls the one before it five times, and the branch that would call the last is not taken.
  constexpr size_t kLevels = 8;
  const std::string calls =
      times(30, [&](size_t) { return format("[f{} ", kLevels); }) + number(1) + std::string(30, ']');
  std::string term = format("(case {} {} {})", opaque(number(0)), "[f2 (con integer 9)]", calls);
  for (size_t i = kLevels; i > 0; --i) {
    const std::string body = times(5, [i](size_t) { return format("[f{} ", i - 1); }) + "x]]]]]";
    term = format("[(lam f{} {}) (lam x {})]", i, term, body);
  }
  term = format("[(lam f0 {}) (lam x [(builtin subtractInteger) x (con integer 1)])]", term);
  CHECK(checkAgainstPlain(term));
  const auto program = test::parseProgram("(program 1.1.0 " + term + ")");
  CHECK(compile(*program, distinctCosts().steps())->words.size() < 4 * program->terms.size());
}

TEST_CASE("a branch that is never taken takes no memory, however large it is") {
  std::string field = "[(builtin subtractInteger) n n]";
  const std::string large = format("(constr 0 {})", times(3000, [&](size_t) { return field; }));
  const auto program = test::parseProgram(
      format("(program 1.1.0 [(lam s [s s (con integer 2000)]) (lam s (lam n (case [(builtin lessThanInteger) n "
             "(con integer 0)] (case [(builtin lessThanInteger) (con integer 5000) n] "
             "[s s [(builtin subtractInteger) n (con integer 1)]] {}) n)))])",
             large));
  Arena arena;
  Meter meter(std::nullopt);
  CHECK(evaluate(*compile(*program, distinctCosts().steps()), {}, distinctCosts(), meter, arena).integer() == -1);
  CHECK(arena.reserved() < 2000 * 1024);
}

}  // namespace
}  // namespace perdix::plutus
