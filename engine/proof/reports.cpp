#include "proof/reports.hpp"

namespace perdix::proof {

using chainstate::Disproof;

Disproof ledgerReport(const consensus::Tip& block, std::span<const snapshot::PartDifferences> differences) {
  Disproof report{Disproof::Reason::Ledger};
  std::string names;
  for (const auto& [part, count, first] : differences) {
    Disproof::Part& listed = report.parts.emplace_back(Disproof::Part{toText(part), count});
    for (const auto& [key, claimed, actual] : first) listed.first.push_back({key, claimed, actual});
    names += format("{}{} ({} {})", names.empty() ? "" : ", ", listed.name, count, count == 1 ? "entry" : "entries");
  }
  report.summary = format("The snapshot's ledger is not the one that the chain gives at slot {}. ", block.slot);
  report.summary += names.empty() ? "Its digest differs, but the differences cannot be listed. Either the store's copy "
                                    "is damaged, or the snapshot has entries of a kind that no true ledger has."
                                  : format("They differ in: {}.", names);
  return report;
}

Disproof missingBlockReport(const consensus::Tip& block) {
  return {Disproof::Reason::Block,
          format("The best chain does not have the snapshot's block, {} in slot {}. This can be innocent: a snapshot "
                 "that is saved at the tip loses its block if a fork replaces that block soon afterwards.",
                 block.hash, block.slot)};
}

Disproof invalidAncestorReport(const consensus::Tip& block, const chainstate::Refusal& ancestor) {
  return {Disproof::Reason::Block,
          format("The chain that leads to the snapshot's block, {} in slot {}, has an invalid block in slot {}: {}.",
                 block.hash, block.slot, ancestor.slot, ancestor.rule)};
}

Disproof misplacedBlockReport(const consensus::Tip& block, chain::Slot actual) {
  return {Disproof::Reason::Block, format("The snapshot puts block {} in slot {}, but that block is in slot {}.",
                                          block.hash, block.slot, actual)};
}

Disproof checkpointReport(const consensus::Tip& block, const Hash32& checkpoint) {
  return {Disproof::Reason::Block,
          format("The snapshot stands on block {} at height {}, but the network's checkpoint for that height is {}.",
                 block.hash, block.height, checkpoint)};
}

}  // namespace perdix::proof
