#include "plutus/compiler.hpp"

#include <utility>

namespace perdix::plutus {
namespace {

using Form = Known::Form;

/// Ends every scope. Variables are known to be bound, so no look-up reaches it.
const Scope kEmptyScope{{}, 0, 0, 0, &kEmptyScope, &kEmptyScope};

/// Inlining has made the code or a frame too large. Such a program is compiled again, without any.
struct Overgrown {};

/// Whether a value is the function's result, so that the instruction that makes it may return it.
enum class Position : u8 { Inner, Tail };

class Compiler {
 public:
  Compiler(Code& code, Origins& origins, bool inlines)
      : code_(code),
        program_(*code.program),
        words_(code.words),
        origins_(origins),
        closures_(origins.closures),
        inlines_(inlines),
        workLeft_(kWorkPerTerm * u64{program_.terms.size()} + kSpareWork),
        constants_(program_.constants) {
    words_.clear();
    closures_.clear();
    words_.reserve(2 * program_.terms.size());
    closures_.reserve(program_.terms.size() / 3);
  }

  void run() {
    compileStart();
    while (!queue_.empty()) {
      const u32 closure = queue_.back();
      queue_.pop_back();
      compileFunction(closure);
    }
    // Within this limit, every slot's number and every function's place fits its field.
    Arena::requireWithinLimit(u64{words_.size()} * sizeof(Value));
    for (const auto& [place, closure] : references_) {
      words_[place] = Operand::closure(closures_[closure].body.scope->depth, closures_[closure].function).word;
    }
    words_.shrink_to_fit();

    Frame* const frame = code_.arena.record<Frame, Value>(static_cast<u32>(constants_.size()));
    *frame = {{}, {frame}};
    std::ranges::copy(constants_, frame->values());
    code_.constants = frame;
  }

 private:
  /// A function of so many terms is inlined wherever it is called, but only within so many other copies.
  static constexpr u32 kSmallFunction = 24;
  static constexpr u32 kMostCopies = 4;
  static constexpr u64 kWorkPerTerm = 6;
  static constexpr u64 kSpareWork = 4000;
  /// A term that is nested deeper becomes a function of its own, which bounds this class's recursion.
  static constexpr u32 kMostNesting = 48;
  /// A frame is made before its arms are paid for. They may add this many slots, and then go on in frames of their own.
  static constexpr u32 kSpareSlots = 48;

  /// Instructions that are paid for together.
  struct Block {
    Budget price;
    u32 steps = 0;
  };

  // Writing instructions.

  u32 here() const { return static_cast<u32>(words_.size()); }
  [[gnu::always_inline]] void emit(u32 word) { words_.push_back(word); }
  void emit(Op op, u32 result = 0) { emit(result << 8 | static_cast<u32>(op)); }
  Known newSlot() { return {.form = Form::Slot, .index = slots_++, .depth = depth_}; }

  /// Leaves room for a record, and returns its place.
  template <class Record>
  u32 skip() {
    const u32 place = here();
    for (size_t bytes = 0; bytes < sizeof(Record); bytes += sizeof(u32)) emit(0);
    return place;
  }
  void fill(u32 place, const auto& record) { std::memcpy(&words_[place], &record, sizeof record); }

  /// The value must have passed through `nearby`.
  void emitOperand(Known value) {
    work();
    if (value.form == Form::Closure) {
      if (!std::exchange(closures_[value.index].isQueued, true)) queue_.push_back(value.index);
      references_.emplace_back(here(), value.index);
    } else if (value.form == Form::Builtin) {
      constants_.push_back(Value::of(Kind::Builtin, nullptr, value.index).withDetail(value.forces));
      value.index = static_cast<u32>(constants_.size() - 1);
    }
    emit(Operand::slot(value.depth, value.index).word);
  }

  /// The same value, in a frame that the display has.
  [[gnu::always_inline]] Known nearby(Known value) {
    if (Frame::displays(depth_, value.depth)) return value;
    const Known copy = newSlot();
    emit(Op::Reach, copy.index);
    emitOperand(value);
    emit(depth_);
    emit(value.depth);
    return copy;
  }

  void count(TermKind kind) {
    work();
    block_.price = block_.price + code_.prices[static_cast<size_t>(kind)];
    ++block_.steps;
  }

  void work() {
    if (workLeft_-- == 0 && inlines_) throw Overgrown();
  }

  // The actions that wait for a function are on a stack, with the next one on top. A `base` says where those of the
  // present term begin.

