// The methods that end a proof: of a snapshot, or of a store's own blocks at `full`.
#include "api/status.hpp"
#include "proof/proof.hpp"

namespace perdix::api {
namespace {

proof::Proof beginProof(Context& context) {
  context.proofJobs.beginAny();
  pipeline::Progress& progress = context.proofJobs.progress;
  return {context.scheduler, progress, [&context, &progress](const std::function<void()>& step) {
            return context.jobs.betweenRounds(step, progress.interrupted);
          }};
}

Json proofEnd(Call& call) {
  proof::ChainStates& states = call.context.store.states();
  const Json* ancestor = call.params.find("ancestor");
  beginProof(call.context)
      .endHeadStart(states, ancestor ? std::optional(Hash32::fromHex(ancestor->string())) : std::nullopt);
  return Json::object({{"start", describeStart(states.start())}});
}

Json syncRaise(Call& call) { return describeOutcome(beginProof(call.context).raise(call.context.store.chain())); }

constexpr Method kProofMethods[] = {
    {"proofEnd", Method::Lane::ProofDriver, proofEnd},
    {"syncRaise", Method::Lane::ProofDriver, syncRaise},
};

}  // namespace

std::span<const Method> proofMethods() { return kProofMethods; }

}  // namespace perdix::api
