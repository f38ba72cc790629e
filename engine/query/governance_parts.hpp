// Votes and proposals, as workers/protocol/governance-types.ts has them.
#pragma once

#include "base/json.hpp"
#include "query/owner.hpp"

namespace perdix::query {

Json describeAnchor(const Anchor& anchor);
Json describeVote(const Voter& voter, Vote vote);
/// With `present`, each parameter that it would change has its present value too.
Json describeProposal(const ActionId& id, const Proposal& proposal, const ProtocolParams* present = nullptr);

/// `viewer` may be null.
Json describeVotes(const Tx& tx, const Owner* viewer);
Json describeProposals(const Tx& tx, const Owner* viewer);

}  // namespace perdix::query
