// The methods behind `Engine::call`, and what they share.
#pragma once

#include "api/events.hpp"
#include "api/jobs.hpp"
#include "api/query_caches.hpp"
#include "api/snapshot_export.hpp"

namespace perdix::api {

/// All that lasts from one call to the next. Each part may use those above it.
struct Context {
  Context(perdix::store::Disk& files, unsigned threads, Listener listener, std::unique_ptr<Extension> more)
      : disk(files), scheduler(threads), events(std::move(listener)), extension(std::move(more)) {
    store.onChange = [this] { events.committed(); };
    store.onTakeover = [] {};
    jobs.progress.onChange = [this](const auto& stages) { events.progressed(stages); };
  }

  perdix::store::Disk& disk;
  Scheduler scheduler;
  /// The thread of the driver's methods, for its clock.
  const Scheduler* driver = nullptr;
  Events events;
  QueryCaches caches;
  OpenStore store;
  Jobs jobs{store, scheduler};
  PausedExport snapshotExport;
  std::unique_ptr<Extension> extension;
};

struct Call {
  Context& context;
  const Json& params;
  /// What came with the request, and then what goes with the reply.
  Bytes input;
  Bytes output;
};

struct Method {
  /// Where it runs.
  enum class Lane : u8 {
    Driver,  ///< On the one thread that changes the store, in the order called.
    Pool,
    Caller,  ///< At once, so it must not block.
  };
  std::string_view name;
  Lane lane;
  Json (*run)(Call&);
};

std::span<const Method> storeMethods();
std::span<const Method> forkMethods();
std::span<const Method> syncMethods();
std::span<const Method> queryMethods();
std::span<const Method> ledgerMethods();
std::span<const Method> mirrorMethods();
std::span<const Method> snapshotMethods();
std::span<const Method> watchMethods();
std::span<const Method> toolMethods();
std::span<const Method> relayMethods();

query::ChainReader readerFor(const Call& call);
/// With the request's `gap`.
query::Owner ownerIn(const Call& call, const Json& id, const query::ChainReader& reader);

/// The network that a request names, with its genesis files.
chain::NetworkFiles networkFiles(const Json& params);
Json describeNetwork(const chain::Genesis& genesis);
/// Null for genesis.
Json describePoint(const std::optional<consensus::Tip>& block);
Json describeRefusal(const chainstate::Refusal& refusal);

}  // namespace perdix::api
