#include "snapshot/import.hpp"

#include "snapshot/pipelined_sink.hpp"
#include "snapshot/store_builder.hpp"

namespace perdix::snapshot {
namespace {

/// Sorting the index then takes about a thirtieth of the budget.
constexpr u64 kBudgetPerOutputInShare = 3000;

crypto::PublicKey ancillaryKeyFor(const Genesis& genesis, const std::optional<crypto::PublicKey>& given) {
  const std::optional<crypto::PublicKey> pinned = node::ancillaryKey(genesis.name);
  if (pinned && given && given != pinned) {
    throw Error(Fault::Input, format("The ancillary key of {} is pinned, and the one that was given is another. Leave "
                                     "it out.",
                                     genesis.name));
  }
  if (pinned || given) return pinned ? *pinned : *given;
  throw Error(Fault::Input,
              "The signature of this Mithril archive cannot be checked, because a private network has no pinned key. "
              "Give its ancillary verification key (--ancillary-key).");
}

}  // namespace

struct Import::Sinks {
  explicit Sinks(const Import& import)
      : checks(import.genesis_, import.options_.limits),
        builder(import.replica_, import.genesis_, import.scheduler_,
                static_cast<size_t>(import.options_.memoryBudget / kBudgetPerOutputInShare)),
        // The reader of our file works out the digest itself.
        all(import.options_.format == Format::Ours ? std::vector<LedgerSink*>{&checks, &builder}
                                                   : std::vector<LedgerSink*>{&checks, &digester, &builder},
            import.scheduler_) {}

  Checks checks;
  Digester digester;
  StoreBuilder builder;
  PipelinedSink all;
};

Import::Import(chainstate::Replica& replica, const Genesis& genesis, Scheduler& scheduler, const ImportOptions& options)
    : replica_(replica), genesis_(genesis), scheduler_(scheduler), options_(options) {
  switch (options.format) {
    case Format::Ours: ours_.emplace(newSink()); break;
    case Format::Node: node_.emplace(genesis, scheduler, newSink()); break;
    case Format::Ancillary:
      ancillary_.emplace(genesis, ancillaryKeyFor(genesis, options.ancillaryKey), scheduler,
                         [this]() -> LedgerSink& { return newSink(); });
      break;
  }
}

Import::~Import() = default;

LedgerSink& Import::newSink() {
  if (sinks_) {
    sinks_.reset();
    replica_.database().collectGarbage();
  }
  sinks_ = std::make_unique<Sinks>(*this);
  return sinks_->all;
}

void Import::expectDigest(const Hash32& found) const {
  if (!options_.digest || options_.digest == found) return;
  throw Error(Fault::Input,
              format("This is not the snapshot that was expected: its digest is {}, and the one given is {}.", found,
                     *options_.digest));
}

void Import::checkEnds(ByteView start, ByteView end) const { expectDigest(FileReader::statedDigest(start, end)); }

void Import::beginFile(node::File file) {
  if (!node_) throw Error(Fault::Input, "Only a node's snapshot has several files.");
  node_->begin(file);
}

void Import::feed(ByteView bytes) {
  if (ours_) ours_->feed(bytes);
  if (node_) node_->feed(bytes);
  if (ancillary_) ancillary_->feed(bytes);
}

Import::Result Import::finish() {
  if (node_) node_->finish();
  if (ancillary_) ancillary_->finish();
  const Hash32 digest = (ours_ ? ours_->finish() : sinks_->digester.digest()).whole;
  expectDigest(digest);
  return {sinks_->builder.chain(), digest};
}

}  // namespace perdix::snapshot
