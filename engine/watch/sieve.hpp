// Notes which blocks concern the watched IDs while the pipeline has them decoded and their inputs resolved, so that the
// keeper need not decode all the others again at the commit. It only saves time: what it has not seen is searched
// whole.
#pragma once

#include <deque>

#include "chainstate/failure.hpp"
#include "index/join.hpp"
#include "watch/watch.hpp"

namespace perdix::watch {

class Sieve {
 public:
  struct Found {
    /// Where the blocks that concern the IDs begin, in order.
    std::vector<index::Ref> blocks;
    /// The CBOR of the outputs that the IDs' transactions name.
    std::map<OutRef, Bytes> inputs;
  };

  /// `join` is of the blocks' transactions.
  void sift(std::span<const chainstate::PlacedBlock> blocks, const index::Join& join, const std::vector<Watch>& watches,
            Scheduler& scheduler);

  /// For the blocks of `chain` from this offset on, if all were sifted for just these watches. It then forgets them.
  std::optional<Found> take(u64 from, const chainstate::StoredChain& chain, const std::vector<Watch>& watches);

 private:
  struct Run {
    u64 start;
    u64 end;
    Hash32 lastHash;
    /// Of the watches, with the number of their keys.
    Hash32 watchesHash;
    Found found;
  };
  /// In the order of the chain.
  std::deque<Run> runs_;
};

}  // namespace perdix::watch
