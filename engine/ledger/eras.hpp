// Hard forks: when the next era begins, and what becomes of the state.
//
// As in the node, a fork translates the state first. The new era's rules then carry it over the epoch boundary.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

/// Before there are other pots, the reserves are all of the supply that is not in the UTxO set.
void fillReserves(State& state, const Context& context);

/// Takes the state into `epoch`, through every hard fork that is due. `voted`, from `votedParams`, is translated
/// along with it.
void enterEpoch(State& state, const Context& context, Epoch epoch, std::optional<ProtocolParams>& voted);

}  // namespace perdix::ledger
