// Queries that run while the store changes, through the boundary that JavaScript calls. ThreadSanitizer watches the
// engine's real caches and locks here. In every build, each answer must also describe one whole commit.
#include "api/node.hpp"
#include "chain/address_text.hpp"

namespace perdix::test {
namespace {

constexpr size_t kTrunkBlocks = 60;
constexpr size_t kForkDepth = 3;

/// A chain that crosses an epoch boundary, and then two forks, each of which replaces the end of the one before.
const std::vector<Line>& lines() {
  static Scheduler scheduler(1);
  static const std::vector<Line> all = [] {
    std::vector<Line> made{Line(kBusyPlan, scheduler).grow(kTrunkBlocks)};
    while (made.size() < 3) made.push_back(made.back().forkedAfter(made.back().size() - kForkDepth).grow(kForkDepth));
    return made;
  }();
  return all;
}

const forge::Keys& keys() { return lines().front().forgers.front()->network().keys; }
std::string stakeId(size_t account) { return chain::toText(keys().accounts.at(account).rewardAccount()); }
std::string accountId() { return chain::encodeBech32("acct_xvk", keys().accounts.front().extended()); }
std::string payeeId() { return chain::toText(chain::Address::parse(keys().enterpriseAddress(0))); }

/// What the forger's own state was after a block.
struct Totals {
  u64 utxos;
  std::string lovelace;
};

/// Threads that ask every kind of query, over and over, for as long as this lives.
class Readers {
 public:
  explicit Readers(Node& node) : node_(node) {
    for (const Line& line : lines()) {
      for (size_t count = 1; count <= line.size(); ++count) {
        const auto& utxo = line.forgers[count]->state().utxo;
        totals_[toHex(line.tipAfter(count).hash)] = {utxo.size(), toText(utxo.total())};
      }
    }
    const Line& last = lines().back();
    payment_ =
        toHex(forge::Forger(*last.forgers.back()).pay({.payments = {{keys().enterpriseAddress(0), forge::kAda * 2}}}));
    Scheduler packer(1);
    const u64 byronEpochSlots = last.forgers.front()->network().plan.calendar().byronEpochSlots;
    headers_ =
        chainstate::packChunk(streamOf(last.from(kTrunkBlocks - 2 * kForkDepth)), {byronEpochSlots}, packer).headers;
    for (size_t reader = 0; reader < rounds_.size(); ++reader) threads_.emplace_back([this, reader] { read(reader); });
  }
  Readers(const Readers&) = delete;
  Readers& operator=(const Readers&) = delete;
  ~Readers() {
    stopping_ = true;
    for (std::thread& thread : threads_) thread.join();
  }

