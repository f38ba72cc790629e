// The documents in which voters give their reasons. No rule reads them, so a `Tx` does not hold them.
#pragma once

#include "chain/governance.hpp"

namespace perdix::chain {

/// Reads the `voting_procedures` of a transaction that a decoder has accepted. Every vote has an entry.
std::map<Voter, std::map<ActionId, std::optional<Anchor>>> decodeVoteAnchors(ByteView cbor, Era era);

}  // namespace perdix::chain
