// What the boundary says and does about a store with two chain states.
#include "api/node.hpp"

namespace perdix::test {
namespace {

const Line& untilSnapshot() {
  static const Line line = mainLine().first(kSnapshotAt);
  return line;
}

std::string stateOf(Node& node) { return node.call("status")["start"]["state"].string(); }

Json ofProof() { return Json::object({{"proof", true}}); }

std::string refusalOf(Node& node, const std::string& method, const Json& params = Json::object()) {
  try {
    node.call(method, params);
  } catch (const Unanswerable& error) {
    return error.what();
  }
  return "nothing";
}

/// Mends a chain state as a sync does, with the main line as its source.
void mendFromSource(Node& node, Json params) {
  params.add("now", kFarFuture);
  params.add("name", "blocks");
  if (!node.call("syncMend", params)["wanted"].items().empty())
    CHECK(node.call("syncPatch", params, streamOf(mainLine().blocks))["wanted"].items().empty());
}

}  // namespace

TEST_CASE("a provisional store claims only the slots that were checked, and vouches for nothing") {
  Node node(trueLedger());
  node.sync(mainLine(), kSnapshotAt, "consensus");
  node.replay(mainLine().first(30));
  const Json status = node.call("status");
  const auto& ranges = status["ranges"].items();
  REQUIRE(ranges.size() == 2);
  CHECK(ranges[0]["toSlot"].unsignedInteger() == mainLine().tipAfter(30).slot.number());
  CHECK(ranges[1]["fromSlot"].unsignedInteger() == untilSnapshot().tip().slot.number() + 1);
  CHECK(ranges[1]["validation"].string() == "full");
  CHECK(status["validation"].isNull());
  CHECK(status["blocks"].unsignedInteger() == kChainLength - kSnapshotAt);
  CHECK(node.call("points")["points"].items().back()["hash"].string() == toHex(untilSnapshot().tip().hash));
  CHECK(status["storeBytes"].unsignedInteger() > node.call("status", ofProof())["storeBytes"].unsignedInteger());
  CHECK_SAYS(refusalOf(node, "snapshotPiece"), "provisional");
  CHECK_SAYS(refusalOf(node, "syncRaise"), "provisional");

  node.replay(untilSnapshot());
  CHECK(node.call("proofEnd")["start"]["state"].string() == "proven");
  CHECK(node.call("status")["ranges"].items().size() == 1);
  CHECK_SAYS(refusalOf(node, "status", ofProof()), "not provisional");
  CHECK(node.call("snapshotPiece")["hash"].string() == toHex(mainLine().tip().hash));
}

TEST_CASE("a settled snapshot is of a block that is k deep") {
  Node node("wallet");
  for (size_t count = 1; count <= 20; ++count) node.sync(mainLine().first(count), count - 1);
  const Json piece = node.call("snapshotPiece", Json::object({{"settled", true}}));
  const size_t count = Node::countThrough(mainLine(), piece);
  CHECK(count <= 20 - kBusyPlan.securityParam);
  CHECK(piece["digest"].string() == toHex(digestOf(ledgerAfter(mainLine().first(count))).whole));
}

TEST_CASE("the takeover waits for the front's round, and can be interrupted there") {
  Node node(trueLedger());
  node.replay(untilSnapshot());
  node.call("syncBegin", Json::object({{"source", "test"}, {"keepRefusals", false}, {"validation", "full"}}));
  const auto end = [&node] { return node.call("proofEnd")["start"]["state"].string(); };
  std::future<std::string> state = std::async(std::launch::async, end);
  while (state.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) node.call("interrupt", ofProof());
  CHECK(state.get() == "provisional");

  state = std::async(std::launch::async, end);
  node.call("syncOffer", Json::object({{"kind", "raw"}, {"name", "blocks"}, {"now", kFarFuture}}),
            streamOf(mainLine().blocks));
  CHECK(stateOf(node) == "provisional");
  node.call("syncEnd", Json::object({{"abort", false}}));
  CHECK(state.get() == "proven");
  CHECK(node.call("status")["blocks"].unsignedInteger() == kChainLength);
}

TEST_CASE("checkpoints hold for the proof, and one that rules out the snapshot's block disproves it") {
  const auto pin = [](Node& node, u64 height) {
    Json checkpoints = Json::array();
    checkpoints.push(Json::object({{"height", height}, {"hash", toHex(Hash32())}}));
    node.call("setCheckpoints", Json::object({{"checkpoints", checkpoints}}));
  };
  Node node(trueLedger());
  node.replay(untilSnapshot());
  pin(node, mainLine().tipAfter(30).height);
  CHECK(node.call("proofEnd")["start"]["state"].string() == "provisional");
  CHECK(node.call("status", ofProof())["blocks"].unsignedInteger() == 29);

  pin(node, untilSnapshot().tip().height);
  CHECK(stateOf(node) == "disproven");
  CHECK_SAYS(node.call("status")["start"]["report"]["summary"].string(), "checkpoint");
}

TEST_CASE("whichever file of a provisional store is lost, it is mended and never disproven") {
  const Line line = mainLine().first(kSnapshotAt + 3);
  Node sound(trueLedger());
  for (size_t count = kSnapshotAt; count < line.size(); ++count) sound.sync(line.first(count + 1), count);
  sound.replay(mainLine().first(30));
  std::vector<std::vector<std::string>> losses{{"front-network-a", "front-network-b"}, {"commit-a", "commit-b"}};
  for (const auto& [name, contents] : sound.disk.files) losses.push_back({name});

  size_t lostSnapshots = 0;
  for (const std::vector<std::string>& lost : losses) {
    CAPTURE(lost.front());
    auto files = sound.disk.files;
    for (const std::string& name : lost) files.erase(name);
    Node node(files);
    mendFromSource(node, Json::object());
    const Json status = node.call("status");
    CHECK(status["damage"].isNull());
    if (status["start"].isNull()) {
      ++lostSnapshots;
      CHECK((lost.front().starts_with("front-segment-") || lost.size() == 2));
      CHECK(lost.front().starts_with("front-"));
      CHECK(status["blocks"].unsignedInteger() == 30);
    } else {
      mendFromSource(node, ofProof());
      node.sync(line, Node::countThrough(line, status["tip"]));
      node.replay(untilSnapshot());
      CHECK(node.call("proofEnd")["start"]["state"].string() == "proven");
      CHECK(node.call("status")["blocks"].unsignedInteger() == line.size());
    }
    CHECK(std::ranges::none_of(node.disk.list(), [](const std::string& name) { return name.starts_with("front-"); }));
  }
  CHECK(lostSnapshots >= 2);
}

}  // namespace perdix::test