  /// Waits until each reader has ended a round. The counters are relaxed, so that they hide no race from the sanitizer.
  void awaitRound() const {
    for (const std::atomic<size_t>& rounds : rounds_) {
      const size_t before = rounds.load(std::memory_order_relaxed);
      while (rounds.load(std::memory_order_relaxed) == before)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

 private:
  void read(size_t reader) {
    for (std::string cursor; !stopping_; rounds_[reader].fetch_add(1, std::memory_order_relaxed)) {
      try {
        askAboutChain();
        askAboutWallet(stakeId(0), cursor);
      } catch (const std::exception& error) {
        FAIL_CHECK(std::string(error.what()));
      }
    }
  }

  void askAboutChain() {
    const Json status = node_.call("status");
    const Json& tip = status["tip"];
    const Totals& expected = totals_.at(tip["hash"].string());
    CHECK(status["utxos"].unsignedInteger() == expected.utxos);
    CHECK(status["utxoLovelace"].string() == expected.lovelace);

    for (const char* method : {"epochs", "parameters", "pools", "dreps", "watched"}) node_.call(method);
    node_.callUnlessPruned("block", Json::object({{"hash", tip["hash"]}}));
    node_.callUnlessPruned("search", Json::object({{"text", tip["hash"]}}));
    Json points = Json::array();
    points.push(tip);
    node_.call("hasBlocks", Json::object({{"points", points}}));
    Json candidates = Json::array();
    candidates.push(Json::object({{"size", headers_.size()}, {"complete", true}}));
    node_.call("compareChains", Json::object({{"candidates", candidates}, {"now", kFarFuture}}), headers_);
  }

  void askAboutWallet(const std::string& id, std::string& cursor) {
    const Json owner = Json::object({{"id", id}});
    cursor = node_.call("accountChanges", Json::object({{"id", id}, {"since", cursor}}))["cursor"].string();
    node_.call("deposits", owner);
    node_.call("balance", Json::object({{"id", payeeId()}}));
    node_.call("balance", Json::object({{"id", accountId()}, {"gap", 2}}));
    node_.call("checkTransaction", Json::object({{"cbor", payment_}, {"now", kFarFuture}}));
    const Json page = node_.call("historyPage", Json::object({{"id", id}, {"limit", 3}, {"explain", true}}));
    for (const Json& tx : page["transactions"].items())
      node_.callUnlessPruned("transaction", Json::object({{"id", tx["id"]}, {"viewer", id}}));
  }

  Node& node_;
  std::map<std::string, Totals> totals_;
  std::string payment_;
  Bytes headers_;
  std::atomic<bool> stopping_ = false;
  std::array<std::atomic<size_t>, 3> rounds_{};
  std::vector<std::thread> threads_;
};

constexpr size_t kBlocksBeforeReaders = 5;

/// Syncs the rest of the trunk, the last blocks one at a time as at the tip, and then switches to each fork.
void followEveryLine(Node& node, const Readers& readers, const char* validation, size_t held = kBlocksBeforeReaders) {
  const Line& trunk = lines().front();
  for (size_t count = kTrunkBlocks - kForkDepth; count <= kTrunkBlocks; ++count) {
    readers.awaitRound();
    node.sync(trunk.first(count), std::exchange(held, count), validation);
  }
  for (const Line& fork : std::span(lines()).subspan(1)) {
    readers.awaitRound();
    node.sync(fork, fork.size() - kForkDepth - 1, validation);
    CHECK(node.call("status")["rollback"]["blocks"].unsignedInteger() == kForkDepth);
  }
}

std::string historyOf(Node& node, const std::string& id) {
  const Json history = node.call("history", Json::object({{"id", id}}));
  CHECK(!history["transactions"].items().empty());
  CHECK(history.find("missingBefore") == nullptr);
  return history["transactions"].dump();
}

/// From a store that synced only the last fork, while nothing was asked of it.
std::string undisturbedHistoryOf(const std::string& id) {
  Node node("archive");
  node.sync(lines().back(), 0);
  return historyOf(node, id);
}

}  // namespace

TEST_CASE("an archive answers from whole commits while it syncs, changes forks, is raised and is mended") {
  Node node("archive");
  node.sync(lines().front().first(kBlocksBeforeReaders), 0, "consensus");
  const Readers readers(node);
  followEveryLine(node, readers, "consensus");
  CHECK(node.call("syncRaise")["refusal"].isNull());
  CHECK(node.call("syncMend", Json::object({{"now", kFarFuture}}))["found"].isNull());
  CHECK(historyOf(node, stakeId(0)) == undisturbedHistoryOf(stakeId(0)));
}

TEST_CASE("a store answers from whole commits while its proof runs and takes over") {
  constexpr size_t kStart = 20;
  const Line start = lines().front().first(kStart);
  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    Node node(ledgerAfter(start), keeping);
    if (keeping == Keeping::Wallet) node.call("watch", Json::object({{"id", stakeId(0)}}));
    const std::string cursor = node.call("accountChanges", Json::object({{"id", stakeId(0)}}))["cursor"].string();
    const Readers readers(node);
    std::future<Json> verdict = std::async(std::launch::async, [&] {
      node.replay(start);
      return node.call("proofEnd");
    });
    followEveryLine(node, readers, "full", kStart);
    CHECK(verdict.get()["start"]["state"].string() == "proven");
    readers.awaitRound();
    CHECK(historyOf(node, stakeId(0)) == undisturbedHistoryOf(stakeId(0)));
    CHECK(node.call("accountChanges", Json::object({{"id", stakeId(0)}, {"since", cursor}}))["whole"].boolean());
  }
}

TEST_CASE("a wallet store answers from whole commits while it syncs, prunes, changes forks and rescans") {
  Node node("wallet");
  node.call("watch", Json::object({{"id", stakeId(0)}}));
  node.sync(lines().front().first(kBlocksBeforeReaders), 0);
  const Readers readers(node);
  followEveryLine(node, readers, "full");

  node.call("watch", Json::object({{"id", stakeId(1)}}));
  const Line& line = lines().back();
  Json wanted = node.call("watched")["wanted"];
  REQUIRE(!wanted.isNull());
  for (size_t pieces = 0; !wanted.isNull(); ++pieces) {
    REQUIRE(pieces < line.size());
    readers.awaitRound();
    const auto rest = line.from(Node::countThrough(line, wanted["after"]));
    const Bytes piece = streamOf(rest.first(std::min<size_t>(rest.size(), 20)));
    wanted = Json(node.call("rescan", Json::object({{"name", "blocks"}}), piece)["wanted"]);
  }
  CHECK(historyOf(node, stakeId(1)) == undisturbedHistoryOf(stakeId(1)));
  node.call("unwatch", Json::object({{"id", stakeId(1)}}));
}

}  // namespace perdix::test
