#pragma once

#include "chain/output.hpp"
#include "index/schema.hpp"

namespace perdix::query {

/// Which token is meant: a policy, and a name under it.
struct TokenId {
  Hash28 policy{};
  Bytes name;

  /// From `policyHex.nameHex`.
  static TokenId parse(std::string_view text) {
    const size_t dot = text.find('.');
    if (dot == std::string_view::npos) throw Error(Fault::Input, "A token is written as policyHex.nameHex.");
    return {Hash28::fromHex(text.substr(0, dot)), fromHex(text.substr(dot + 1))};
  }

  index::Label label() const { return index::Label::token(policy, name); }

  /// How much of it an output's assets or a transaction's mint has.
  i128 quantityIn(ByteView multiAsset) const {
    for (const chain::Asset& asset : chain::decodeAssets(multiAsset)) {
      if (equal(asset.policy, policy) && equal(asset.name, name)) return asset.quantity;
    }
    return 0;
  }
};

}  // namespace perdix::query
