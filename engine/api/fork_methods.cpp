// The methods by which a sync chooses among chains.
#include "api/methods.hpp"
#include "forks/compare.hpp"
#include "proof/proof.hpp"

namespace perdix::api {
namespace {

Json hasBlocks(Call& call) {
  const std::shared_ptr<const chainstate::StoredChain> chain = call.state().store->replica().committed();
  const std::optional<consensus::Tip>& tip = chain->summary.position.tip;
  Json held = Json::array();
  for (const Json& point : call.params["points"].items()) {
    const auto hash = Hash32::fromHex(point["hash"].string());
    const chain::Slot slot{point["slot"].unsignedInteger()};
    const bool needsLookUp = tip && slot <= tip->slot && hash != tip->hash;
    const auto block = needsLookUp ? forks::tipOf(index::recordOf(chain->tables, hash)) : tip;
    // A front leaves those to the proof. If it denied them, every source would seem to be on a fork.
    const bool isPresumed = chain->summary.isBeforeSnapshot(slot);
    held.push(isPresumed || (block && block->hash == hash && block->slot == slot));
  }
  return Json::object({{"held", held}});
}

Json points(Call& call) {
  const auto chain = call.state().store->replica().committed();
  const std::optional<index::BlockRecord> tip = index::recordBefore(chain->tables, chain->summary.position.chainBytes);
  Json found = Json::array();
  if (tip) found.push(describePoint(forks::tipOf(tip)));
  for (u64 depth = 1; tip && depth <= tip->height; depth *= 2) {
    const auto block = index::recordAtHeight(chain->tables, tip->height - depth);
    if (block) found.push(describePoint(forks::tipOf(block)));
  }
  // A relay that has left all those must still find the snapshot's block, or the front could not follow it.
  const std::optional<consensus::Tip>& snapshot = chain->summary.startsAfter;
  if (snapshot && found.items().back()["hash"].string() != toHex(snapshot->hash)) found.push(describePoint(snapshot));
  return Json::object({{"points", found}});
}

Json describeEntry(const forks::Comparison::Entry& entry) {
  constexpr const char* verdicts[] = {"held", "earlier", "more", "worse", "damaged", "better", "apart"};
  Json json = Json::object({{"verdict", verdicts[static_cast<size_t>(entry.verdict)]},
                            {"refusal", entry.refusal ? describeRefusal(*entry.refusal) : Json()}});
  if (entry.verdict != forks::Comparison::Verdict::Better) return json;
  json.add("after", describePoint(entry.after));
  json.add("drops", entry.drops);
  return json;
}

Json compareChains(Call& call) {
  std::vector<forks::Offer> offers;
  ByteView rest = call.input;
  for (const Json& candidate : call.params["candidates"].items()) {
    if (candidate["size"].unsignedInteger() > rest.size())
      throw Error(Fault::Input, "The candidates' sizes add up to more than their bytes.");
    offers.push_back({codec::take(rest, candidate["size"].unsignedInteger()), candidate["complete"].boolean()});
  }
  const forks::Comparison comparison =
      forks::compareOffers(offers, *call.state().store, call.params["now"].integer(), call.context.scheduler);
  Json verdicts = Json::array();
  for (const forks::Comparison::Entry& entry : comparison.entries) verdicts.push(describeEntry(entry));
  return Json::object({{"verdicts", verdicts},
                       {"best", comparison.best ? Json(*comparison.best) : Json()},
                       {"toSlot", comparison.toSlot ? Json(*comparison.toSlot) : Json()}});
}

Json setCheckpoints(Call& call) {
  chainstate::PinnedCheckpoints checkpoints;
  if (const Json* file = call.params.find("file")) checkpoints.file = Hash32::fromHex(file->string());
  for (const Json& checkpoint : call.params["checkpoints"].items())
    checkpoints.blocks[checkpoint["height"].unsignedInteger()] = Hash32::fromHex(checkpoint["hash"].string());
  proof::ChainStates& states = call.context.store.states();
  if (!call.ofProof() && proof::disproofBy(checkpoints.blocks, states)) {
    call.jobs().begin();
    call.context.proofJobs.stopFor([&] {
      proof::alignWatches(states);
      states.dropFront(proof::disproofBy(checkpoints.blocks, states));
    });
  }
  pipeline::pinCheckpoints(call.jobs().begin(), std::move(checkpoints));
  return Json::object();
}

using enum Method::Lane;
constexpr Method kForkMethods[] = {{"hasBlocks", Pool, hasBlocks},
                                   {"points", Pool, points},
                                   {"compareChains", EitherPool, compareChains},
                                   {"setCheckpoints", EitherDriver, setCheckpoints}};

}  // namespace

std::span<const Method> forkMethods() { return kForkMethods; }

}  // namespace perdix::api
