// The textual syntax of Untyped Plutus Core, which the conformance suite uses and the chain does not.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/program.hpp"

namespace perdix::test {

/// Throws `FormatError`.
std::unique_ptr<plutus::Program> parseProgram(std::string_view text);

// These two print in one form, with de Bruijn indices, so that terms are equal if their texts are.
std::string show(const plutus::Program& program);
/// The term that a value stands for, with its environment substituted in.
std::string show(const plutus::Program& program, plutus::Value value);

}  // namespace perdix::test
