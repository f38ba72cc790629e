#include "plutus/program.hpp"

#include <utility>

namespace perdix::plutus {

bool Program::hasType(Value value, TypeId type) const {
  switch (value.kind()) {
    case Kind::BigInteger: return type == typeId(Kind::Integer);
    case Kind::Pair: return type == value.extra();
    case Kind::List:
    case Kind::Array: return value.is(types[type].kind) && value.extra() == types[type].first;
    default: return value.is(types[type].kind);
  }
}

size_t Program::memoryUsed() const {
  return sizeof(Program) + terms.capacity() * sizeof(Term) + constants.capacity() * sizeof(Value) +
         lists.capacity() * sizeof(TermList) + types.capacity() * sizeof(Type) + arena.reserved();
}

ProgramBuilder::ProgramBuilder(const Version& version) : program_(std::make_unique<Program>()) {
  program_->version = version;
  // These get the ids that value.hpp gives them.
  for (TypeId id = 0; id < kListOfData; ++id) intern({static_cast<Kind>(id)});
  intern({Kind::List, typeId(Kind::Data)});
  intern({Kind::Pair, typeId(Kind::Data), typeId(Kind::Data)});
  intern({Kind::Pair, typeId(Kind::Integer), kListOfData});
}

TypeId ProgramBuilder::intern(const Type& type) {
  const auto [entry, isNew] = typeIds_.try_emplace(type, static_cast<TypeId>(program_->types.size()));
  if (isNew) program_->types.push_back(type);
  return entry->second;
}

void ProgramBuilder::variable(u64 index) {
  if (index >= 1 && index <= openLambdas_.size()) {
    u8& uses = program_->terms[openLambdas_[openLambdas_.size() - static_cast<size_t>(index)]].uses;
    uses += uses < 2;
    return leaf(TermKind::Variable, static_cast<size_t>(index - 1));
  }
  if (openLists_ == 0) program_->isClosed = false;
  error();
}

void ProgramBuilder::constant(Value value) {
  program_->constants.push_back(value);
  leaf(TermKind::Constant, program_->constants.size() - 1);
}

void ProgramBuilder::builtin(Builtin builtin) {
  program_->builtins.set(tagOf(builtin));
  leaf(TermKind::Builtin, tagOf(builtin));
}

void ProgramBuilder::lambda() {
  open(TermKind::Lambda, 0);
  openLambdas_.push_back(open_.back().id);
}

bool ProgramBuilder::inList() const {
  if (open_.empty()) return false;
  const OpenTerm& parent = open_.back();
  return parent.kind == TermKind::Constr || (parent.kind == TermKind::Case && parent.hasChild);
}

void ProgramBuilder::endList() {
  const OpenTerm& parent = open_.back();
  const std::span<const TermId> terms = arena().copy<TermId>(std::span(listed_).subspan(parent.firstListed));
  program_->lists[program_->terms[parent.id].operand].terms = terms;
  if (parent.kind == TermKind::Constr) program_->mostFields = std::max(program_->mostFields, terms.size());
  listed_.resize(parent.firstListed);
  open_.pop_back();
  --openLists_;
  closeFinishedTerms();
}

TermId ProgramBuilder::add(TermKind kind, size_t operand) {
  const auto id = static_cast<TermId>(program_->terms.size());
  if (inList()) listed_.push_back(id);
  program_->terms.push_back({kind, 0, static_cast<u32>(operand)});
  return id;
}

void ProgramBuilder::open(TermKind kind, size_t operand) {
  const TermId id = add(kind, operand);
  open_.push_back({id, kind, false, listed_.size()});
}

void ProgramBuilder::openList(TermKind kind, u64 tag) {
  if (program_->version < kSumsOfProducts) throw FormatError("a program before version 1.1.0 with constr or case");
  open(kind, program_->lists.size());
  program_->lists.push_back({tag, {}});
  ++openLists_;
}

void ProgramBuilder::leaf(TermKind kind, size_t operand) {
  add(kind, operand);
  closeFinishedTerms();
}

void ProgramBuilder::closeFinishedTerms() {
  for (; !open_.empty(); open_.pop_back()) {
    OpenTerm& parent = open_.back();
    const bool wasFirstChild = !std::exchange(parent.hasChild, true);
    if (parent.kind == TermKind::Constr || parent.kind == TermKind::Case) return;
    if (wasFirstChild) program_->terms[parent.id].operand = static_cast<u32>(program_->terms.size());
    if (parent.kind == TermKind::Apply && wasFirstChild) return;
    if (parent.kind == TermKind::Lambda) openLambdas_.pop_back();
  }
}

}  // namespace perdix::plutus
