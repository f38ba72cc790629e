// An owner's unspent outputs: the index names candidates, and the UTxO set says what they are.
#pragma once

#include "wallet/owner.hpp"

namespace perdix::wallet {

void forEachHolding(const Owner& owner, const store::Tables& tables,
                    const std::function<void(const OutRef&, const Output&)>& visit);

}  // namespace perdix::wallet
