// The hash that ties a signed body to its redeemers, its datums and the cost models that its scripts run under.
#pragma once

#include "rules/context.hpp"

namespace perdix::rules {

/// What the body must state, given the languages of the Plutus scripts that it needs. Empty if it must state none.
std::optional<Hash32> scriptDataHash(const Tx& tx, const std::set<ScriptLanguage>& languages,
                                     const ProtocolParams& params);

}  // namespace perdix::rules
