// The methods that validate blocks into the store.
#include "api/methods.hpp"
#include "proof/proof.hpp"

namespace perdix::api {
namespace {

pipeline::Round& roundOf(const Call& call) {
  if (!call.jobs().round) throw Error(Fault::Input, "No sync is running.");
  return *call.jobs().round;
}

Json syncBegin(Call& call) {
  const pipeline::Job job = call.jobs().begin();
  if (call.ofProof()) proof::alignWithFront(call.context.store.states(), job.scheduler, job.progress);
  pipeline::Round::Options options{call.params["source"].string(), call.params["keepRefusals"].boolean()};
  if (call.params["validation"].string() == "consensus")
    options.pipeline.validation = chainstate::Validation::Consensus;
  if (const Json* toSlot = call.params.find("toSlot")) options.pipeline.toSlot = chain::Slot{toSlot->unsignedInteger()};
  if (std::ranges::count(call.params.members(), "after", &Json::Member::key) != 0) {
    const Json* after = call.params.find("after");
    options.fork = {.after = after ? std::optional(Hash32::fromHex((*after)["hash"].string())) : std::nullopt,
                    .rewindsLate = true};
  }

  const pipeline::Round& round = call.jobs().round.emplace(job.store, job.scheduler, job.progress, options);
  Json held = Json::array();
  for (const chainstate::HeldChunk& chunk : round.held()) held.push(toHex(chunk.hash));
  return Json::object({{"held", held}, {"after", describePoint(round.after())}});
}

Json syncOffer(Call& call) {
  pipeline::Round& round = roundOf(call);
  if (call.ofProof()) proof::alignWatches(call.context.store.states());
  const std::string& kind = call.params["kind"].string();
  const std::string& name = call.params["name"].string();
  const chain::UnixTime now = call.params["now"].integer();
  const auto hash = [&] { return Hash32::fromHex(call.params["hash"].string()); };
  const auto flag = [&](std::string_view key) { return call.params.find(key) && call.params[key].boolean(); };
  const pipeline::Round::Delivery delivery{flag("isChecked"), flag("withoutWitnesses")};
  const bool more = kind == "raw"    ? round.offerBlocks(name, std::move(call.input), now)
                    : kind == "held" ? round.offerHeld(name, hash(), now)
                                     : round.offerChunk(name, hash(), std::move(call.input), now, delivery);
  return Json::object({{"more", more}});
}

Json syncEnd(Call& call) {
  // The main driver drops the proof's round when it has to drop the front.
  if (call.ofProof() && !call.jobs().round) return Json::object({{"refusal", Json()}, {"elsewhere", false}});
  pipeline::Round& round = roundOf(call);
  if (call.params["abort"].boolean()) call.jobs().progress.interrupted = true;
  const std::shared_ptr<void> release(nullptr, [&call](void*) { call.jobs().round.reset(); });
  Json result = describeOutcome(round.finish());
  result.add("elsewhere", round.elsewhere());
  if (round.needsWitnesses()) result.add("needsWitnesses", true);
  if (const auto hint = round.wrongHint())
    result.add("wrongHint", Json::object({{"chunk", hint->chunk}, {"slot", hint->slot}}));
  return result;
}

chainstate::Refusal readRefusal(const Json& json) {
  const auto hash = [&json](std::string_view key) {
    const Json* hex = json.find(key);
    return hex ? std::optional(Hash32::fromHex(hex->string())) : std::nullopt;
  };
  return {json["source"].string(), chain::Slot{json["slot"].unsignedInteger()},
          json["rule"].string(),   json["message"].string(),
          hash("block"),           hash("transaction")};
}

Json setRefusals(Call& call) {
  chainstate::ChainStore& store = call.jobs().begin().store;
  chainstate::StoredChain next = *store.replica().committed();
  const Bytes before = codec::encode(std::exchange(next.summary.refused, {}));
  for (const Json& refusal : call.params["refused"].items()) next.summary.refused.push_back(readRefusal(refusal));
  if (codec::encode(next.summary.refused) != before) store.commit(std::move(next));
  return Json::object();
}

Json interrupt(Call& call) {
  call.jobs().progress.interrupted = true;
  return Json::object();
}

using enum Method::Lane;
constexpr Method kSyncMethods[] = {
    {"syncBegin", EitherDriver, syncBegin}, {"setRefusals", EitherDriver, setRefusals},
    {"syncOffer", EitherDriver, syncOffer}, {"syncEnd", EitherDriver, syncEnd},
    {"interrupt", Caller, interrupt},
};

}  // namespace

std::span<const Method> syncMethods() { return kSyncMethods; }

}  // namespace perdix::api