  Known& action(size_t fromTop) { return actions_[actions_.size() - 1 - fromTop]; }
  void dropActions(size_t count) {
    actions_.erase(actions_.end() - static_cast<std::ptrdiff_t>(count), actions_.end());
  }

  // Functions.

  void compileStart() {
    depth_ = 1;
    const Known arguments = newSlot();
    const Known function = emitCall(setApart({0, &kEmptyScope, 0}), 0, Position::Inner);
    const Known result = emitApplyToFields(function, arguments, Position::Inner);
    emit(Op::Finish);
    emitOperand(result);
  }

  void compileFunction(u32 number) {
    Site site = closures_[number].body;
    depth_ = site.scope->depth + 1;
    slots_ = 0;
    block_ = {};
    Actions awaited{};
    for (bool isLambda = closures_[number].isLambda;; ++site.term) {
      work();
      awaited.add(isLambda);
      if (isLambda) site.scope = bind(site, newSlot());
      const TermKind next = program_.terms[site.term].kind;
      isLambda = next == TermKind::Lambda;
      if (awaited.count == Actions::kMost || (!isLambda && next != TermKind::Delay)) break;
    }

    const u32 place = closures_[number].function = skip<FunctionHead>();
    const Known first = head(site, 0, Position::Tail);
    emitReturn(apply(first, site, 0, Position::Tail));
    if (inlines_ && slots_ > 2 * kSpareSlots + 4 * block_.steps) throw Overgrown();
    const auto lambdas = static_cast<u32>(std::popcount(u32{awaited.arguments} >> 1));
    const Budget whole = block_.price + code_.binderPrices[lambdas][awaited.count - 1 - lambdas];
    using Price = decltype(FunctionHead::bodyPrice);
    fill(place, FunctionHead{awaited, slots_, Frame::placeOf(depth_), number, std::bit_cast<Price>(whole),
                             std::bit_cast<Price>(block_.price)});
  }

  [[gnu::always_inline]] const Scope* bind(Site body, Known value) {
    value.isSole = value.isSole && program_.terms[body.term - 1].uses < 2;
    const Scope *const outer = body.scope, *const far = outer->far;
    const bool merges = outer->farDistance == far->farDistance;
    return origins_.scopes.make(Scope{value, body.copies, std::max(outer->depth, value.depth),
                                      merges ? 2 * far->farDistance + 1 : 1, outer, merges ? far->far : outer});
  }

  [[gnu::always_inline]] Known knownClosure(u32 number, bool isSole) const {
    return {.form = Form::Closure, .isSole = isSole, .index = number, .depth = closures_[number].body.scope->depth};
  }

  [[gnu::always_inline]] Known newClosure(Site body, bool isLambda) {
    closures_.push_back({body, isLambda});
    return knownClosure(static_cast<u32>(closures_.size() - 1), true);
  }

  /// Makes the term a function of its own, as if it were delayed and forced for free.
  Known setApart(Site site) {
    actions_.push_back({Form::Force});
    const Known closure = newClosure(site, false);
    closures_.back().mayInline = false;
    return closure;
  }

  // Terms.

  [[gnu::always_inline]] Known valueOf(Site site) {
    // Most arguments are variables, and this is all that the lines below would do for one.
    if (const Term term = program_.terms[site.term]; term.kind == TermKind::Variable) {
      count(TermKind::Variable);
      return variable(site, term.operand);
    }
    const size_t base = actions_.size();
    ++nesting_;
    Known value = head(site, base, Position::Inner);
    if (actions_.size() > base) value = apply(value, site, base, Position::Inner);
    --nesting_;
    return value;
  }

  bool isCrowded() const { return nesting_ >= kMostNesting || (arms_ > 0 && slots_ > kSpareSlots + entrySteps_); }

  /// Goes down through a term's applications and forces, which it adds to the actions, and returns the value at the
  /// bottom. `site` is left there.
  Known head(Site& site, size_t base, Position position) {
    if (program_.terms[site.term].kind > TermKind::Builtin && isCrowded()) return setApart(site);
    const size_t first = actions_.size();
    while (descend(site)) continue;
    for (size_t i = actions_.size(); i-- > first;) {
      if (actions_[i].form != Form::Term) continue;
      const Known argument = valueOf(site.at(actions_[i].index));
      actions_[i] = argument;
    }

    const Term term = program_.terms[site.term];
    if (term.kind == TermKind::Error) {
      emit(Op::Fail);
      return newSlot();
    }
    count(term.kind);
    switch (term.kind) {
      case TermKind::Variable: return variable(site, term.operand);
      case TermKind::Constant: return {.form = Form::Slot, .index = term.operand};
      case TermKind::Builtin: return {.form = Form::Builtin, .index = term.operand};
      case TermKind::Constr: return emitConstruct(site, program_.lists[term.operand]);
      case TermKind::Case: return emitCase(site, actions_.size() == base ? position : Position::Inner);
      default: return newClosure(site.at(site.term + 1), term.kind == TermKind::Lambda);
    }
  }

