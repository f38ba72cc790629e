// The function that gives each builtin its meaning.
#pragma once

#include "plutus/builtins/frequent.hpp"

namespace perdix::plutus {
namespace builtins {

#define PERDIX_DECLARATION(name, ...) Value name(const Call& call);
PERDIX_PLUTUS_BUILTINS(PERDIX_DECLARATION)
#undef PERDIX_DECLARATION

}  // namespace builtins

using Meaning = Value (*)(const Call&);

/// By tag.
inline constexpr Meaning kMeanings[] = {
#define PERDIX_MEANING(name, ...) builtins::name,
    PERDIX_PLUTUS_BUILTINS(PERDIX_MEANING)
#undef PERDIX_MEANING
};

}  // namespace perdix::plutus
