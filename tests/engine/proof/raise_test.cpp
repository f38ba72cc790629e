// A raise, while the store moves on.
#include "proof/head_started.hpp"

namespace perdix::test {
namespace {

/// A store at `consensus`, whose windows hold a few blocks.
struct Unraised : TestStore {
  explicit Unraised(const Line& line) : TestStore(line.network(), 1) {
    store->windowLimit = 4 << 10;
    REQUIRE(!sync(line.blocks, {Validation::Consensus}));
    REQUIRE(summary().consensusThrough);
  }
  void take(const Line& line, size_t shared, Validation validation) {
    pipeline::Progress own;
    pipeline::Round round(*store, scheduler, own, {.pipeline = {validation}, .fork = line.forkAfter(shared)});
    round.offerBlocks("a chunk", streamOf(line.wantedBy(round)), kFarFuture);
    REQUIRE(!round.finish());
  }
  bool hasFiles(std::string_view prefix) const {
    return std::ranges::any_of(disk.files, [prefix](const auto& file) { return file.first.starts_with(prefix); });
  }
};

}  // namespace

TEST_CASE("a raise ends on whatever chain the store takes meanwhile, and checks all of it") {
  const Line before = mainLine().first(40).grow(8, 3);
  const std::tuple<Line, size_t, Validation> moves[] = {{Line(before).grow(3), before.size(), Validation::Full},
                                                        {Line(before).grow(20), before.size(), Validation::Consensus},
                                                        {mainLine(), 40, Validation::Consensus}};
  for (const auto& move : moves) {
    Unraised store(before);
    size_t turns = 0;
    const auto afterMove = [&](const std::function<void()>& step) {
      if (turns++ == 0) std::apply([&store](const auto&... how) { store.take(how...); }, move);
      CHECK(!store.hasFiles("raise-chain"));
      return proof::Proof::atOnce(step);
    };
    CHECK(!proof::Proof(store.scheduler, store.progress, afterMove).raise(*store.store));
    CHECK(turns == (std::get<Validation>(move) == Validation::Full ? 1 : 2));
    CHECK(bool(wholeStateOf(*store.store) == stateFromGenesis(std::get<Line>(move))));
    CHECK(!store.hasFiles("raise-"));
  }
}

TEST_CASE("an interrupted raise resumes after a restart") {
  Unraised store(mainLine());
  const Slot middle = mainLine().tipAfter(kChainLength / 2).slot;
  store.progress.onChange = [&](const auto& stages) {
    if (stages && (*stages)[pipeline::Progress::Committed].slot >= middle) store.progress.interrupted = true;
  };
  proof::Proof(store.scheduler, store.progress).raise(*store.store);
  CHECK(store.summary().consensusThrough);

  store.reopen();
  store.progress.interrupted = false;
  std::optional<Slot> first;
  store.progress.onChange = [&](const auto& stages) {
    if (stages && !first) first = (*stages)[pipeline::Progress::Applied].slot;
  };
  CHECK(!proof::Proof(store.scheduler, store.progress).raise(*store.store));
  CHECK(first.value() >= middle);
  CHECK(bool(wholeStateOf(*store.store) == stateFromGenesis(mainLine())));
}

TEST_CASE("a raise replaces a ledger that does not follow from the store's blocks") {
  Unraised store(mainLine());
  {
    chainstate::StoredChain wrong = *store.store->replica().committed();
    store::Batch batch;
    batch.erase(index::kUtxo, store.entries(index::kUtxo).front().first);
    wrong.tables = store.store->replica().database().extend(wrong.tables, {&batch, 1}, store.scheduler);
    store.store->commit(wrong);
  }
  CHECK(!proof::Proof(store.scheduler, store.progress).raise(*store.store));
  CHECK(bool(wholeStateOf(*store.store) == stateFromGenesis(mainLine())));
}

}  // namespace perdix::test