  /// Moves to the function that the term applies or forces, if it does.
  bool descend(Site& site) {
    const Term term = program_.terms[site.term];
    if (term.kind == TermKind::Case) return descendCase(site, program_.lists[term.operand].terms);
    if (term.kind != TermKind::Apply && term.kind != TermKind::Force) return false;
    count(term.kind);
    actions_.push_back({.form = term.kind == TermKind::Apply ? Form::Term : Form::Force, .index = term.operand});
    ++site.term;
    return true;
  }

  /// A `case` on a `constr` term applies one branch to the fields. Compilers use it as a cheaper call.
  bool descendCase(Site& site, std::span<const TermId> branches) {
    const Term scrutinee = program_.terms[site.term + 1];
    if (scrutinee.kind != TermKind::Constr) return false;
    const auto [tag, fields] = program_.lists[scrutinee.operand];
    if (tag >= branches.size()) return false;
    count(TermKind::Case);
    count(TermKind::Constr);
    for (size_t i = fields.size(); i-- > 0;) actions_.push_back({.form = Form::Term, .index = fields[i]});
    site.term = branches[static_cast<size_t>(tag)];
    return true;
  }

  static Known variable(Site site, u32 distance) {
    const Scope& binding = site.scope->lookUp(distance);
    Known value = binding.known;
    // A copied function has other copies, which use the variable too.
    value.isSole = value.isSole && binding.copies == site.copies;
    return value;
  }

  // Applications.

  /// Uses up the actions above `base`.
  Known apply(Known function, Site site, size_t base, Position position) {
    while (actions_.size() > base) {
      if (isSelfApplication(function)) {
        function = applyToItself(function);
      } else if (shouldInline(function, site)) {
        site = bodyOf(function, site);
        function = head(site, base, position);
      } else if (function.form == Form::Builtin) {
        function = applyBuiltin(function, site, base, position);
      } else {
        function = emitCall(function, base, position);
      }
    }
    return function;
  }

  [[gnu::always_inline]] bool canEnter(Known function) {
    if (!inlines_ || function.form != Form::Closure) return false;
    const KnownClosure& closure = closures_[function.index];
    return closure.mayInline && closure.isLambda == (action(0).form != Form::Force);
  }

  [[gnu::always_inline]] bool shouldInline(Known function, Site caller) {
    if (!canEnter(function)) return false;
    const KnownClosure& closure = closures_[function.index];
    if (function.isSole && !closure.wasInlined) return true;
    const TermId first = closure.body.term, end = program_.terms[first - 1].operand;
    const bool callsItself = caller.term >= first && caller.term < end;
    return end - first <= kSmallFunction && caller.copies < kMostCopies && !callsItself;
  }

  /// Gives a known function the next action.
  [[gnu::always_inline]] Site bodyOf(Known function, Site caller) {
    KnownClosure& closure = closures_[function.index];
    Site body = closure.body;
    if (std::exchange(closure.wasInlined, true) || !function.isSole) {
      body.copies = std::max(body.copies, caller.copies) + 1;
    }
    if (closure.isLambda) body.scope = bind(body, action(0));
    dropActions(1);
    return body;
  }

  /// Plutus Core has no recursion, so a recursive function takes itself as its first argument: `s s x`.
  [[gnu::always_inline]] bool isSelfApplication(Known function) {
    if (!canEnter(function) || action(0).form != Form::Closure || action(0).index != function.index) return false;
    const TermKind body = program_.terms[closures_[function.index].body.term].kind;
    return body == TermKind::Lambda || body == TermKind::Delay;
  }

  /// `s s` gives the same closure every time, within that closure too, so one function serves for all.
  Known applyToItself(Known function) {
    dropActions(1);
    const Site body = closures_[function.index].body;
    const TermKind kind = program_.terms[body.term].kind;
    count(kind);
    if (!closures_[function.index].appliedToItself) {
      function.isSole = false;
      const Known result = newClosure({body.term + 1, bind(body, function), body.copies}, kind == TermKind::Lambda);
      closures_[result.index].mayInline = false;
      closures_[function.index].appliedToItself = result.index;
    }
    return knownClosure(*closures_[function.index].appliedToItself, false);
  }

