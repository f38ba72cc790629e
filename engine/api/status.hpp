// How a store stands, as `Status` in workers/protocol/status.ts.
#pragma once

#include "api/methods.hpp"

namespace perdix::api {

/// Of the proof, or else of the state that answers queries.
Json describeStatus(Context& context, bool ofProof);
/// Null for a store that began at genesis.
Json describeStart(const std::optional<chainstate::Start>& start);
const char* keepingName(chainstate::Keeping keeping);

}  // namespace perdix::api
