// Brings a proof from the snapshot to the front's tip, with the blocks that the front has stored. The front checked
// them in full, against a ledger that has since been proven, so they are not verified again.
#pragma once

#include "pipeline/pipeline.hpp"

namespace perdix::proof {

/// The job's store is the proof, whose chain has the snapshot's block. The front may be syncing meanwhile. If the proof
/// has a better chain it keeps that, and if the front is damaged it takes the blocks before the damage.
void takeFrontBlocks(const pipeline::Job& job, chainstate::ChainStore& front);

/// Copies what the front remembers of its last syncs: its refusals, and the blocks that its rollbacks dropped.
void takeFrontNotes(chainstate::ChainStore& proof, chainstate::ChainStore& front);

}  // namespace perdix::proof
