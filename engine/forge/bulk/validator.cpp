#include "forge/bulk/validator.hpp"

#include "cbor/writer.hpp"
#include "forge/bulk/draw.hpp"
#include "forge/bulk/uplc.hpp"

namespace perdix::forge::bulk {
namespace {

using plutus::Builtin;
using uplc::Name;
using uplc::Term;

struct Call {
  Builtin builtin;
  u32 forces;
  /// On mainnet, for arguments of up to 32 bytes, rounded up.
  u64 steps;
};

constexpr Call kCalls[] = {
    {Builtin::ifThenElse, 1, 77'000},       {Builtin::headList, 1, 84'000},
    {Builtin::tailList, 1, 82'000},         {Builtin::sndPair, 2, 142'000},
    {Builtin::unConstrData, 0, 25'000},     {Builtin::unListData, 0, 26'000},
    {Builtin::unMapData, 0, 25'000},        {Builtin::unIData, 0, 21'000},
    {Builtin::unBData, 0, 21'000},          {Builtin::lessThanEqualsInteger, 0, 44'000},
    {Builtin::equalsByteString, 0, 30'000}, {Builtin::equalsData, 0, 1'120'000},
};
constexpr u64 kCallMemory = 32;

// Places in a script context's transaction.
constexpr u32 kInputsField = 0, kOutputsField = 2, kFeeField = 3, kIdField = 11;

/// Compiled scripts take about ten steps of the machine for each builtin that they call.
constexpr Band kDetours[] = {{200, 0, 1}, {500, 2, 3}, {300, 4, 5}};
/// Of a check in flat, on average.
constexpr size_t kCheckBytes = 175;

class ValidatorWriter {
 public:
  explicit ValidatorWriter(Random& random) : random_(random) {}

  Validator write(size_t size) {
    // A round takes the transaction's fields, and gives them back.
    Term checks = uplc::variable(kFields);
    for (size_t count = size / kCheckBytes; count > 0; --count) checks = demand(condition(), std::move(checks));
    const chain::ExUnits round = uplc::costOf(checks);

    Term rounds = uplc::unit();
    for (u32 number = Validator::kMostRounds; number > 0; --number) {
      Term isDue = call(Builtin::lessThanEqualsInteger, uplc::integer(number), uplc::variable(kRounds));
      Term work = uplc::apply(uplc::variable(kRound), uplc::variable(kFields));
      rounds = choose(std::move(isDue), uplc::let(kFields, std::move(work), std::move(rounds)), uplc::unit());
    }
    Term body = uplc::let(kRound, uplc::lambda(kFields, std::move(checks)), std::move(rounds));
    body = uplc::let(kRounds, call(Builtin::unIData, field(uplc::variable(kContext), 1)), std::move(body));
    body = uplc::let(kFields, fieldsOf(field(uplc::variable(kContext), 0)), std::move(body));
    const Term whole = withBuiltins(uplc::lambda(kContext, std::move(body)));

    // The terms that are never reached pay for starting the machine and passing the context.
    const chain::ExUnits once = uplc::costOf(whole);
    const chain::ExUnits base{once.memory - round.memory, once.steps - round.steps};
    return {cbor::Writer().bytes(uplc::encode(whole)).take(), base, round};
  }

 private:
  /// Each builtin's name is its place in `kCalls`.
  enum : Name { kContext = std::size(kCalls), kFields, kRounds, kRound, kPassing };

  /// As compilers do, it forces each builtin once and gives it a name.
  static Term withBuiltins(Term body) {
    for (Name name = 0; name < std::size(kCalls); ++name) {
      Term forced = uplc::builtin(kCalls[name].builtin);
      for (u32 count = kCalls[name].forces; count > 0; --count) forced = uplc::force(std::move(forced));
      body = uplc::let(name, std::move(forced), std::move(body));
    }
    return body;
  }

  /// Always true.
  Term condition() {
    if (chance(random_, 300)) {
      const auto id = [this] { return item(uplc::variable(kFields), kIdField); };
      Term first = id(), second = id();
      if (chance(random_, 300)) return call(Builtin::equalsData, std::move(first), std::move(second));
      first = call(Builtin::unBData, std::move(first));
      return call(Builtin::equalsByteString, std::move(first), call(Builtin::unBData, std::move(second)));
    }
    Term least = uplc::integer(static_cast<u32>(random_.below(100'000)));
    return call(Builtin::lessThanEqualsInteger, std::move(least), call(Builtin::unIData, amount()));
  }

  /// The fee, or the lovelace of the first input or output.
  Term amount() {
    if (chance(random_, 200)) return item(uplc::variable(kFields), kFeeField);
    const auto firstOf = [this](u32 place) {
      return call(Builtin::headList, call(Builtin::unListData, item(uplc::variable(kFields), place)));
    };
    Term output = chance(random_, 500) ? firstOf(kOutputsField) : field(firstOf(kInputsField), 1);
    return firstValueOf(firstValueOf(field(std::move(output), 1)));
  }

  Term firstValueOf(Term map) {
    return call(Builtin::sndPair, call(Builtin::headList, call(Builtin::unMapData, std::move(map))));
  }
  Term fieldsOf(Term record) { return call(Builtin::sndPair, call(Builtin::unConstrData, std::move(record))); }
  Term field(Term record, u32 place) { return item(fieldsOf(std::move(record)), place); }
  Term item(Term list, u32 place) {
    for (; place > 0; --place) list = call(Builtin::tailList, std::move(list));
    return call(Builtin::headList, std::move(list));
  }

  Term demand(Term condition, Term then) { return choose(std::move(condition), std::move(then), uplc::error()); }
  Term choose(Term condition, Term yes, Term no) {
    return uplc::force(
        call(Builtin::ifThenElse, std::move(condition), uplc::delay(std::move(yes)), uplc::delay(std::move(no))));
  }

  template <class... Terms>
  Term call(Builtin builtin, Terms... arguments) {
    const Call* found = std::ranges::find(kCalls, builtin, &Call::builtin);
    Term term = uplc::variable(static_cast<Name>(found - kCalls));
    ((term = uplc::apply(std::move(term), std::move(arguments))), ...);
    term.call = {kCallMemory, found->steps};
    for (u32 count = draw(random_, kDetours); count > 0; --count) term = detour(std::move(term));
    return term;
  }

  /// The same value, after some more steps.
  Term detour(Term term) {
    if (chance(random_, 300)) return uplc::force(uplc::delay(std::move(term)));
    return uplc::let(kPassing, std::move(term), uplc::variable(kPassing));
  }

  Random& random_;
};

}  // namespace

Validator drawIdleValidator(Random& random, size_t size) {
  // In flat: (program 1.1.0 [(lam _ (lam _ (con unit ()))) (con bytestring #…)]), up to the string's pieces.
  Bytes flat = fromHex("0101003224992201");
  constexpr u8 kPiece = 255;
  while (flat.size() < size) {
    flat.push_back(kPiece);
    for (u8 at = 0; at < kPiece; ++at) flat.push_back(static_cast<u8>(drawRank(random, 4)));
  }
  append(flat, fromHex("0001"));
  return {cbor::Writer().bytes(flat).take(), {10'000, 1'000'000}};
}

Validator drawWorkingValidator(Random& random, size_t size) { return ValidatorWriter(random).write(size); }

}  // namespace perdix::forge::bulk