  Known emitCall(Known function, size_t base, Position position) {
    Actions actions{};
    function = nearby(function);
    while (actions.count < std::min<size_t>(actions_.size() - base, Actions::kMost)) {
      Known& next = action(actions.count);
      next = nearby(next);
      actions.add(next.form != Form::Force);
    }
    const bool returns = position == Position::Tail && actions.count == actions_.size() - base;
    const Known result = returns ? Known{Form::Returned} : newSlot();
    emit(returns ? Op::TailCall : Op::Call, result.index);
    emitOperand(function);
    emit(std::bit_cast<u32>(actions));
    for (size_t i = 0; i < actions.count; ++i) {
      if (action(i).form != Form::Force) emitOperand(action(i));
    }
    dropActions(actions.count);
    return result;
  }

  Known emitApplyToFields(Known function, Known constructor, Position position) {
    function = nearby(function);
    const Known result = position == Position::Tail ? Known{Form::Returned} : newSlot();
    emit(position == Position::Tail ? Op::TailApplyToFields : Op::ApplyToFields, result.index);
    emitOperand(function);
    emitOperand(constructor);
    return result;
  }

  void emitReturn(Known value) {
    if (value.form == Form::Returned) return;
    value = nearby(value);
    emit(Op::Return);
    emitOperand(value);
  }

  // Builtins.

  Known applyBuiltin(Known function, Site site, size_t base, Position position) {
    const Signature& signature = kSignatures[function.index];
    if (function.forces < signature.forces && action(0).form == Form::Force) {
      dropActions(1);
      ++function.forces;
      return function;
    }
    const size_t waiting = actions_.size() - base;
    bool isSaturated = function.forces == signature.forces && waiting >= signature.arguments;
    for (size_t i = 0; isSaturated && i < signature.arguments; ++i) isSaturated = action(i).form != Form::Force;
    // The machine takes any other call one action at a time, and fails it if it is wrong.
    if (!isSaturated) return emitCall(function, base, position);

    const auto builtin = static_cast<Builtin>(function.index);
    if (builtin == Builtin::chooseUnit || builtin == Builtin::trace) {
      // These return their second argument, which stays known if it does not pass through them.
      const Known kept = std::exchange(action(1), Known(action(0)));
      emitBuiltin(builtin);
      return kept;
    }
    const size_t after = waiting - signature.arguments;
    const std::optional<Op> branch = branchFor(builtin);
    if (!branch || after == 0 || after > Actions::kMost || !inlines_ || isCrowded()) return emitBuiltin(builtin);
    return emitChoice(*branch, signature.arguments - 1, site, base, position);
  }

  static std::optional<Op> branchFor(Builtin builtin) {
    switch (builtin) {
      case Builtin::ifThenElse: return Op::IfThenElse;
      case Builtin::chooseList: return Op::ChooseList;
      case Builtin::chooseData: return Op::ChooseData;
      default: return std::nullopt;
    }
  }

  Known emitBuiltin(Builtin builtin) {
    const size_t arguments = kSignatures[tagOf(builtin)].arguments;
    for (size_t i = 0; i < arguments; ++i) action(i) = nearby(action(i));
    const Known result = newSlot();
    emit(static_cast<Op>(builtin), result.index);
    for (size_t i = 0; i < arguments; ++i) emitOperand(action(i));
    dropActions(arguments);
    return result;
  }

  // Branches.

  /// A builtin chooses a value that is then forced or applied. Each arm does that to one of the alternatives.
  Known emitChoice(Op op, size_t alternatives, Site site, size_t base, Position position) {
    const Known examined = nearby(action(0));
    const size_t firstAlternative = actions_.size() - 2, end = actions_.size() - 1 - alternatives;
    const u32 start = here();
    emit(op);
    emitOperand(examined);
    const Known result = emitArms(start, alternatives, position, [&](size_t arm) {
      const size_t armBase = actions_.size();
      for (size_t i = base; i < end; ++i) {
        actions_.push_back(Known(actions_[i]));
        actions_.back().isSole = false;
      }
      return apply(actions_[firstAlternative - arm], site, armBase, position);
    });
    actions_.resize(base);
    return result;
  }

