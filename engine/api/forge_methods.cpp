// The methods that make a private network. They need no store.
#include <numeric>

#include "api/methods.hpp"
#include "chain/address_text.hpp"

namespace perdix::api {
namespace {

/// A reply ends with the block that takes it past either of these.
constexpr size_t kForgedBytesPerReply = 4 << 20;
constexpr u64 kForgedBlocksPerReply = 256;

forge::Plan readPlan(const Json& params) {
  forge::Plan plan;
  const auto read = [&params](std::string_view key, auto& field) {
    if (const Json* value = params.find(key)) field = value->unsignedInteger();
  };
  read("pools", plan.pools);
  // Unless given, these two keep their proportions.
  plan.accounts = 4 * plan.pools;
  read("accounts", plan.accounts);
  plan.genesisOutputs = std::min(4 * plan.accounts, forge::kMostGenesisOutputs);
  read("genesisOutputs", plan.genesisOutputs);
  read("securityParam", plan.securityParam);
  read("epochSlots", plan.epochSlots);
  read("txsPerBlock", plan.txsPerBlock);
  read("startTime", plan.startTime);
  if (const Json* f = params.find("activeSlotCoefficient")) {
    const u64 numerator = (*f)["numerator"].unsignedInteger();
    const u64 denominator = (*f)["denominator"].unsignedInteger();
    const u64 divisor = std::max<u64>(std::gcd(numerator, denominator), 1);
    plan.activeSlotCoefficient = {numerator / divisor, denominator / divisor};
  }
  if (const Json* seed = params.find("seed")) plan.seed = seed->string();
  if (const Json* fromByron = params.find("fromByron")) plan.fromByron = fromByron->boolean();
  return plan;
}

Json forgeBegin(Call& call) {
  const forge::Forger& forger = call.context.forger.emplace(readPlan(call.params), call.context.scheduler);
  const forge::Network& network = forger.network();
  const chain::NetworkFiles& files = network.files;
  const chain::Calendar calendar = network.plan.calendar();
  const chain::Slot endSlot = calendar.firstSlot(call.params["epochs"].unsignedInteger());
  const Json genesis = Json::object(
      {{"byron", files.byron}, {"shelley", files.shelley}, {"alonzo", files.alonzo}, {"conway", files.conway}});
  return Json::object({{"config", files.config},
                       {"genesis", genesis},
                       {"byronEpochSlots", calendar.byronEpochSlots},
                       {"endSlot", endSlot},
                       {"endTime", static_cast<i64>(calendar.timeOf(endSlot))},
                       {"stakeAddress", chain::toText(network.keys.accounts.front().rewardAccount())}});
}

Json forgeBlocks(Call& call) {
  if (!call.context.forger) throw Error(Fault::Input, "There is no network to forge blocks for: begin one first.");
  forge::Forger& forger = *call.context.forger;
  const chain::Slot end = call.params["beforeSlot"].unsignedInteger();
  u64 blocks = 0;
  u64 transactions = 0;
  for (; blocks < kForgedBlocksPerReply && call.output.size() < kForgedBytesPerReply; ++blocks) {
    const std::optional<forge::ForgedBlock> block = forger.next(end);
    if (!block) break;
    append(call.output, block->item);
    transactions += block->txs.size();
  }

  const forge::ChainState& state = forger.state();
  Json tip;
  if (const auto& last = state.consensus.tip) {
    tip = Json::object({{"slot", last->slot}, {"height", last->height}, {"hash", toHex(last->hash)}});
  }
  return Json::object({{"blocks", blocks},
                       {"transactions", transactions},
                       {"nextSlot", forger.slot()},
                       {"tip", tip},
                       {"protocolMajor", state.ledger.protocol()},
                       {"utxos", state.utxo.size()},
                       {"utxoLovelace", toText(state.utxo.total())}});
}

constexpr Method kForgeMethods[] = {
    {"forgeBegin", Method::Lane::Driver, forgeBegin},
    {"forgeBlocks", Method::Lane::Driver, forgeBlocks},
};

}  // namespace

std::span<const Method> forgeMethods() { return kForgeMethods; }

}  // namespace perdix::api
