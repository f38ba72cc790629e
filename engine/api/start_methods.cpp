// The methods that make a new store from a snapshot.
#include "api/methods.hpp"

namespace perdix::api {
namespace {

/// The value of an enum whose names are in order.
template <class Enum>
Enum namedIn(std::span<const std::string_view> names, const Json& name) {
  const auto found = std::ranges::find(names, name.string());
  if (found == names.end()) throw Error(Fault::Input, format("The engine does not know \"{}\" here.", name.string()));
  return static_cast<Enum>(found - names.begin());
}

std::optional<Hash32> optionalHash(const Json& params, std::string_view key) {
  const Json* hex = params.find(key);
  return hex ? std::optional(Hash32::fromHex(hex->string())) : std::nullopt;
}

/// If the step fails, the import is dropped with its files.
void continueImport(Context& context, const std::function<void(SnapshotImport&)>& step) {
  std::unique_ptr<SnapshotImport> running = std::move(context.snapshotImport);
  if (!running) throw Error(Fault::Input, "No snapshot is being read.");
  try {
    step(*running);
  } catch (const FormatError& error) {
    throw Error(running->isDownloaded ? Fault::Source : Fault::Input, error.what());
  }
  if (running->import) context.snapshotImport = std::move(running);
}

Json startBegin(Call& call) {
  Context& context = call.context;
  const Json& params = call.params;
  context.snapshotImport.reset();
  if (!context.store.find()) context.store.adopt(proof::ChainStates::open(context.disk, context.scheduler));
  if (context.store.find()) throw Error(Fault::Input, "Only a new store can start from a snapshot.");

  constexpr std::string_view kFormats[] = {"perdix", "node", "ancillary"};
  snapshot::TipLimits limits{params["now"].integer()};
  if (const Json* toSlot = params.find("toSlot")) limits.toSlot = chain::Slot{toSlot->unsignedInteger()};
  const snapshot::ImportOptions options{namedIn<snapshot::Format>(kFormats, params["format"]),
                                        optionalHash(params, "digest"), optionalHash(params, "ancillaryKey"),
                                        context.store.memoryBudget, limits};
  using chainstate::Voucher;
  const Voucher voucher{namedIn<Voucher::Kind>(Voucher::kKindNames, params["voucher"]["kind"]),
                        params["voucher"]["name"].string(), options.digest.has_value()};
  context.snapshotImport.reset(
      new SnapshotImport{{context.disk, networkFiles(params), keepingIn(params), context.scheduler},
                         voucher,
                         params["downloaded"].boolean()});
  continueImport(context, [&](SnapshotImport& running) {
    running.import.emplace(running.front.replica(), running.front.genesis(), context.scheduler, options);
    if (!call.input.empty()) running.import->checkEnds(call.input, call.input);
  });
  return Json::object();
}

Json startFeed(Call& call) {
  continueImport(call.context, [&call](SnapshotImport& running) {
    if (const Json* file = call.params.find("file"))
      running.import->beginFile(namedIn<snapshot::node::File>(snapshot::node::kFileNames, *file));
    running.import->feed(call.input);
  });
  return Json::object();
}

Json startEnd(Call& call) {
  Context& context = call.context;
  continueImport(context, [&context](SnapshotImport& running) {
    snapshot::Import::Result result = running.import->finish();
    running.import.reset();
    context.store.adopt(running.front.commit(std::move(result.chain), {result.digest, running.voucher}));
  });
  context.events.committed();
  return Json::object();
}

Json startCancel(Call& call) {
  call.context.snapshotImport.reset();
  return Json::object();
}

constexpr Method kStartMethods[] = {
    {"startBegin", Method::Lane::Driver, startBegin},
    {"startFeed", Method::Lane::Driver, startFeed},
    {"startEnd", Method::Lane::Driver, startEnd},
    {"startCancel", Method::Lane::Driver, startCancel},
};

}  // namespace

std::span<const Method> startMethods() { return kStartMethods; }

}  // namespace perdix::api