  Known emitCase(Site site, Position position) {
    const std::span<const TermId> branches = program_.lists[program_.terms[site.term].operand].terms;
    const Known scrutinee = nearby(valueOf(site.at(site.term + 1)));
    const Known constructor = newSlot();
    const u32 start = here();
    emit(Op::Case, constructor.index);
    emitOperand(scrutinee);
    emit(static_cast<u32>(branches.size()));
    return emitArms(start, branches.size(), position, [&](size_t arm) {
      const Site branch = site.at(branches[arm]);
      const size_t base = actions_.size();
      const Known function = inlines_ ? valueOf(branch) : emitCall(setApart(branch), base, Position::Inner);
      return emitApplyToFields(function, constructor, position);
    });
  }

  /// Writes the list of arms of the instruction at `start`, and then the arms. Only one runs, so they share slots.
  Known emitArms(u32 start, size_t arms, Position position, const auto& compileArm) {
    const Known result = position == Position::Tail ? Known{Form::Returned} : newSlot();
    const u32 list = here(), firstSlot = slots_;
    for (size_t arm = 0; arm < arms; ++arm) skip<u32>();
    const Block outer = block_;
    if (arms_++ == 0) entrySteps_ = outer.steps;
    ++nesting_;

    const size_t firstJoin = joins_.size();
    u32 mostSlots = slots_;
    for (size_t arm = 0; arm < arms; ++arm) {
      slots_ = firstSlot;
      block_ = {};
      const u32 place = skip<Budget>();
      words_[list + arm] = place - start;
      const Known value = compileArm(arm);
      position == Position::Tail ? emitReturn(value) : emitJoin(value, result);
      fill(place, block_.price);
      mostSlots = std::max(mostSlots, slots_);
    }
    for (; joins_.size() > firstJoin; joins_.pop_back()) words_[joins_.back() + 2] = here() - joins_.back();

    --nesting_;
    --arms_;
    block_ = outer;
    slots_ = mostSlots;
    return result;
  }

  void emitJoin(Known value, Known result) {
    value = nearby(value);
    joins_.push_back(here());
    emit(Op::Join, result.index);
    emitOperand(value);
    skip<u32>();
  }

  Known emitConstruct(Site site, const TermList& constr) {
    const size_t base = actions_.size();
    for (const TermId field : constr.terms) {
      const Known value = nearby(valueOf(site.at(field)));
      actions_.push_back(value);
    }
    const Known result = newSlot();
    emit(Op::Construct, result.index);
    fill(skip<u64>(), constr.tag);
    emit(static_cast<u32>(constr.terms.size()));
    for (size_t i = base; i < actions_.size(); ++i) emitOperand(actions_[i]);
    actions_.resize(base);
    return result;
  }

  Code& code_;
  const Program& program_;
  std::vector<u32>& words_;
  Origins& origins_;
  std::vector<KnownClosure>& closures_;
  const bool inlines_;
  u64 workLeft_;

  std::vector<Value> constants_;
  std::vector<u32> queue_;                       ///< The closures whose functions are needed and not yet compiled.
  std::vector<std::pair<u32, u32>> references_;  ///< The place of each operand that names a closure, and the closure.

  // Of the function that is being compiled.
  std::vector<Known> actions_;
  std::vector<u32> joins_;  ///< The `Op::Join`s that do not yet have their distance.
  Block block_;
  u32 depth_ = 0;
  u32 slots_ = 0;
  u32 nesting_ = 0;
  u32 arms_ = 0;        ///< How many arms enclose the present term.
  u32 entrySteps_ = 0;  ///< Within an arm: the steps that are paid for by the time the frame is made, at least.
};

void priceBinders(Code& code) {
  const Budget lambda = code.prices[static_cast<size_t>(Step::Lambda)];
  const Budget delay = code.prices[static_cast<size_t>(Step::Delay)];
  Budget lambdas;
  for (auto& row : code.binderPrices) {
    Budget both = lambdas;
    for (Budget& price : row) price = std::exchange(both, both + delay);
    lambdas = lambdas + lambda;
  }
}

}  // namespace

std::unique_ptr<const Code> compile(const Program& program, const StepPrices& prices, Origins& origins) {
  auto code = std::make_unique<Code>();
  code->program = &program;
  code->prices = prices;
  priceBinders(*code);
  try {
    Compiler(*code, origins, true).run();
  } catch (const Overgrown&) {
    Compiler(*code, origins, false).run();
  }
  return code;
}

}  // namespace perdix::plutus
