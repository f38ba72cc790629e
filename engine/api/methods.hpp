// The methods behind `Engine::call`, and what they share.
#pragma once

#include "api/events.hpp"
#include "api/jobs.hpp"
#include "api/query_caches.hpp"
#include "api/snapshot_export.hpp"
#include "api/snapshot_import.hpp"
#include "store/paced_disk.hpp"

namespace perdix::api {

/// All that lasts from one call to the next. Each part may use those above it.
struct Context {
  Context(perdix::store::Disk& files, unsigned threads, bool withSpare, const Listener& listener,
          std::unique_ptr<Extension> more)
      : disk(files),
        scheduler(threads, withSpare),
        events(listener, false),
        proofEvents(listener, true),
        extension(std::move(more)) {
    store.onChange = [this] { events.committed(); };
    store.onTakeover = [this] {
      caches.clear();
      jobs.mender.reset();
    };
    proofJobs.progress.onChange = [this](const auto& stages) { proofEvents.progressed(stages); };
    jobs.progress.onChange = [this](const auto& stages) { events.progressed(stages); };
  }

  perdix::store::PacedDisk disk;
  Scheduler scheduler;
  /// The thread of the driver's methods, for its clock.
  const Scheduler* driver = nullptr;
  Events events;
  Events proofEvents;
  QueryCaches caches;
  OpenStore store;
  Jobs jobs{store, scheduler, false};
  Jobs proofJobs{store, scheduler, true};
  PausedExport snapshotExport;
  /// Only the driver's methods use it.
  std::unique_ptr<SnapshotImport> snapshotImport;
  std::unique_ptr<Extension> extension;
};

struct Call {
  Context& context;
  const Json& params;
  /// What came with the request, and then what goes with the reply.
  Bytes input;
  Bytes output;

  // The chain state that the request addresses: the proof, or else the one that answers queries.
  bool ofProof() const { return params.find("proof") != nullptr; }
  proof::ChainState& state() const { return context.store.state(ofProof()); }
  Jobs& jobs() const { return ofProof() ? context.proofJobs : context.jobs; }
};

struct Method {
  /// Where it runs.
  enum class Lane : u8 {
    Driver,        ///< On the one thread that changes the state that answers queries, in the order called.
    ProofDriver,   ///< Likewise on the proof's, and in the background.
    EitherDriver,  ///< On that of the state which the request addresses.
    Pool,
    EitherPool,  ///< In the pool, and for the proof in the background.
    Caller,      ///< At once, so it must not block.
  };
  std::string_view name;
  Lane lane;
  Json (*run)(Call&);
  /// A request that has this parameter runs as for `EitherDriver`, whatever the lane.
  std::string_view driverParameter;
};

std::span<const Method> storeMethods();
std::span<const Method> forkMethods();
std::span<const Method> syncMethods();
std::span<const Method> proofMethods();
std::span<const Method> queryMethods();
std::span<const Method> ledgerMethods();
std::span<const Method> mirrorMethods();
std::span<const Method> snapshotMethods();
std::span<const Method> startMethods();
std::span<const Method> watchMethods();
std::span<const Method> toolMethods();
std::span<const Method> relayMethods();

query::ChainReader readerFor(const Call& call);
/// With the request's `gap`.
query::Owner ownerIn(const Call& call, const Json& id, const query::ChainReader& reader);

/// The network that a request names, with its genesis files.
chain::NetworkFiles networkFiles(const Json& params);
/// `archive`, unless the request says otherwise.
chainstate::Keeping keepingIn(const Json& params);
Json describeNetwork(const chain::Genesis& genesis);
/// Null for genesis.
Json describePoint(const std::optional<consensus::Tip>& block);
Json describeRefusal(const chainstate::Refusal& refusal);
/// The result of a method that may have refused a block.
Json describeOutcome(const std::optional<chainstate::Refusal>& refusal);

}  // namespace perdix::api
