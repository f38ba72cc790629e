#include "plutus/machine.hpp"

#include "plutus/builtins/meanings.hpp"

namespace perdix::plutus {
namespace {

constexpr u8 numberOf(Op op) { return static_cast<u8>(op); }

template <class Record>
Record recordAt(const u32* words) {
  Record record;
  std::memcpy(static_cast<void*>(&record), words, sizeof record);
  return record;
}

/// What stays the same throughout a run, with the work that is too rare or too long to be inlined into the loop.
struct Run {
  const Code& code;
  const CostModel& costs;
  Meter& meter;
  Arena& arena;

  Call call(Builtin builtin, const Value* arguments) const {
    return {builtin, arguments, *code.program, costs, meter, arena};
  }

  Value construct(u64 tag, Elements fields) const {
    const auto count = static_cast<u32>(fields.size());
    Constructor* const constructor = arena.record<Constructor, Value>(count);
    constructor->tag = tag;
    std::ranges::copy(fields, constructor->values());
    return Value::of(Kind::Constr, constructor, count);
  }

  /// Forces a value that is not a closure.
  static Value force(Value function) {
    if (!function.is(Kind::Builtin) || function.detail() >= kSignatures[function.extra()].forces) {
      fail("it forced what is not delayed");
    }
    return function.withDetail(function.detail() + 1);
  }

  /// Applies a value that is not a closure.
  [[gnu::noinline]] Value apply(Value function, Value argument) const {
    if (!function.is(Kind::Builtin)) fail("it applied what is not a function");
    const u32 tag = function.extra();
    const Signature& signature = kSignatures[tag];
    const unsigned received = function.detail() + 1U;
    if (received <= signature.forces) fail("it applied a builtin that had to be forced first");
    const Arguments* earlier = function.pointer<Arguments>();
    if (received < signature.forces + signature.arguments) {
      return Value::of(Kind::Builtin, arena.make(Arguments{argument, earlier}), tag).withDetail(received);
    }

    std::array<Value, kMostArguments> arguments;
    size_t place = signature.arguments - 1;
    for (arguments[place] = argument; earlier; earlier = earlier->earlier) arguments[--place] = earlier->last;
    return kMeanings[tag](call(static_cast<Builtin>(tag), arguments.data()));
  }

  /// The constructor that a constant counts as, in a `case` with so many branches.
  [[gnu::noinline]] Value takeApart(Value value, u32 branches) const {
    if (!has(costs.protocolMajor(), feature::kCaseOnConstants)) fail("it took cases on what is not a constructor");
    if (value.is(Kind::Integer)) return construct(static_cast<u64>(value.integer()), {});
    if (value.is(Kind::Unit) && branches == 1) return construct(0, {});
    if (value.is(Kind::Bool) && branches <= 2) return construct(value.truth() ? 1 : 0, {});
    if (value.is(Kind::Pair) && branches == 1) return construct(0, std::array{value.pair().first, value.pair().second});
    if (!value.is(Kind::List) || branches > 2) fail("it took cases on a value that does not fit them");
    if (!value.cells()) return construct(1, {});
    return construct(0, std::array{value.cells()->head, Value::ofList(value.extra(), value.cells()->tail)});
  }

  /// The lowest bit of `differing` marks the first action that was not what the function waited for.
  [[noreturn, gnu::cold, gnu::noinline]] static void mismatch(u32 given, u32 differing) {
    const bool wasArgument = (given >> std::countr_zero(differing) & 1) != 0;
    fail(wasArgument ? "it applied what is not a function" : "it forced what is not delayed");
  }
};

// Everything here is inlined into `run`, and nothing else sees the machine's address, so that its state stays in
// registers.
class Machine {
 public:
  Machine(const Run& run, Frame* start)
      : run_(run), words_(run.code.words.data()), meter_(run.meter), arena_(run.arena), at_(words_), frame_(start) {}

