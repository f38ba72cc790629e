// The methods that change the store, and those that watch them.
#include "api/methods.hpp"
#include "sync/raise.hpp"

namespace perdix::api {
namespace {

Json outcome(const std::optional<sync::Refusal>& refusal) {
  return Json::object({{"refusal", refusal ? describeRefusal(*refusal) : Json()}});
}

void expectIdle(Context& context) {
  if (context.session) throw Error(Fault::Input, "A sync is running already.");
  context.progress.interrupted = false;
}

sync::Session& sessionOf(Context& context) {
  if (!context.session) throw Error(Fault::Input, "No sync is running.");
  return *context.session;
}

Json open(Call& call) {
  if (!call.context.openStore()) call.context.adopt(sync::ChainStore::open(call.context.disk));
  return Json::object({{"exists", call.context.openStore() != nullptr}});
}

Json create(Call& call) {
  Context& context = call.context;
  open(call);
  const chain::NetworkFiles files = networkFiles(call.params);
  if (!context.openStore()) {
    context.adopt(sync::ChainStore::create(context.disk, files, context.scheduler));
  } else if (const chain::Genesis& own = context.store().genesis();
             chain::parseGenesis(files).identity != own.identity) {
    throw Error(Fault::Input, format("This store holds another network ({}, magic {}).", own.name, own.networkMagic));
  }
  return Json::object();
}

Json syncBegin(Call& call) {
  expectIdle(call.context);
  sync::Session::Options options{call.params["source"].string(), call.params["keepRefusals"].boolean()};
  if (call.params["validation"].string() == "consensus") options.pipeline.validation = sync::Validation::Consensus;
  if (const Json* toSlot = call.params.find("toSlot")) options.pipeline.toSlot = toSlot->unsignedInteger();

  Context& context = call.context;
  Json held = Json::array();
  for (const sync::HeldChunk& chunk :
       context.session.emplace(context.store(), context.scheduler, context.progress, options).held()) {
    held.push(toHex(chunk.hash));
  }
  return Json::object({{"held", held}});
}

Json syncOffer(Call& call) {
  sync::Session& session = sessionOf(call.context);
  const std::string& kind = call.params["kind"].string();
  const std::string& name = call.params["name"].string();
  const chain::UnixTime now = call.params["now"].integer();
  const auto hash = [&] { return Hash32::fromHex(call.params["hash"].string()); };
  const bool more = kind == "raw"    ? session.offerBlocks(name, std::move(call.input), now)
                    : kind == "held" ? session.offerHeld(name, hash(), now)
                                     : session.offerChunk(name, hash(), std::move(call.input), now);
  return Json::object({{"more", more}});
}

Json syncEnd(Call& call) {
  sync::Session& session = sessionOf(call.context);
  if (call.params["abort"].boolean()) call.context.progress.interrupted = true;
  const std::shared_ptr<void> release(nullptr, [&call](void*) { call.context.session.reset(); });
  return outcome(session.finish());
}

Json syncRaise(Call& call) {
  Context& context = call.context;
  expectIdle(context);
  return outcome(sync::raiseToFull(context.store(), context.scheduler, context.progress));
}

Json interrupt(Call& call) {
  call.context.progress.interrupted = true;
  return Json::object();
}

Json progress(Call& call) {
  const auto marks = call.context.progress.read();
  if (!marks) return {};
  Json stages = Json::object();
  constexpr const char* names[] = {"parsed", "applied", "verified", "committed"};
  for (size_t stage = 0; stage < marks->size(); ++stage) {
    stages.add(names[stage], Json::object({{"slot", (*marks)[stage].slot}, {"bytes", (*marks)[stage].bytes}}));
  }
  return stages;
}

using enum Method::Lane;
constexpr Method kSyncMethods[] = {
    {"open", Driver, open},           {"create", Driver, create},     {"syncBegin", Driver, syncBegin},
    {"syncOffer", Driver, syncOffer}, {"syncEnd", Driver, syncEnd},   {"syncRaise", Driver, syncRaise},
    {"interrupt", Caller, interrupt}, {"progress", Caller, progress},
};

}  // namespace

std::span<const Method> syncMethods() { return kSyncMethods; }

}  // namespace perdix::api
