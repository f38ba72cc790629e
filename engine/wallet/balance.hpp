// What an owner holds now, and the rewards that it has been paid. The answer is `Balance` in workers/types.ts.
#pragma once

#include "base/json.hpp"
#include "wallet/owner.hpp"

namespace perdix::wallet {

Json balanceOf(const Owner& owner, const ChainReader& reader);

/// `StakeState` in workers/account-types.ts.
Json stakeStateOf(const Credential& credential, const ChainReader& reader);

}  // namespace perdix::wallet