  [[gnu::always_inline]] Value run() {
    for (;;) {
      Value function;
      u32 actionsDone = 0;
      switch (static_cast<u8>(*at_)) {
        case numberOf(Op::Call):
        case numberOf(Op::TailCall):
        case numberOf(Op::ApplyToFields):
        case numberOf(Op::TailApplyToFields): function = operand(1); break;
        case numberOf(Op::Return):
          function = operand(1);
          actionsDone = leave(function);
          if (actionsDone == 0) continue;
          break;
        case numberOf(Op::Join): finish(operand(1), at_[2]); continue;
        case numberOf(Op::IfThenElse): choose<Builtin::ifThenElse>(); continue;
        case numberOf(Op::ChooseList): choose<Builtin::chooseList>(); continue;
        case numberOf(Op::ChooseData): choose<Builtin::chooseData>(); continue;
        case numberOf(Op::Case): takeCase(); continue;
        case numberOf(Op::Construct): construct(); continue;
        case numberOf(Op::Reach): finish(load(frame_->around(at_[2], at_[3]), {at_[1]}), 4); continue;
        case numberOf(Op::Fail): fail("it reached an error term");
        case numberOf(Op::Finish): return operand(1);
#define PERDIX_CASE(name) \
  case tagOf(Builtin::name): callFrequent<Builtin::name>(); continue;
          PERDIX_FREQUENT_BUILTINS(PERDIX_CASE)
#undef PERDIX_CASE
        default: callBuiltin(); continue;
      }
      proceed(function, actionsDone);
    }
  }

 private:
  [[gnu::always_inline]] static Value load(const Frame* frame, Operand operand) {
    const Frame* const holder = frame->display[operand.place()];
    return operand.isClosure() ? Value::of(Kind::Closure, holder, operand.index()) : holder->values()[operand.index()];
  }
  [[gnu::always_inline]] Value operand(size_t word) const { return load(frame_, {at_[word]}); }

  /// Stores the instruction's result, and moves on by so many words.
  [[gnu::always_inline]] void finish(Value result, size_t length) {
    frame_->values()[*at_ >> 8] = result;
    at_ += length;
  }

  /// Goes back to the call that made this frame. Finishes it and returns zero, or returns how many of its actions are
  /// done if there are more.
  [[gnu::always_inline]] u32 leave(Value result) {
    const Frame::Link& link = frame_->link;
    at_ = link.call;
    frame_ = link.caller;
    if (link.actionsDone == 0) finish(result, link.callLength);
    return link.actionsDone;
  }

  // Builtins.

  template <Builtin builtin>
  [[gnu::always_inline]] Value meaning(const Value* arguments) const {
    constexpr Meaning kMeaning = kMeanings[tagOf(builtin)];
    return kMeaning(Call(builtin, arguments, *run_.code.program, run_.costs, meter_, arena_));
  }

  template <Builtin builtin>
  [[gnu::always_inline]] void callFrequent() {
    std::array<Value, kSignatures[tagOf(builtin)].arguments> arguments;
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = operand(1 + i);
    finish(meaning<builtin>(arguments.data()), 1 + arguments.size());
  }

  [[gnu::always_inline]] void callBuiltin() {
    const auto tag = static_cast<u8>(*at_);
    const size_t count = kSignatures[tag].arguments;
    std::array<Value, kMostArguments> arguments;
    for (size_t i = 0; i < count; ++i) arguments[i] = operand(1 + i);
    finish(kMeanings[tag](run_.call(static_cast<Builtin>(tag), arguments.data())), 1 + count);
  }

  // Branches.

  [[gnu::always_inline]] void enterArm(u32 distance) {
    meter_.spend(recordAt<Budget>(at_ + distance));
    at_ += distance + sizeof(Budget) / sizeof(u32);
  }

  /// The builtin is given the arms' distances to choose from.
  template <Builtin builtin>
  [[gnu::always_inline]] void choose() {
    std::array<Value, kSignatures[tagOf(builtin)].arguments> arguments;
    arguments[0] = operand(1);
    for (size_t i = 1; i < arguments.size(); ++i) arguments[i] = Value::ofInteger(at_[1 + i]);
    enterArm(static_cast<u32>(meaning<builtin>(arguments.data()).integer()));
  }

