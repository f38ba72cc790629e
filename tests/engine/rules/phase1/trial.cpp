#include "rules/phase1/trial.hpp"

#include "crypto/ed25519.hpp"

namespace perdix::rules::phase1 {

Trial::Trial(Era era) {
  genesis.network = 1;
  genesis.updateQuorum = 5;
  params = mainnetParams(era);
  tx.era = era;
}

bool Trial::resolve(const std::map<OutRef, Output>& utxo) {
  bool complete = true;
  const auto lookUp = [&](const std::vector<OutRef>& refs) {
    std::vector<Output> outputs;
    for (const OutRef& ref : refs) {
      if (const auto found = utxo.find(ref); found != utxo.end()) outputs.push_back(found->second);
    }
    if (outputs.size() == refs.size()) return outputs;
    complete = false;
    return std::vector<Output>();
  };
  inputs = lookUp(tx.inputs);
  collateral = lookUp(tx.collateral);
  references = lookUp(tx.referenceInputs);
  return complete;
}

std::string Trial::broken(std::span<Check* const> checks) const {
  const TxScripts scripts = scriptsOf(context());
  const Subject subject(context(), scripts);
  std::string names;
  for (Check* check : checks) {
    const std::string name = test::ruleBrokenBy([&] { check(subject); });
    if (!name.empty()) names += (names.empty() ? "" : " ") + name;
  }
  return names;
}

bool signaturesHold(const Tx& tx) {
  const auto genuine = [&](const auto& witness) {
    return crypto::verifyEd25519(witness.key, tx.id, witness.signature);
  };
  return std::all_of(tx.witnesses.keys.begin(), tx.witnesses.keys.end(), genuine) &&
         std::all_of(tx.witnesses.bootstraps.begin(), tx.witnesses.bootstraps.end(), genuine);
}

}  // namespace perdix::rules::phase1
