// Byron's delegation and update state.
#pragma once

namespace perdix::ledger::byron {

struct State {};

}  // namespace perdix::ledger::byron