  [[gnu::always_inline]] void takeCase() {
    const u32 arms = at_[2];
    const Value scrutinee = operand(1);
    const Value constructor = scrutinee.is(Kind::Constr) ? scrutinee : run_.takeApart(scrutinee, arms);
    const u64 tag = constructor.pointer<Constructor>()->tag;
    if (tag >= arms) fail("it has no branch for a case");
    finish(constructor, 0);
    enterArm(at_[3 + tag]);
  }

  [[gnu::always_inline]] void construct() {
    const u32 count = at_[3];
    Constructor* const constructor = arena_.record<Constructor, Value>(count);
    constructor->tag = recordAt<u64>(at_ + 1);
    for (u32 i = 0; i < count; ++i) constructor->values()[i] = operand(4 + i);
    finish(Value::of(Kind::Constr, constructor, count), 4 + count);
  }

  // Calls.

  /// The actions of a call that are not yet done.
  struct Pending {
    u32 count;
    u32 arguments;  ///< As in `Actions`.
    const u32* operands;
    const Value* fields;  ///< Null unless the arguments are a constructor's fields.
  };

  [[gnu::always_inline]] Pending pendingAfter(u32 done) const {
    if (static_cast<u8>(*at_) >= numberOf(Op::ApplyToFields)) {
      const Value constructor = operand(2);
      return {constructor.extra() - done, ~0U, at_ + 3, constructor.pointer<Constructor>()->values() + done};
    }
    const auto actions = std::bit_cast<Actions>(at_[2]);
    return {actions.count - done, u32{actions.arguments} >> done, at_ + 3 + actions.argumentsIn(done), nullptr};
  }

  [[gnu::always_inline]] bool isTailCall() const {
    const auto op = static_cast<Op>(*at_);
    return op == Op::TailCall || op == Op::TailApplyToFields;
  }

  /// Goes on with the call at hand, whose first actions have given `value`, until there is another instruction to run.
  [[gnu::always_inline]] void proceed(Value value, u32 done) {
    for (;;) {
      const Pending pending = pendingAfter(done);
      if (pending.count == 0) {
        if (!isTailCall()) return finish(value, static_cast<size_t>(pending.operands - at_));
        done = leave(value);
        if (done == 0) return;
      } else if (value.is(Kind::Closure)) {
        if (callAfresh(value, pending, done) || callInParts(value, pending, done)) return;
        done += pending.count;
      } else {
        const bool isArgument = (pending.arguments & 1) != 0;
        value = !isArgument ? Run::force(value)
                            : run_.apply(value, pending.fields ? *pending.fields : load(frame_, {*pending.operands}));
        ++done;
      }
    }
  }

  [[gnu::always_inline]] const FunctionHead& headOf(Value closure) const {
    return *reinterpret_cast<const FunctionHead*>(words_ + closure.extra());
  }

  /// Checks the next `count` actions against those that are awaited, and returns how many of them are arguments.
  [[gnu::always_inline]] static u32 match(const Pending& pending, u32 awaited, u32 count) {
    const u32 bits = (1U << count) - 1;
    if (const u32 differing = (awaited ^ pending.arguments) & bits) Run::mismatch(pending.arguments, differing);
    return static_cast<u32>(std::popcount(awaited & bits));
  }

  [[gnu::always_inline]] void copyArguments(const Pending& pending, u32 count, Value* to) const {
#pragma GCC unroll 1
    for (u32 i = 0; i < count; ++i) to[i] = pending.fields ? pending.fields[i] : load(frame_, {pending.operands[i]});
  }

  [[gnu::always_inline]] Frame* newFrame(const FunctionHead& function, const Frame* outer) const {
    Frame* const frame = arena_.record<Frame, Value>(function.slots);
    frame->display = outer->display;
    frame->display[function.place] = frame;
    return frame;
  }

