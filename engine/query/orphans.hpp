// The transactions that switches of fork took back, and that the chain has not included again.
//
// Most of a dropped block's transactions soon reappear. The rest are found once after each switch, with the outputs
// that they spend, and every query then picks its owner's from those few.
#pragma once

#include "base/json.hpp"
#include "query/chain_point.hpp"
#include "query/owner.hpp"

namespace perdix::query {

class Orphans {
 public:
  /// The owner's, as `HistoryEntry`s, newest first. Any thread may ask.
  Json of(const Owner& owner, const ChainReader& reader);
  /// A point of the chain that a dropped block descends from: where its fork leaves, or else the chain's start.
  ChainPoint forkBefore(const Hash32& dropped, const ChainReader& reader);

 private:
  struct Survey;
  std::shared_ptr<const Survey> surveyFor(const ChainReader& reader);

  std::mutex mutex_;
  std::shared_ptr<const Survey> latest_;
};

}  // namespace perdix::query
