// A program as the machine runs it: instructions that read and write the slots of frames.
//
// A run of nested `lam` and `delay` terms is one function, and a run of applications and forces is one call. Each call
// of a function makes a frame, with a slot for each argument and each result. No slot is written twice, so a closure is
// just a function and the frame in which it was made.
//
// Steps are not counted as they happen. A function's body, and each arm of a branch, has one price for all the steps
// that it takes if it gets to its end, and that is paid on entry. A script that succeeds so pays exactly what the CEK
// machine charges. One that cannot afford an entry would have failed before that end in any case.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/program.hpp"

namespace perdix::plutus {

/// For a record that `Arena::record` makes with values after it.
template <class Record>
struct FollowedByValues {  // NOLINT(bugprone-crtp-constructor-accessibility): the records must stay aggregates.
  Value* values() { return reinterpret_cast<Value*>(static_cast<Record*>(this) + 1); }
  const Value* values() const { return reinterpret_cast<const Value*>(static_cast<const Record*>(this) + 1); }
};

/// A frame's depth is one more than that of the frame in which its closure was made. The frame at depth 0 holds the
/// program's constants.
struct alignas(8) Frame : FollowedByValues<Frame> {
  /// The frames around this one, and itself, each at `placeOf` its depth. Where several have one place, the deepest
  /// holds it. So the nearest eight and the constants are always there, and the others are a few long jumps away.
  std::array<const Frame*, 12> display;
  /// Where its result goes.
  struct Link {
    Frame* caller;
    const u32* call;
    u32 actionsDone;  ///< How many of the call's actions gave the result, or zero if all did.
    u32 callLength;   ///< In words, if all did.
  } link;

  static constexpr u32 kNearby = 8;

  static constexpr u32 placeOf(u32 depth) {
    if (depth % kNearby != 0 || depth == 0) return depth % kNearby;
    return depth % 64 != 0 ? kNearby : depth % 512 != 0 ? kNearby + 1 : kNearby + 2;
  }
  static constexpr bool displays(u32 depth, u32 wanted) { return wanted == 0 || depth - wanted < kNearby; }

  /// The frame at depth `wanted`, given this one's depth.
  const Frame* around(u32 depth, u32 wanted) const {
    const Frame* frame = this;
    while (!displays(depth, wanted)) {
      u32 next = depth - 1;
      for (const u32 stride : {kNearby, 64U, 512U}) {
        if (depth % stride != 0 && depth - depth % stride >= wanted) next = depth - depth % stride;
      }
      frame = frame->display[placeOf(next)];
      depth = next;
    }
    return frame->display[placeOf(wanted)];
  }
};

/// Names a value: a slot of a frame in the display, or the closure of a function over such a frame.
struct Operand {
  u32 word;

  static Operand slot(u32 depth, u32 index) { return {index << 5 | Frame::placeOf(depth)}; }
  static Operand closure(u32 depth, u32 function) { return {function << 5 | 16 | Frame::placeOf(depth)}; }

  u32 place() const { return word & 15; }
  bool isClosure() const { return (word & 16) != 0; }
  u32 index() const { return word >> 5; }
};

/// What a call does to a function, or what a function waits for: a sequence of forces and arguments.
struct Actions {
  static constexpr u32 kMost = 12;

  u16 count;
  u16 arguments;  ///< A bit for each action, from the lowest: 1 for an argument, and 0 for a force.

  void add(bool isArgument) { arguments |= static_cast<u16>(isArgument << count++); }
  /// How many of the first `actions` are arguments.
  u32 argumentsIn(u32 actions) const { return static_cast<u32>(std::popcount(arguments & ((1U << actions) - 1))); }
};

/// A function's instructions follow this.
struct FunctionHead {
  Actions awaited;
  u32 slots;
  u32 place;   ///< Of its frame in the display.
  u32 number;  ///< In `Origins::closures`.
  // These are `Budget`s, but aligned as the instructions are.
  std::array<u32, 4> wholePrice;  ///< Of its body, and of the lambdas and delays after the first.
  std::array<u32, 4> bodyPrice;
};

/// An instruction's first word holds its `Op`, and above that the slot for its result. The comments list the words
/// that follow. An arm is given as its distance from the instruction, and starts with its price.
enum class Op : u8 {
  // Each number below these is a builtin's tag, and is followed by an operand for each argument.
  Call = kBuiltinCount,  ///< The function, `Actions`, and an operand for each argument.
  TailCall,              ///< The same, and returns the result.
  ApplyToFields,         ///< The function, and the constructor whose fields are the arguments.
  TailApplyToFields,     ///< The same, and returns the result.
  Return,                ///< The result.
  Join,                  ///< The result of an arm, and the distance to the end of all arms.
  IfThenElse,            ///< What the builtin examines, and an arm for each of its other arguments.
  ChooseList,            ///< The same.
  ChooseData,            ///< The same.
  Case,                  ///< The scrutinee, the number of arms, and the arms. Its result is a constructor.
  Construct,             ///< The tag in two words, the number of fields, and the fields.
  Reach,                 ///< An operand that is not in the display, this frame's depth, and the operand's.
  Fail,
  Finish,  ///< The result.
};

struct Code {
  /// The first instructions run in a frame at depth 1, whose first slot has the arguments as a constructor's fields.
  static constexpr u32 kStartSlots = 3;

  /// The code borrows from it.
  const Program* program;
  StepPrices prices;
  std::vector<u32> words;
  /// The price of evaluating so many lambdas and so many delays, which happens between a function's actions.
  std::array<std::array<Budget, Actions::kMost + 1>, Actions::kMost + 1> binderPrices;
  const Frame* constants;
  Arena arena;

  size_t memoryUsed() const { return sizeof(Code) + words.capacity() * sizeof(u32) + arena.reserved(); }
};

}  // namespace perdix::plutus
