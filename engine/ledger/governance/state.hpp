// Conway's governance state.
#pragma once

namespace perdix::ledger::governance {

struct State {};

}  // namespace perdix::ledger::governance
