#include "api/methods.hpp"

namespace perdix::api {

chain::NetworkFiles networkFiles(const Json& params) {
  const Json* name = params.find("name");
  chain::NetworkFiles files{name ? chain::publicNetworkConfig(name->string()) : params["config"].string()};
  for (const auto& [era, text] : params["genesis"].members()) files.genesis[era] = text.string();
  return files;
}

chainstate::Keeping keepingIn(const Json& params) {
  const Json* asked = params.find("keeping");
  if (!asked || asked->string() == "archive") return chainstate::Keeping::Archive;
  if (asked->string() == "wallet") return chainstate::Keeping::Wallet;
  throw Error(Fault::Input, format("A store keeps \"archive\" or \"wallet\", not \"{}\".", asked->string()));
}

Json describeNetwork(const chain::Genesis& genesis) {
  Json json =
      Json::object({{"name", genesis.name}, {"magic", genesis.networkMagic}, {"identity", toHex(genesis.identity)}});
  if (genesis.formerIdentity) json.add("formerIdentity", toHex(*genesis.formerIdentity));
  if (genesis.identityWithoutConway) json.add("identityWithoutConway", toHex(*genesis.identityWithoutConway));
  if (genesis.lacksConway) json.add("lacksConway", true);
  return json;
}

Json describePoint(const std::optional<consensus::Tip>& block) {
  return block ? Json::object({{"slot", block->slot}, {"hash", toHex(block->hash)}}) : Json();
}

Json describeRefusal(const chainstate::Refusal& refusal) {
  Json json = Json::object(
      {{"source", refusal.source}, {"slot", refusal.slot}, {"rule", refusal.rule}, {"message", refusal.message}});
  if (refusal.block) json.add("block", toHex(*refusal.block));
  if (refusal.tx) json.add("transaction", toHex(*refusal.tx));
  return json;
}

Json describeOutcome(const std::optional<chainstate::Refusal>& refusal) {
  return Json::object({{"refusal", refusal ? describeRefusal(*refusal) : Json()}});
}

}  // namespace perdix::api
