// A program of Untyped Plutus Core, as one array of terms in prefix order: a term's first child comes right after it.
// It does not depend on the language or protocol version, and never changes once built, so threads share it.
#pragma once

#include <bitset>
#include <map>

#include "plutus/builtin.hpp"
#include "plutus/value.hpp"

namespace perdix::plutus {

enum class TermKind : u8 { Variable, Constant, Lambda, Delay, Builtin, Apply, Force, Constr, Case, Error };

/// A place in `Program::terms`.
using TermId = u32;

struct Term {
  TermKind kind;
  /// For a lambda, how often its variable occurs: 0, 1, or 2 for any more.
  u8 uses;
  /// How many binders lie between a variable and its own, the place of a constant or of a `TermList`, the tag of a
  /// builtin, the argument of an application, or the first term after the body of a lambda or a delay.
  u32 operand;
};

/// The fields of a `constr`, or the branches of a `case`.
struct TermList {
  u64 tag;
  std::span<const TermId> terms;
};

struct Type {
  Kind kind;
  TypeId first;   ///< Of a list, an array or a pair.
  TypeId second;  ///< Of a pair.

  auto operator<=>(const Type&) const = default;
};

using Version = std::array<u64, 3>;
constexpr Version kFirstVersion{1, 0, 0};
/// Adds `constr` and `case`.
constexpr Version kSumsOfProducts{1, 1, 0};

struct Program {
  Version version;
  std::vector<Term> terms;
  std::vector<Value> constants;
  std::vector<TermList> lists;
  std::vector<Type> types;
  Arena arena;

  // What the ledger sets limits on.
  std::bitset<kBuiltinCount> builtins;
  size_t mostFields = 0;
  size_t mostTypeTags = 0;
  /// As Plutus checks it before a run, which does not look inside `constr` or `case`. Wherever it is, an unbound
  /// variable is kept as an `error` term.
  bool isClosed = true;

  bool hasType(Value value, TypeId type) const;
  size_t memoryUsed() const;
};

/// Takes terms in prefix order. Throws `FormatError` on what the program's version does not have.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Version& version);

  void expectTerms(size_t count) { program_->terms.reserve(count); }

  /// For the constants.
  Arena& arena() { return program_->arena; }
  TypeId intern(const Type& type);
  Type type(TypeId id) const { return program_->types[id]; }

  /// A de Bruijn index, from 1.
  void variable(u64 index);
  void constant(Value value);
  void builtin(Builtin builtin);
  void error() { leaf(TermKind::Error, 0); }

  // Each of these is followed by its children.
  void lambda();
  void delay() { open(TermKind::Delay, 0); }
  void force() { open(TermKind::Force, 0); }
  void apply() { open(TermKind::Apply, 0); }
  void constr(u64 tag) { openList(TermKind::Constr, tag); }
  void caseOf() { openList(TermKind::Case, 0); }

  /// Whether a field or a branch may come next, or else `endList`.
  bool inList() const;
  void endList();

  bool isComplete() const { return open_.empty() && !program_->terms.empty(); }
  std::unique_ptr<Program> finish() { return std::move(program_); }

 private:
  struct OpenTerm {
    TermId id;
    TermKind kind;
    bool hasChild;
    size_t firstListed;
  };

  TermId add(TermKind kind, size_t operand);
  void open(TermKind kind, size_t operand);
  void openList(TermKind kind, u64 tag);
  void leaf(TermKind kind, size_t operand);
  void closeFinishedTerms();

  std::unique_ptr<Program> program_;
  std::map<Type, TypeId> typeIds_;
  std::vector<OpenTerm> open_;
  std::vector<TermId> listed_;  ///< The fields and branches so far of every open list.
  std::vector<TermId> openLambdas_;
  size_t openLists_ = 0;
};

}  // namespace perdix::plutus
