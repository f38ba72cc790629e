// The methods that make a private network. They need no store.
#include <numeric>

#include "chain/address_text.hpp"
#include "devtools/devtools.hpp"

namespace perdix::api {
namespace {

/// A reply ends with the block that takes it past either of these.
constexpr size_t kForgedBytesPerReply = 4 << 20;
constexpr u64 kForgedBlocksPerReply = 256;

chain::Ratio readRatio(const Json& ratio) {
  const u64 numerator = ratio["numerator"].unsignedInteger();
  const u64 denominator = ratio["denominator"].unsignedInteger();
  const u64 divisor = std::max<u64>(std::gcd(numerator, denominator), 1);
  return {numerator / divisor, denominator / divisor};
}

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
  if (const Json* f = params.find("activeSlotCoefficient")) plan.activeSlotCoefficient = readRatio(*f);
  if (const Json* models = params.find("costModels")) {
    for (size_t language = 0; language < plan.costModels.size(); ++language) {
      const Json& costs = (*models)[format("PlutusV{}", language + 1)];
      for (const Json& cost : costs.items()) plan.costModels[language].push_back(cost.integer());
    }
  }
  if (const Json* pools = params.find("poolTerms")) {
    for (const Json& terms : pools->items()) {
      plan.poolTerms.push_back({chain::Lovelace{terms["pledge"].unsignedInteger()},
                                chain::Lovelace{terms["cost"].unsignedInteger()}, readRatio(terms["margin"])});
      if (const Json* metadata = terms.find("metadata")) {
        plan.poolTerms.back().metadataUrl = (*metadata)["url"].string();
        plan.poolTerms.back().metadataHash = (*metadata)["hash"].string();
      }
    }
  }
  if (const Json* seed = params.find("seed")) plan.seed = seed->string();
  if (const Json* fromByron = params.find("fromByron")) plan.fromByron = fromByron->boolean();
  if (const Json* endsAt = params.find("endsAt")) {
    plan.startTime = 0;
    plan.check();
    const chain::Calendar calendar = plan.calendar();
    const auto seconds =
        static_cast<u64>(calendar.timeOf(calendar.firstSlot(chain::Epoch{params["epochs"].unsignedInteger()}))) / 1000;
    if (seconds > endsAt->unsignedInteger()) throw Error(Fault::Input, "So many epochs would have begun before 1970.");
    plan.startTime = endsAt->unsignedInteger() - seconds;
  }
  return plan;
}

forge::Forger& forgerOf(Call& call) {
  if (!devtoolsOf(call).forger) throw Error(Fault::Input, "There is no network to forge blocks for: begin one first.");
  return *devtoolsOf(call).forger;
}

Json forgedTip(const forge::Forger& forger) {
  const auto& tip = forger.state().consensus.tip;
  return tip ? Json::object({{"slot", tip->slot}, {"height", tip->height}, {"hash", toHex(tip->hash)}}) : Json();
}

Json forgeBegin(Call& call) {
  devtoolsOf(call).keptForgers.clear();
  const forge::Forger& forger = devtoolsOf(call).forger.emplace(readPlan(call.params), call.context.scheduler);
  const forge::Network& network = forger.network();
  const chain::NetworkFiles& files = network.files;
  const chain::Calendar calendar = network.plan.calendar();
  const chain::Slot endSlot = calendar.firstSlot(chain::Epoch{call.params["epochs"].unsignedInteger()});
  const auto [numerator, denominator] = network.plan.activeSlotCoefficient;
  Json genesis = Json::object();
  for (const auto& [era, text] : files.genesis) genesis.add(era, text);
  return Json::object({{"config", files.config},
                       {"genesis", genesis},
                       {"byronEpochSlots", calendar.byronEpochSlots},
                       {"epochSlots", calendar.epochSlots},
                       {"slotsPerBlock", (denominator + numerator - 1) / numerator},
                       {"endSlot", endSlot},
                       {"endTime", static_cast<i64>(calendar.timeOf(endSlot))},
                       {"stakeAddress", chain::toText(network.keys.accounts.front().rewardAccount())}});
}

Json forgeBlocks(Call& call) {
  forge::Forger& forger = forgerOf(call);
  const chain::Slot end{call.params["beforeSlot"].unsignedInteger()};
  const Json* asked = call.params.find("mostBlocks");
  const u64 most = std::min(asked != nullptr ? asked->unsignedInteger() : kForgedBlocksPerReply, kForgedBlocksPerReply);
  Json included = Json::array();
  u64 blocks = 0;
  u64 transactions = 0;
  for (; blocks < most && call.output.size() < kForgedBytesPerReply; ++blocks) {
    const std::optional<forge::ForgedBlock> block = forger.next(end);
    if (!block) break;
    append(call.output, block->item);
    transactions += block->txs.size();
    for (size_t i = 0; i < block->offered; ++i) included.push(toHex(block->txs[i]));
  }

  const forge::ChainState& state = forger.state();
  return Json::object({{"blocks", blocks},
                       {"transactions", transactions},
                       {"nextSlot", forger.slot()},
                       {"included", included},
                       {"tip", forgedTip(forger)},
                       {"protocolMajor", state.ledger.protocol()},
                       {"utxos", state.utxo.size()},
                       {"utxoLovelace", toText(state.utxo.total())}});
}

Json forgeKeep(Call& call) {
  forge::Forger copy = forgerOf(call);
  copy.dropOffers();
  devtoolsOf(call).keptForgers.insert_or_assign(call.params["name"].string(), std::move(copy));
  return Json::object();
}

Json forgeRestore(Call& call) {
  const std::string& name = call.params["name"].string();
  const auto kept = devtoolsOf(call).keptForgers.find(name);
  if (kept == devtoolsOf(call).keptForgers.end())
    throw Error(Fault::Input, format("No chain is kept as \"{}\".", name));
  const forge::Forger& forger = devtoolsOf(call).forger.emplace(kept->second);
  return Json::object({{"tip", forgedTip(forger)}, {"nextSlot", forger.slot()}});
}

Json forgeForget(Call& call) {
  devtoolsOf(call).keptForgers.erase(call.params["name"].string());
  return Json::object();
}

Json forgeLimit(Call& call) {
  forge::Forger& forger = forgerOf(call);
  std::vector<size_t> pools;
  for (const Json& item : call.params["pools"].items()) {
    const u64 pool = item.unsignedInteger();
    if (pool >= forger.network().keys.pools.size()) throw Error(Fault::Input, format("There is no pool {}.", pool));
    pools.push_back(static_cast<size_t>(pool));
  }
  forger.limitTo(pools);
  return Json::object();
}

Json forgeSkip(Call& call) {
  forgerOf(call).skipTo(chain::Slot{call.params["toSlot"].unsignedInteger()});
  return Json::object();
}

Json describeViolation(const RuleViolation& violation) {
  return Json::object({{"rule", violation.rule()}, {"reason", violation.what()}});
}

Json forgeSubmit(Call& call) {
  try {
    return Json::object({{"id", toHex(forgerOf(call).offer(std::move(call.input)))}});
  } catch (const RuleViolation& violation) {
    return describeViolation(violation);
  }
}

forge::Draft readPayment(const Json& params) {
  const std::string& text = params["address"].string();
  const bool hex = text.find_first_not_of("0123456789abcdef") == std::string::npos;
  Bytes address;
  try {
    address = hex ? fromHex(text) : chain::decodeBech32(text).data;
    chain::checkAddress(address, chain::kLatestEra);
  } catch (const FormatError& error) {
    throw Error(Fault::Input, format("That is not an address that can be paid: {}.", error.what()));
  }
  const chain::Lovelace lovelace{params["lovelace"].unsignedInteger()};
  if (lovelace > forge::kMaxSupply) throw Error(Fault::Input, "That is more ada than there is.");
  return {.payments = {{std::move(address), lovelace}}};
}

Json forgePay(Call& call) {
  forge::Forger& forger = forgerOf(call);
  try {
    call.output = forger.pay(readPayment(call.params));
  } catch (const RuleViolation& violation) {
    return describeViolation(violation);
  }
  const forge::ChainState& state = forger.state();
  const chain::Tx tx = chain::decodeTx(call.output, std::max(state.ledger.era, chain::Era::Shelley));
  const chain::Output input = state.utxo.resolve(tx.inputs).front();
  return Json::object({{"id", toHex(tx.id)}, {"payer", chain::toText(chain::Address::parse(input.address))}});
}

Json forgeRewards(Call& call) {
  const auto key = chain::KeyHash::fromHex(call.params["stakeKeyHash"].string());
  const auto account = forgerOf(call).state().ledger.accounts.registered({chain::Credential::Kind::Key, key});
  return Json::object({{"lovelace", toText(account ? account->rewards : chain::Lovelace{})}});
}

Json forgeSpoil(Call& call) {
  forgerOf(call).submit(forge::Draft{.witnessed = false});
  return Json::object();
}

constexpr Method kForgeMethods[] = {
    {"forgeBegin", Method::Lane::Driver, forgeBegin},     {"forgeBlocks", Method::Lane::Driver, forgeBlocks},
    {"forgeKeep", Method::Lane::Driver, forgeKeep},       {"forgeRestore", Method::Lane::Driver, forgeRestore},
    {"forgeForget", Method::Lane::Driver, forgeForget},   {"forgeLimit", Method::Lane::Driver, forgeLimit},
    {"forgeSkip", Method::Lane::Driver, forgeSkip},       {"forgeSubmit", Method::Lane::Driver, forgeSubmit},
    {"forgePay", Method::Lane::Driver, forgePay},         {"forgeSpoil", Method::Lane::Driver, forgeSpoil},
    {"forgeRewards", Method::Lane::Driver, forgeRewards},
};

}  // namespace

std::span<const Method> forgeMethods() { return kForgeMethods; }

}  // namespace perdix::api
