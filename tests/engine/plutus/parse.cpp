#include <utility>

#include "plutus/assets.hpp"
#include "plutus/builtins/meanings.hpp"
#include "plutus/data.hpp"
#include "plutus/text.hpp"

namespace perdix::test {
namespace {

using namespace plutus;

void expectThat(bool condition, std::string_view what) {
  if (!condition) throw FormatError(format("expected {}", what));
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  bool atEnd() {
    skipSpace();
    return rest_.empty();
  }

  bool accept(char symbol) {
    skipSpace();
    return consume({&symbol, 1});
  }
  void expect(char symbol) { expectThat(accept(symbol), {&symbol, 1}); }

  /// A name, a number or a byte string.
  std::string_view word() {
    skipSpace();
    const std::string_view result = take(std::min(rest_.find_first_of(" \t\r\n()[],\""), rest_.size()));
    expectThat(!result.empty(), "a word");
    return result;
  }

  /// With Haskell's escapes.
  std::string quoted() {
    expect('"');
    std::string text;
    while (!consume("\"")) {
      if (consume("\\")) {
        appendUtf8(text, escape());
      } else {
        text += take(1);
      }
    }
    return text;
  }

 private:
  std::string_view take(size_t size) {
    expectThat(size <= rest_.size(), "more text");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  bool consume(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  void skipSpace() {
    for (;;) {
      take(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
      if (!consume("--")) return;
      take(std::min(rest_.find('\n'), rest_.size()));
    }
  }

  u32 escape() {
    if (consume("DEL")) return 0x7f;
    constexpr std::string_view kLetters = "abtnvfr\\\"'", kMeanings = "\a\b\t\n\v\f\r\\\"'";
    for (size_t i = 0; i < kLetters.size(); ++i) {
      if (consume(kLetters.substr(i, 1))) return static_cast<u32>(kMeanings[i]);
    }
    const int base = consume("x") ? 16 : consume("o") ? 8 : 10;
    const std::string_view digits = base == 16 ? "0123456789abcdefABCDEF" : base == 8 ? "01234567" : "0123456789";
    const std::string number(take(rest_.find_first_not_of(digits)));
    expectThat(!number.empty(), "an escape");
    return static_cast<u32>(std::stoul(number, nullptr, base));
  }

  static void appendUtf8(std::string& text, u32 point) {
    const int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    constexpr u32 kLeads[] = {0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(kLeads[following] | point >> 6 * following);
    for (int i = following; i-- > 0;) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3f));
  }

  std::string_view rest_;
};

Value parseInteger(Arena& arena, std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  expectThat(!word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos, "an integer");
  std::vector<u32> limbs;
  while (!word.empty()) {
    u64 scale = 1, carry = 0;
    for (; !word.empty() && scale < 1000000000; word.remove_prefix(1), scale *= 10)
      carry = carry * 10 + (word[0] - '0');
    for (u32& limb : limbs) {
      carry += limb * scale;
      limb = static_cast<u32>(carry);
      carry >>= 32;
    }
    if (carry != 0) limbs.push_back(static_cast<u32>(carry));
  }
  const ByteView magnitude{reinterpret_cast<const u8*>(limbs.data()), limbs.size() * sizeof(u32)};
  return integers::fromMagnitude(arena, magnitude, integers::ByteOrder::LittleEndian, negative);
}

u64 parseWord64(std::string_view word) {
  Arena arena;
  const i128 number = integers::toWide(parseInteger(arena, word)).value_or(-1);
  expectThat(number >= 0 && number <= UINT64_MAX, "a 64-bit word");
  return static_cast<u64>(number);
}

class Parser {
 public:
  Parser(Lexer& in, const Version& version) : in_(in), builder_(version), arena_(builder_.arena()), data_(arena_) {}

  std::unique_ptr<Program> run() {
    term();
    return builder_.finish();
  }

 private:
  void term() {
    if (in_.accept('[')) return application();
    if (!in_.accept('(')) {
      const auto binder = std::find(scope_.rbegin(), scope_.rend(), in_.word());
      return builder_.variable(static_cast<u64>(binder - scope_.rbegin()) + 1);
    }
    const std::string_view keyword = in_.word();
    if (keyword == "constr") {
      builder_.constr(parseWord64(in_.word()));
      return termList();
    }
    if (keyword == "case") {
      builder_.caseOf();
      term();
      return termList();
    }
    if (keyword == "lam") {
      scope_.push_back(in_.word());
      builder_.lambda();
      term();
      scope_.pop_back();
    } else if (keyword == "delay") {
      builder_.delay();
      term();
    } else if (keyword == "force") {
      builder_.force();
      term();
    } else if (keyword == "con") {
      builder_.constant(constant(type()));
    } else if (keyword == "builtin") {
      builder_.builtin(builtin(in_.word()));
    } else {
      expectThat(keyword == "error", "a term");
      builder_.error();
    }
    in_.expect(')');
  }

  /// `[f a b]` is two applications, which precede `f`, so the terms are counted first.
  void application() {
    size_t terms = 0;
    for (Lexer ahead = in_; !ahead.accept(']'); ++terms) skipTerm(ahead);
    expectThat(terms >= 2, "an argument");
    for (size_t i = 1; i < terms; ++i) builder_.apply();
    for (size_t i = 0; i < terms; ++i) term();
    in_.expect(']');
  }

  static void skipTerm(Lexer& in) {
    int depth = 0;
    do {
      if (in.accept('(') || in.accept('[')) {
        ++depth;
      } else if (in.accept(')') || in.accept(']')) {
        --depth;
      } else if (Lexer(in).accept('"')) {
        in.quoted();
      } else if (!in.accept(',')) {
        in.word();
      }
    } while (depth > 0);
  }

  void termList() {
    while (!in_.accept(')')) term();
    builder_.endList();
  }

  static Builtin builtin(std::string_view name) {
    size_t tag = 0;
    while (tag < kBuiltinCount && kSignatures[tag].name != name) ++tag;
    expectThat(tag < kBuiltinCount, "a builtin");
    return static_cast<Builtin>(tag);
  }

  TypeId type() {
    static const std::map<std::string_view, Kind> kinds{
        {"integer", Kind::Integer},
        {"bytestring", Kind::ByteString},
        {"string", Kind::String},
        {"unit", Kind::Unit},
        {"bool", Kind::Bool},
        {"data", Kind::Data},
        {"bls12_381_G1_element", Kind::G1Element},
        {"bls12_381_G2_element", Kind::G2Element},
        {"value", Kind::Assets},
        {"list", Kind::List},
        {"array", Kind::Array},
        {"pair", Kind::Pair},
    };
    const bool applied = in_.accept('(');
    const auto kind = kinds.find(in_.word());
    expectThat(kind != kinds.end() && applied == (kind->second >= Kind::List), "a type");
    Type result{kind->second};
    if (applied) {
      result.first = type();
      if (result.kind == Kind::Pair) result.second = type();
      in_.expect(')');
    }
    return builder_.intern(result);
  }

  template <class Read>
  void bracketed(const Read& readItem) {
    in_.expect('[');
    if (in_.accept(']')) return;
    do readItem();
    while (in_.accept(','));
    in_.expect(']');
  }

  template <class Read>
  std::vector<Value> items(const Read& readItem) {
    std::vector<Value> result;
    bracketed([&] { result.push_back(readItem()); });
    return result;
  }

  template <class ReadFirst, class ReadSecond>
  void tuple(const ReadFirst& readFirst, const ReadSecond& readSecond) {
    in_.expect('(');
    readFirst();
    in_.expect(',');
    readSecond();
    in_.expect(')');
  }

  Value pair(TypeId id, const Type& type) {
    Value first, second;
    tuple([&] { first = constant(type.first); }, [&] { second = constant(type.second); });
    return makePair(arena_, id, first, second);
  }

  Value constant(TypeId id) {
    const Type type = builder_.type(id);
    const auto element = [&] { return constant(type.first); };
    switch (type.kind) {
      case Kind::Integer: return integer();
      case Kind::ByteString: return Value::ofBytes(hex("#"));
      case Kind::String: return makeString(arena_, arena_.copy(asBytes(in_.quoted())));
      case Kind::Unit:
        in_.expect('(');
        in_.expect(')');
        return Value::unit();
      case Kind::Bool: {
        const std::string_view word = in_.word();
        expectThat(word == "True" || word == "False", "a boolean");
        return Value::ofBool(word == "True");
      }
      case Kind::Data: return data();
      case Kind::G1Element: return point(Builtin::bls12_381_G1_uncompress, builtins::bls12_381_G1_uncompress);
      case Kind::G2Element: return point(Builtin::bls12_381_G2_uncompress, builtins::bls12_381_G2_uncompress);
      case Kind::Assets: return assets();
      case Kind::List: return makeList(arena_, type.first, items(element));
      case Kind::Array: return makeArray(arena_, type.first, arena_.copy<Value>(items(element)));
      default: return pair(id, type);
    }
  }

  Value integer() { return parseInteger(arena_, in_.word()); }

  ByteView hex(std::string_view prefix) {
    const std::string_view word = in_.word();
    expectThat(word.starts_with(prefix), prefix);
    return arena_.copy<u8>(fromHex(word.substr(prefix.size())));
  }

  Value point(Builtin builtin, Value (*uncompress)(const Call&)) {
    const Value bytes = Value::ofBytes(hex("0x"));
    Meter meter(std::nullopt);
    try {
      return uncompress(Call(builtin, &bytes, Program(), CostModel(Language::V3, 11, {}), meter, arena_));
    } catch (const ScriptFailure& failure) {
      throw FormatError(failure.what());
    }
  }

  Value data() {
    if (in_.accept('(')) {
      const Value inner = data();
      in_.expect(')');
      return inner;
    }
    const std::string_view form = in_.word();
    if (form == "I") return integer().asData();
    if (form == "B") return Value::ofBytes(hex("#")).asData();
    if (form == "Map") return data_.map(items([&] { return constant(kPairOfData); }));
    if (form == "List") return constant(kListOfData).asData();
    expectThat(form == "Constr", "data");
    const Value tag = integer();
    return makePair(arena_, kTagAndFields, tag, constant(kListOfData)).asData();
  }

  Value assets() {
    AssetsBuilder builder;
    ByteView name;
    const auto token = [&] { tuple([&] { name = hex("#"); }, [&] { builder.add(name, integer()); }); };
    bracketed([&] { tuple([&] { builder.startPolicy(hex("#")); }, [&] { bracketed(token); }); });
    const std::optional<Assets> result = builder.finish(arena_);
    expectThat(result.has_value(), "a value in normal form");
    return result->asValue();
  }

  Lexer& in_;
  ProgramBuilder builder_;
  Arena& arena_;
  DataBuilder data_;
  std::vector<std::string_view> scope_;
};

}  // namespace

std::unique_ptr<Program> parseProgram(std::string_view text) {
  Lexer in(text);
  in.expect('(');
  expectThat(in.word() == "program", "a program");
  std::string_view numbers = in.word();
  Version version;
  for (u64& part : version) {
    const std::string_view digits = numbers.substr(0, numbers.find('.'));
    part = parseWord64(digits);
    numbers.remove_prefix(std::min(digits.size() + 1, numbers.size()));
  }
  std::unique_ptr<Program> program = Parser(in, version).run();
  in.expect(')');
  expectThat(in.atEnd(), "the end");
  return program;
}

}  // namespace perdix::test
