#include "forks/compare.hpp"

namespace perdix::forks {
namespace {

using Verdict = Comparison::Verdict;

/// How many headers two candidates share after the store's blocks.
size_t sharedHeaders(const Candidate& a, const Candidate& b) {
  if (offsetAfter(a.base) != offsetAfter(b.base)) return 0;
  return static_cast<size_t>(std::ranges::mismatch(a.headers, b.headers, {}, &Header::hash, &Header::hash).in1 -
                             a.headers.begin());
}

class Comparer {
 public:
  Comparer(const chainstate::StoredChain& chain, const Genesis& genesis) : chain_(chain), genesis_(genesis) {
    own_.base = index::recordBefore(chain.tables, chain.summary.position.chainBytes);
  }

  bool extendsTip(const Candidate& candidate) const { return offsetAfter(candidate.base) == offsetAfter(own_.base); }

  Comparison::Entry againstStore(const Candidate& candidate) const {
    if (candidate.placement == Candidate::Placement::Unreadable) return {Verdict::Damaged};
    if (candidate.placement == Candidate::Placement::Unplaced) return {Verdict::Earlier};
    if (candidate.placement == Candidate::Placement::MissesSnapshot)
      return {candidate.complete ? Verdict::Apart : Verdict::More};
    Comparison::Entry entry{Verdict::Held, candidate.refusal, tipOf(candidate.base)};
    if (extendsTip(candidate)) {
      // A sync of a block of an unknown era is what tells the user to update the app.
      if (!candidate.headers.empty() || candidate.endsInUnknownEra) entry.verdict = Verdict::Better;
    } else if (!candidate.headers.empty()) {
      const Preference preference = compare(candidate, own_);
      entry.verdict = preference.needsMore[0] ? Verdict::More : preference.firstWins ? Verdict::Better : Verdict::Worse;
      // A boundary block at the tip has its parent's height, and is dropped all the same.
      entry.drops = candidate.base ? std::max<u64>(own_.base->height - candidate.base->height, 1)
                                   : chain_.summary.position.blocks;
    } else if (candidate.endsUnvouched) {
      entry.verdict = candidate.complete ? Verdict::Worse : Verdict::More;
    }
    return entry;
  }

  struct Preference {
    bool firstWins = false;
    std::array<bool, 2> needsMore{};
  };

  Preference compare(const Candidate& a, const Candidate& b) const {
    const size_t shared = sharedHeaders(a, b);
    const bool sameBase = offsetAfter(a.base) == offsetAfter(b.base);
    if (sameBase && shared == std::min(a.headers.size(), b.headers.size())) return {a.headers.size() > shared};
    // Once the shared blocks are in the store, the headers after them can be checked against their leaders.
    if (shared > 0 && extendsTip(a)) return {};

    const Candidate& earlier = offsetAfter(a.base) <= offsetAfter(b.base) ? a : b;
    const Intersection intersection(shared > 0 ? consensus::Tip::of(a.headers[shared - 1]) : tipOf(earlier.base),
                                    chain_.summary.position.calendar, genesis_);
    const auto branchOf = [&](const Candidate& candidate) {
      // One with no header of its own ends where the store does.
      const auto& headers = candidate.headers;
      return intersection.branch(
          headers.empty() ? chain_.summary.position.tipView : consensus::TipView::of(headers.back()),
          intersection.count(chain_.tables, offsetAfter(earlier.base), offsetAfter(candidate.base)) +
              intersection.count(std::span(headers).subspan(shared)));
    };
    const consensus::Branch first = branchOf(a);
    const consensus::Branch second = branchOf(b);
    const u64 k = genesis_.securityParam;
    return {consensus::isBetterChain(first, second, k),
            {!a.complete && consensus::mayOvertake(first, second, k),
             !b.complete && consensus::mayOvertake(second, first, k)}};
  }

 private:
  const chainstate::StoredChain& chain_;
  const Genesis& genesis_;
  Candidate own_{.complete = true};
};

}  // namespace

Comparison compareOffers(std::span<const Offer> offers, chainstate::ChainStore& store, UnixTime now,
                         Scheduler& scheduler) {
  const std::shared_ptr<const chainstate::StoredChain> chain = store.replica().committed();
  const Comparer comparer(*chain, store.genesis());
  Comparison result;
  std::vector<Candidate> candidates;
  std::vector<size_t> better;
  for (const Offer& offer : offers) {
    const Candidate& candidate = candidates.emplace_back(readCandidate(offer, store, *chain, now, scheduler));
    result.entries.push_back(comparer.againstStore(candidate));
    if (result.entries.back().verdict == Verdict::Better) better.push_back(candidates.size() - 1);
  }
  if (better.empty()) return result;

  size_t best = better.front();
  for (const size_t rival : std::span(better).subspan(1)) {
    const Comparer::Preference preference = comparer.compare(candidates[rival], candidates[best]);
    if (preference.needsMore[0]) result.entries[rival].verdict = Verdict::More;
    if (preference.needsMore[1]) result.entries[best].verdict = Verdict::More;
    if (preference.firstWins) best = rival;
  }
  if (std::ranges::count(result.entries, Verdict::More, &Comparison::Entry::verdict) != 0) return result;
  result.best = best;

  const Candidate& winner = candidates[best];
  for (const size_t other : better) {
    const Candidate& rival = candidates[other];
    const size_t shared = sharedHeaders(winner, rival);
    const bool endsThere = shared == rival.headers.size() && rival.complete;
    if (other == best || shared == 0 || endsThere || !comparer.extendsTip(winner)) continue;
    const Slot slot = winner.headers[shared - 1].slot;
    result.toSlot = std::min(result.toSlot.value_or(slot), slot);
  }
  return result;
}

}  // namespace perdix::forks
