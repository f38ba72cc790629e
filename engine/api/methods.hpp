// The methods behind `Engine::call`, and what they share.
#pragma once

#include "api/engine.hpp"
#include "base/json.hpp"
#include "forge/forger.hpp"
#include "sync/mend.hpp"
#include "sync/session.hpp"
#include "wallet/discovery.hpp"
#include "wallet/feed.hpp"
#include "wallet/kept/keeper.hpp"
#include "wallet/ledger_view.hpp"
#include "wallet/orphans.hpp"

namespace perdix::api {

class Context {
 public:
  Context(store::Disk& files, unsigned threads) : disk(files), scheduler(threads) {}

  /// Null until the store is opened or created, after which it stays for good.
  sync::ChainStore* openStore() const { return published_; }
  /// Throws if there is none.
  sync::ChainStore& store() const {
    if (!openStore()) throw Error(Fault::Input, "There is no chain here yet: sync first.");
    return *openStore();
  }
  void adopt(std::unique_ptr<sync::ChainStore> opened) {
    store_ = std::move(opened);
    if (store_) store_->windowLimit = static_cast<size_t>(memoryBudget / kWindowsPerBudget);
    if (store_ && store_->keeping() == sync::Keeping::Wallet) keeper.emplace(*store_, scheduler);
    published_ = store_.get();
  }
  /// For a driver's method that is about to change the store. Throws if a sync is running, or it must be mended first.
  sync::Job beginJob() {
    store().expectNotSetBack();
    return beginMending();
  }
  sync::Job beginMending() {
    if (session) throw Error(Fault::Input, "A sync is running already.");
    progress.interrupted = false;
    return {store(), scheduler, progress};
  }

  store::Disk& disk;
  Scheduler scheduler;
  /// The thread of the driver's methods, for its clock.
  const Scheduler* driver = nullptr;
  wallet::FrameCache frames;
  wallet::Orphans orphans;
  wallet::EraStarts eraStarts;
  wallet::KeyCache keys;
  wallet::Feed feed;
  sync::Progress progress;
  /// In bytes.
  u64 memoryBudget = u64{4} << 30;

 private:
  /// Decoded, a window is several times its raw size, several are in memory at once, and the ledger needs the most.
  static constexpr u64 kWindowsPerBudget = 128;
  std::unique_ptr<sync::ChainStore> store_;
  std::atomic<sync::ChainStore*> published_ = nullptr;

 public:
  /// Of a wallet store.
  std::optional<wallet::Keeper> keeper;
  /// For the driver's methods only. Last, because it uses all of the above.
  std::optional<sync::Session> session;
  std::optional<sync::Mender> mender;
  std::optional<forge::Forger> forger;
  std::map<std::string, forge::Forger> keptForgers;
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
std::span<const Method> selectionMethods();
std::span<const Method> syncMethods();
std::span<const Method> queryMethods();
std::span<const Method> ledgerMethods();
std::span<const Method> mirrorMethods();
std::span<const Method> watchMethods();
std::span<const Method> toolMethods();
std::span<const Method> relayMethods();
std::span<const Method> forgeMethods();
std::span<const Method> benchMethods();

wallet::ChainReader readerFor(const Call& call);
/// With the request's `gap`.
wallet::Owner ownerIn(const Call& call, const Json& id, const wallet::ChainReader& reader);

/// The network that a request names, with its genesis files.
chain::NetworkFiles networkFiles(const Json& params);
Json describeNetwork(const chain::Genesis& genesis);
/// Null for genesis.
Json describePoint(const std::optional<consensus::Tip>& block);
Json describeRefusal(const sync::Refusal& refusal);

}  // namespace perdix::api
