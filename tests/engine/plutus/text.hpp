// The textual syntax of Untyped Plutus Core, which the conformance suite uses and the chain does not.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/program.hpp"

namespace perdix::test {

/// Throws `FormatError`.
std::unique_ptr<plutus::Program> parseProgram(std::string_view text);

// These two print in one form, with de Bruijn indices, so that terms are equal if their texts are.
std::string show(const plutus::Program& program);
/// The program's result, with the variables of its closures substituted in. Throws `ScriptFailure`.
std::string showResult(const plutus::Program& program, const plutus::CostModel& costs, plutus::Meter& meter);

}  // namespace perdix::test
