// What queries remember from one call to the next. Each part has its own lock, so any thread may use it.
#pragma once

#include "query/discovery.hpp"
#include "query/history_steps.hpp"
#include "query/ledger_view.hpp"
#include "query/orphans.hpp"

namespace perdix::api {

struct QueryCaches {
  /// For when another chain state takes over, and no query runs. Offsets and cursors mean something else there.
  void clear() {
    std::destroy_at(this);
    std::construct_at(this);
  }

  query::FrameCache frames;
  query::Orphans orphans;
  query::EraStarts eraStarts;
  query::KeyCache keys;
  query::HistorySteps steps;
};

}  // namespace perdix::api
