// Which scripts a transaction needs, and which it provides. Both phases start from here.
#pragma once

#include "plutus/language.hpp"
#include "rules/context.hpp"

namespace perdix::rules {

struct ScriptUse {
  Purpose purpose = Purpose::Spend;
  /// The index that its redeemer must have.
  u32 index = 0;
  ScriptHash hash{};
};

struct TxScripts {
  /// In the ledger's order, one for each use.
  std::vector<ScriptUse> needed;
  /// From the witnesses, and from the reference scripts of inputs and reference inputs.
  std::map<ScriptHash, Script> provided;
  /// The witnesses' datums, by hash.
  std::map<Hash32, ByteView> datums;
  /// Where each of `provided` came from. A script can be in both.
  std::set<ScriptHash> witnessed;
  std::set<ScriptHash> referenced;

  /// Null unless it is provided and is a Plutus script.
  const Script* plutus(const ScriptHash& hash) const {
    const auto found = provided.find(hash);
    return found != provided.end() && found->second.language != ScriptLanguage::Native ? &found->second : nullptr;
  }
};

/// Not for a native script. The result's number is its cost model's key.
inline plutus::Language plutusLanguage(ScriptLanguage language) {
  return static_cast<plutus::Language>(static_cast<u8>(language) - static_cast<u8>(ScriptLanguage::PlutusV1));
}

/// Whose key or script must approve a certificate, if anyone's. A pool's owners must sign as well.
std::optional<Credential> authorOf(const Certificate& certificate);

TxScripts scriptsOf(const TxContext& context);

}  // namespace perdix::rules
