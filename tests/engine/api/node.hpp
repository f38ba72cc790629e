// An engine, called through the boundary that JavaScript calls.
#pragma once

#include <future>

#include "api/engine.hpp"
#include "base/json.hpp"
#include "proof/head_started.hpp"

namespace perdix::test {

/// The engine's reply to a question that it cannot answer, as opposed to a failure of its own.
struct Unanswerable : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The windows of a new store hold only a few blocks.
class Node {
 public:
  explicit Node(std::string_view keeping) : prunes_(keeping == "wallet") {
    const chain::NetworkFiles& files = mainLine().network();
    const Json genesis = Json::object({{"byron", files.file("byron")},
                                       {"shelley", files.file("shelley")},
                                       {"alonzo", files.file("alonzo")},
                                       {"conway", files.file("conway")}});
    call("create", Json::object({{"config", files.config}, {"genesis", genesis}, {"keeping", keeping}, {"memory", 1}}));
  }

  /// With a store that begins at this ledger.
  explicit Node(const snapshot::LedgerSource& ledger, Keeping keeping = Keeping::Archive) : prunes_(true) {
    Scheduler scheduler(1);
    startOn(disk, ledger, keeping, scheduler);
    call("open", Json::object({{"memory", 1}}));
  }

  /// With a copy of another's files.
  explicit Node(const decltype(MemoryDisk::files)& files) {
    disk.files = files;
    for (auto& [name, contents] : disk.files) contents.open = false;
    call("open");
  }

  /// Any thread may call it. Throws if the reply is an error.
  Json call(const std::string& method, const Json& params = Json::object(), Bytes bytes = {}) {
    const auto promise = std::make_shared<std::promise<std::string>>();
    std::future<std::string> text = promise->get_future();
    engine_.call({Json::object({{"method", method}, {"params", params}}).dump(), std::move(bytes)},
                 [promise](api::Message reply) { promise->set_value(std::move(reply.json)); });
    const Json reply = Json::parse(text.get());
    const Json* error = reply.find("error");
    if (!error) return reply["result"];
    if ((*error)["kind"].string() == "input") throw Unanswerable(method + ": " + error->dump());
    throw std::runtime_error(method + ": " + error->dump());
  }

  /// For a query about something that a wallet store may have pruned by now, or that a front may lack.
  void callUnlessPruned(const std::string& method, const Json& params) {
    try {
      call(method, params);
    } catch (const Unanswerable&) {
      if (!prunes_) throw;
    }
  }

  /// Syncs the line's blocks from the first `shared` on, a few at a time.
  void sync(const Line& line, size_t shared, const char* validation = "full") {
    Json options = Json::object({{"source", "test"}, {"keepRefusals", false}, {"validation", validation}});
    if (shared > 0) options.add("after", Json::object({{"hash", toHex(line.tipAfter(shared).hash)}}));
    const size_t first = countThrough(line, call("syncBegin", options)["after"]);
    for (size_t at = first; at < line.size(); at += kBlocksPerOffer) {
      const Json offer = Json::object({{"kind", "raw"}, {"name", "blocks"}, {"now", kFarFuture}});
      call("syncOffer", offer, streamOf(line.from(at).first(std::min(kBlocksPerOffer, line.size() - at))));
    }
    REQUIRE(call("syncEnd", Json::object({{"abort", false}}))["refusal"].isNull());
    REQUIRE(call("status")["tip"]["hash"].string() == toHex(line.tip().hash));
  }

  /// Syncs the proof.
  void replay(const Line& line, const char* validation = "full") {
    call("syncBegin",
         Json::object({{"proof", true}, {"source", "test"}, {"keepRefusals", false}, {"validation", validation}}));
    call("syncOffer", Json::object({{"proof", true}, {"kind", "raw"}, {"name", "blocks"}, {"now", kFarFuture}}),
         streamOf(line.blocks));
    CHECK(call("syncEnd", Json::object({{"proof", true}, {"abort", false}}))["refusal"].isNull());
  }

  /// How many of the line's blocks there are up to a point, which is null for genesis.
  static size_t countThrough(const Line& line, const Json& point) {
    size_t count = point.isNull() ? 0 : line.size();
    while (count > 0 && toHex(line.tipAfter(count).hash) != point["hash"].string()) --count;
    return count;
  }

  MemoryDisk disk;

 private:
  static constexpr size_t kBlocksPerOffer = 7;
  bool prunes_ = false;
  api::Engine engine_{disk, 4, [](const api::Message& event) { CHECK(Json::parse(event.json).find("event")); }};
};

}  // namespace perdix::test
