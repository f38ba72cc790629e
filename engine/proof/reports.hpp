// What the user is told of a snapshot that has been disproven.
#pragma once

#include "chainstate/start.hpp"
#include "chainstate/summary.hpp"
#include "snapshot/comparison.hpp"

namespace perdix::proof {

/// With no differences, it says that they could not be listed.
chainstate::Disproof ledgerReport(const consensus::Tip& block, std::span<const snapshot::PartDifferences> differences);
chainstate::Disproof missingBlockReport(const consensus::Tip& block);
chainstate::Disproof invalidAncestorReport(const consensus::Tip& block, const chainstate::Refusal& ancestor);
chainstate::Disproof misplacedBlockReport(const consensus::Tip& block, chain::Slot actual);
chainstate::Disproof checkpointReport(const consensus::Tip& block, const Hash32& checkpoint);

}  // namespace perdix::proof
