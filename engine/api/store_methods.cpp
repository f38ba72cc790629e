// The methods that open the store and mend it.
#include "api/methods.hpp"
#include "api/status.hpp"
#include "proof/proof.hpp"

namespace perdix::api {
namespace {

Json open(Call& call) {
  Context& context = call.context;
  if (const Json* memory = call.params.find("memory")) context.store.memoryBudget = memory->unsignedInteger() << 20;
  if (!context.store.find()) context.store.adopt(proof::ChainStates::open(context.disk, context.scheduler));
  return Json::object({{"exists", context.store.find() != nullptr}});
}

Json create(Call& call) {
  Context& context = call.context;
  open(call);
  const chain::NetworkFiles files = networkFiles(call.params);
  const chainstate::Keeping keeping = keepingIn(call.params);
  if (!context.store.find()) {
    context.store.adopt(proof::ChainStates::create(context.disk, files, context.scheduler, keeping));
    context.events.committed();
    return Json::object();
  }
  if (call.params.find("keeping") && keeping != context.store.chain().keeping()) {
    throw Error(Fault::Input, format("This store was made in {} mode, which cannot be changed: sync a new one.",
                                     keepingName(context.store.chain().keeping())));
  }
  context.store.chain().reconfigure(files, context.scheduler);
  if (proof::ChainState* proof = context.store.states().proof()) {
    const chain::Genesis& ofFront = context.store.chain().genesis();
    const chain::Genesis& ofProof = proof->store->genesis();
    if (ofFront.lacksConway != ofProof.lacksConway || ofFront.laterFiles != ofProof.laterFiles)
      context.proofJobs.stopFor([&] { proof->store->reconfigure(context.store.chain().files(), context.scheduler); });
  }
  return Json::object();
}

Json status(Call& call) { return describeStatus(call.context, call.ofProof()); }

Json wantedBy(const repair::Mender& mender) {
  Json wanted = Json::array();
  for (const auto& [after, toSlot] : mender.wanted())
    wanted.push(Json::object({{"after", describePoint(after)}, {"toSlot", toSlot}}));
  return wanted;
}

/// The damage may be in the files of an unfinished raise, which no mend reads.
void dropRaise(Context& context) {
  store::PrefixedDisk files(context.disk, proof::kRaisePrefix);
  if (!files.list().empty()) context.proofJobs.stopFor([&files] { files.removeAll(); });
}

const repair::Mender& mend(const Call& call) {
  const pipeline::Job job = call.jobs().beginMending();
  if (call.state().keeper) call.state().keeper->mend();
  if (!call.ofProof() && job.store.damage()) dropRaise(call.context);
  return call.jobs().mender.emplace(job, call.params["now"].integer());
}

Json syncMend(Call& call) {
  Context& context = call.context;
  std::optional<std::string> found = mend(call).found();
  if (call.jobs().mender->hasLostSnapshot()) {
    context.proofJobs.stopFor([&context] {
      store::damageIn([&context] { proof::alignWatches(context.store.states()); });
      context.store.states().dropFront(std::nullopt);
    });
    found = chainstate::lostSnapshot().what();
    mend(call);
  }
  const repair::Mender& mender = *call.jobs().mender;
  return Json::object({{"found", found ? Json(*found) : Json()}, {"wanted", wantedBy(mender)}});
}

Json syncPatch(Call& call) {
  std::optional<repair::Mender>& mender = call.jobs().mender;
  if (!mender) throw Error(Fault::Input, "Nothing is being mended.");
  call.jobs().begin();
  mender->patch(call.params["name"].string(), call.input);
  return Json::object({{"wanted", wantedBy(*mender)}});
}

using enum Method::Lane;
constexpr Method kStoreMethods[] = {
    {"open", Driver, open},
    {"create", Driver, create},
    {"status", Pool, status},
    {"syncMend", EitherDriver, syncMend},
    {"syncPatch", EitherDriver, syncPatch},
};

}  // namespace

std::span<const Method> storeMethods() { return kStoreMethods; }

}  // namespace perdix::api