  /// Runs the function in its frame, which has taken so many of the pending actions and arguments.
  [[gnu::always_inline]] void enter(const FunctionHead& function, Frame* frame, const Pending& pending, u32 done,
                                    u32 actions, u32 arguments) {
    if (actions < pending.count) {
      frame->link = {frame_, at_, done + actions, 0};
    } else if (isTailCall()) {
      frame->link = frame_->link;
    } else {
      frame->link = {frame_, at_, 0, static_cast<u32>(pending.operands - at_) + (pending.fields ? 0 : arguments)};
    }
    frame_ = frame;
    at_ = reinterpret_cast<const u32*>(&function + 1);
  }

  /// The usual case: the closure has had no action yet, and now gets all that it waits for. False in any other.
  [[gnu::always_inline]] bool callAfresh(Value closure, const Pending& pending, u32 done) {
    const FunctionHead& function = headOf(closure);
    const u32 actions = function.awaited.count;
    if (closure.detail() != 0 || pending.count < actions) return false;
    const u32 arguments = match(pending, function.awaited.arguments, actions);
    meter_.spend(std::bit_cast<Budget>(function.wholePrice));
    Frame* const frame = newFrame(function, closure.pointer<Frame>());
    copyArguments(pending, arguments, frame->values());
    enter(function, frame, pending, done, actions, arguments);
    return true;
  }

  /// Enters the function and returns true if it gets all that it still waits for. Otherwise `closure` takes all the
  /// pending actions.
  [[gnu::always_inline]] bool callInParts(Value& closure, const Pending& pending, u32 done) {
    const FunctionHead& function = headOf(closure);
    const u32 had = closure.detail(), lacking = function.awaited.count - had;
    const u32 actions = std::min(lacking, pending.count), awaited = u32{function.awaited.arguments} >> had;
    const u32 arguments = match(pending, awaited, actions), held = function.awaited.argumentsIn(had);

    // Each action but the function's last leads to one more lambda or delay.
    const bool enters = actions == lacking;
    const auto lambdas = static_cast<u32>(std::popcount(awaited >> 1 & ((1U << actions) - 1)));
    meter_.spend(run_.code.binderPrices[lambdas][actions - enters - lambdas]);

    const Partial* const earlier = closure.pointer<Partial>();
    const Frame* const outer = had == 0 ? closure.pointer<Frame>() : earlier->outer;
    const auto gather = [&](Value* values) __attribute__((always_inline)) {
#pragma GCC unroll 1
      for (u32 i = 0; i < held; ++i) values[i] = earlier->values()[i];
      copyArguments(pending, arguments, values + held);
    };

    if (enters) {
      meter_.spend(std::bit_cast<Budget>(function.bodyPrice));
      Frame* const frame = newFrame(function, outer);
      gather(frame->values());
      enter(function, frame, pending, done, actions, arguments);
    } else {
      Partial* const partial = arena_.record<Partial, Value>(held + arguments);
      partial->outer = outer;
      gather(partial->values());
      closure = Value::of(Kind::Closure, partial, closure.extra()).withDetail(static_cast<u8>(had + actions));
    }
    return enters;
  }

  const Run& run_;
  const u32* const words_;
  Meter& meter_;
  Arena& arena_;
  const u32* at_;
  Frame* frame_;
};

}  // namespace

Value evaluate(const Code& code, Elements arguments, const CostModel& costs, Meter& meter, Arena& arena) {
  if (code.prices != costs.steps()) throw std::logic_error("the code was compiled for other prices");
  if (!code.program->isClosed) fail("it has an unbound variable");
  meter.spend(costs.of(Step::Startup));
  for (size_t i = 0; i < arguments.size(); ++i) meter.spend(costs.of(Step::Apply) + costs.of(Step::Constant));

  const Run run{code, costs, meter, arena};
  Frame* const start = arena.record<Frame, Value>(Code::kStartSlots);
  *start = {{}, {code.constants, start}};
  start->values()[0] = run.construct(0, arguments);
  return Machine(run, start).run();
}

}  // namespace perdix::plutus
