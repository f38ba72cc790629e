// What happened to an owner since an earlier answer, as `AccountChanges` in workers/protocol/account-types.ts.
#pragma once

#include "query/history_steps.hpp"

namespace perdix::query {

/// With a limit, the answers first bring the history up to the tip, and then list the unspent outputs. From then on
/// each has the outputs that its transactions made and spent.
Json accountChanges(const StepRequest& request, const Owner& owner, const ChainReader& reader, HistorySteps& steps,
                    Orphans& orphans);

}  // namespace perdix::query
