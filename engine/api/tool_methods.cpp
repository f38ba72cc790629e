// The methods that need no store.
#include "api/methods.hpp"
#include "base/zstd.hpp"
#include "chainstate/chunk.hpp"
#include "crypto/hash.hpp"
#include "pipeline/check_blocks.hpp"

namespace perdix::api {
namespace {

Json hashOrNull(const std::optional<Hash32>& hash) { return hash ? Json(toHex(*hash)) : Json(); }

Json network(Call& call) {
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  Json json = describeNetwork(genesis);
  json.add("byronEpochSlots", genesis.calendar.byronEpochSlots);
  return json;
}

Json publicConfig(Call& call) {
  return Json::object({{"config", chain::publicNetworkConfig(call.params["name"].string())}});
}

Json unzstd(Call& call) {
  const u64 limit = std::min<u64>(call.params["limit"].unsignedInteger(), chainstate::kMaxChunkSize);
  try {
    call.output = zstd::decompress(call.input, static_cast<size_t>(limit));
  } catch (const FormatError& error) {
    throw Error(Fault::Source, error.what());
  }
  return Json::object();
}

Json firstSlot(Call& call) {
  const auto header = chainstate::readableHeader(call.input, call.params["byronEpochSlots"].unsignedInteger());
  return Json::object({{"slot", header ? Json(header->slot) : Json()}});
}

Json hash(Call& call) { return Json::object({{"hash", toHex(crypto::blake2b256(call.input))}}); }

Json checkBlocks(Call& call) {
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  std::optional<Hash32> nonce;
  if (const Json* hex = call.params.find("nonce")) nonce = Hash32::fromHex(hex->string());
  const pipeline::StreamCheck check =
      pipeline::checkBlocks(call.input, call.params["source"].string(), genesis, nonce, call.context.scheduler);
  Json refused = Json::array();
  if (check.refusal) refused.push(describeRefusal(*check.refusal));
  return Json::object({{"blocks", check.blocks},
                       {"transactions", check.transactions},
                       {"tipHash", hashOrNull(check.tipHash)},
                       {"blocksWithVrf", check.blocksWithVrf},
                       {"refused", refused}});
}

using enum Method::Lane;
constexpr Method kToolMethods[] = {
    {"describeNetwork", Pool, network}, {"firstSlot", Pool, firstSlot},       {"hash", Pool, hash},
    {"checkBlocks", Pool, checkBlocks}, {"publicConfig", Pool, publicConfig}, {"unzstd", Pool, unzstd},
};

}  // namespace

std::span<const Method> toolMethods() { return kToolMethods; }

}  // namespace perdix::api
