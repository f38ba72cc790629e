// Indexing alone: the pipeline without its verification, from a mirror's chunks to one history. The store that this
// makes holds unverified blocks, so it lives under names that no real store reads, and is deleted at the end.
#include "devtools/bench/bench.hpp"
#include "query/history.hpp"
#include "query/owner.hpp"

namespace perdix::api::bench {
namespace {

class ThrowawayDisk : public store::Disk {
 public:
  explicit ThrowawayDisk(store::Disk& disk) : disk_(disk) {}

  std::unique_ptr<store::File> open(const std::string& name) override { return disk_.open(kPrefix + name); }
  void remove(const std::string& name) override { disk_.remove(kPrefix + name); }
  std::vector<std::string> list() override {
    std::vector<std::string> names;
    for (const std::string& name : disk_.list()) {
      if (name.starts_with(kPrefix)) names.push_back(name.substr(std::string_view(kPrefix).size()));
    }
    return names;
  }
  void clear() {
    for (const std::string& name : list()) remove(name);
  }

 private:
  static constexpr const char* kPrefix = "unverified-";
  store::Disk& disk_;
};

void indexChunks(const Call& call, chainstate::ChainStore& store) {
  pipeline::Progress progress;
  pipeline::Round round(store, call.context.scheduler, progress, {.pipeline = {.verify = false}});
  forEachChunk(call, [&](const Hash32& hash, ByteView chunk) {
    round.offerChunk(toHex(hash), hash, copyOf(chunk), call.params["now"].integer());
  });
  if (const auto refusal = round.finish()) throw Error(Fault::Source, refusal->message);
}

Json indexAndAsk(const Call& call, store::Disk& disk) {
  std::unique_ptr<chainstate::ChainStore> store;
  size_t historyLength = 0;
  const u64 nanoseconds = nanosecondsOf([&] {
    store = chainstate::ChainStore::create(disk, networkFiles(call.params), call.context.scheduler);
    indexChunks(call, *store);
    const Json* id = call.params.find("id");
    if (!id) return;
    query::FrameCache frames;
    query::ChainReader reader(*store, frames);
    const query::Owner owner = query::identify(id->string(), reader, query::kDefaultGap);
    historyLength = query::wholeHistory(owner, reader).items().size();
  });
  const chainstate::Position position = store->replica().committed()->summary.position;
  return Json::object({{"nanoseconds", nanoseconds},
                       {"blocks", position.blocks},
                       {"chainBytes", position.chainBytes},
                       {"historyLength", historyLength}});
}

}  // namespace

Json timeIndexing(Call& call) {
  ThrowawayDisk disk(call.context.disk);
  disk.clear();
  try {
    Json result = indexAndAsk(call, disk);
    disk.clear();
    return result;
  } catch (...) {
    disk.clear();
    throw;
  }
}

}  // namespace perdix::api::bench
