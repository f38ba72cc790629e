#include "forks/candidate.hpp"

#include "base/zstd.hpp"
#include "cbor/reader.hpp"
#include "chainstate/chunk.hpp"
#include "chainstate/failure.hpp"
#include "consensus/byron.hpp"
#include "consensus/header_batch.hpp"
#include "forks/forecast.hpp"

namespace perdix::forks {
namespace {

constexpr size_t kHeadersPerBatch = 256;

void endAt(Candidate& candidate, size_t header, chainstate::Refusal refusal) {
  candidate.headers.resize(header);
  candidate.refusal = std::move(refusal);
  candidate.endsInUnknownEra = false;
  candidate.complete = true;
}

/// Reads headers for as long as each follows the one before.
void readLinkedHeaders(Candidate& candidate, ByteView stream, const Genesis& genesis) {
  std::vector<Header>& headers = candidate.headers;
  for (cbor::Reader reader(stream); !reader.atEnd();) {
    Header header;
    try {
      header = decodeBareHeader(reader.skip(), genesis.calendar.byronEpochSlots);
      if (!headers.empty()) consensus::checkLink(header, consensus::Tip::of(headers.back()), genesis);
      genesis.expectEra(header.era);
    } catch (const RuleViolation& violation) {
      return endAt(candidate, headers.size(), chainstate::refusalOf(violation, header));
    } catch (const FormatError& error) {
      if (headers.empty()) throw;
      return endAt(candidate, headers.size(), {{}, headers.back().slot + 1, "MalformedBlock", error.what()});
    } catch (const Error&) {
      candidate.endsInUnknownEra = candidate.complete = true;
      return;
    }
    headers.push_back(std::move(header));
  }
}

/// A front has no record of the blocks before the snapshot's, so it drops the headers up to that one. False if they do
/// not include it.
bool skipToSnapshot(Candidate& candidate, const consensus::Tip& snapshot, const store::Tables& tables) {
  const auto header = std::ranges::find(candidate.headers, snapshot.hash, &Header::hash);
  if (header == candidate.headers.end()) return false;
  candidate.base = index::recordOf(tables, snapshot.hash);
  candidate.headers.erase(candidate.headers.begin(), std::next(header));
  return true;
}

/// Finds the base, and drops the headers up to it. False if the first one's parent is not on the chain.
bool placeOnChain(Candidate& candidate, const chainstate::StoredChain& chain, const Genesis& genesis) {
  const store::Tables& tables = chain.tables;
  const std::optional<Hash32> parent = candidate.headers.front().previous;
  const bool followsGenesis = !parent || *parent == genesis.byronHash;
  if (!followsGenesis) candidate.base = index::recordOf(tables, *parent);
  if (!candidate.base) {
    const std::optional<consensus::Tip>& snapshot = chain.summary.startsAfter;
    if (!(snapshot ? skipToSnapshot(candidate, *snapshot, tables) : followsGenesis)) return false;
    if (candidate.headers.empty()) return true;
  }
  auto header = candidate.headers.begin();
  index::scanBlocks(tables, {offsetAfter(candidate.base)}, [&](const index::BlockRecord& block) {
    if (block.hash != header->hash) return false;
    candidate.base = block;
    return ++header != candidate.headers.end();
  });
  candidate.headers.erase(candidate.headers.begin(), header);
  return true;
}

/// What is left to verify of a candidate's first headers, which are those that can decide which chain is better.
struct Claims {
  std::vector<consensus::Claim> claims;
  std::vector<Authority> authorities;
};

bool isFork(const Candidate& candidate, const chainstate::StoredChain& chain) {
  return offsetAfter(candidate.base) != chain.summary.position.chainBytes;
}

/// The cheap checks, in order.
Claims checkInTurn(Candidate& candidate, chainstate::ChainStore& store, const chainstate::StoredChain& chain,
                   UnixTime now, Scheduler& scheduler) {
  const Genesis& genesis = store.genesis();
  const Calendar& calendar = chain.summary.position.calendar;
  const Slot windowEnd = Intersection(tipOf(candidate.base), calendar, genesis).windowEnd();
  // Another chain may leave Byron at another time, and then has another calendar.
  const bool pastByron =
      calendar.shelleyStart && slotOrZero(candidate.base) >= calendar.firstSlot(*calendar.shelleyStart);
  const auto checkpoints = store.checkpoints();
  Forecast forecast(chain, genesis, scheduler, windowEnd, pastByron);
  Claims first;
  for (size_t i = 0; i < candidate.headers.size(); ++i) {
    const Header& header = candidate.headers[i];
    try {
      if (i == 0) consensus::checkLink(header, tipOf(candidate.base), genesis);
      consensus::checkCheckpoint(header, checkpoints->blocks);
      if (isByron(header.era) && (i == 0 ? pastByron : !isByron(candidate.headers[i - 1].era)))
        refuse("HardForkEnvelopeErrWrongEra", "it is a Byron block, but the chain has left Byron");
      if (pastByron || isByron(header.era))
        consensus::checkNotFromFuture(header, pastByron ? calendar : genesis.calendar, now);
      if (i > genesis.securityParam && candidate.headers[i - 1].slot >= windowEnd) continue;
      // A Byron block may have been refused for a body that was not its own.
      const bool mayBeKnownInvalid = isFork(candidate, chain) && !isByron(header.era);
      if (auto refusal = mayBeKnownInvalid ? store.invalidBlocks().find(header.hash) : std::nullopt) {
        endAt(candidate, i, std::move(*refusal));
        break;
      }
      const auto [claim, authority] =
          isByron(header.era) ? std::pair(consensus::Claim(), Authority::Proven) : forecast.claimFor(header);
      first.claims.push_back(claim);
      first.authorities.push_back(authority);
    } catch (const RuleViolation& violation) {
      endAt(candidate, i, chainstate::refusalOf(violation, header));
    }
  }
  return first;
}

void verifyClaims(Candidate& candidate, std::span<const consensus::Claim> claims, const Genesis& genesis,
                  Scheduler& scheduler) {
  const auto fail = [&candidate](size_t number, const RuleViolation& violation) {
    throw chainstate::BlockFailure{{number}, {chainstate::refusalOf(violation, candidate.headers[number])}};
  };
  try {
    scheduler.forEachSlice(Work::Headers, claims, kHeadersPerBatch, [&](std::span<const consensus::Claim> slice) {
      consensus::HeaderBatch batch(genesis, crypto::SignatureBatch::Mode::Cofactored);
      std::vector<size_t> numbers;
      for (const consensus::Claim& claim : slice) {
        const auto number = static_cast<size_t>(&claim - claims.data());
        const Header& header = candidate.headers[number];
        if (!isByron(header.era)) {
          batch.add(header, claim);
          numbers.push_back(number);
          continue;
        }
        try {
          consensus::checkByronHeader(header, genesis);
        } catch (const RuleViolation& violation) {
          fail(number, violation);
        }
      }
      if (const auto failure = batch.verify()) fail(numbers[failure->header], failure->violation);
    });
  } catch (const chainstate::BlockFailure& failure) {
    endAt(candidate, static_cast<size_t>(failure.block.offset), failure.stop.refusal.value());
  }
}

/// Anyone can sign headers with a key of their own, and following a fork costs a rewind. So a fork counts only as far
/// as its last header by a known issuer, who would not have built on blocks that are made up.
void dropUnvouched(Candidate& candidate, std::span<const Authority> authorities) {
  authorities = authorities.first(std::min(authorities.size(), candidate.headers.size()));
  const auto stranger = std::ranges::find(authorities, Authority::None);
  auto end = stranger;
  while (end != authorities.begin() && *std::prev(end) == Authority::Unknown) --end;
  if (end == authorities.end()) return;
  // Headers that are still to come can vouch for these only if they too would be checked.
  if (stranger != authorities.end() || authorities.size() < candidate.headers.size()) candidate.complete = true;
  candidate.headers.resize(static_cast<size_t>(end - authorities.begin()));
  candidate.endsUnvouched = true;
}

}  // namespace

Candidate readCandidate(const Offer& offer, chainstate::ChainStore& store, const chainstate::StoredChain& chain,
                        UnixTime now, Scheduler& scheduler) {
  Candidate candidate{.complete = offer.complete};
  try {
    ByteView stream = offer.stream;
    if (zstd::startsWithFrame(stream))
      stream = candidate.unpacked = zstd::decompress(stream, chainstate::kMaxChunkSize);
    readLinkedHeaders(candidate, stream, store.genesis());
  } catch (const FormatError&) {
    return {Candidate::Placement::Unreadable};
  }
  if (candidate.headers.empty()) {
    // Nothing places it, so it is taken to follow the tip.
    candidate.base = index::recordBefore(chain.tables, chain.summary.position.chainBytes);
    return candidate;
  }
  if (!placeOnChain(candidate, chain, store.genesis())) {
    if (!chain.summary.startsAfter) return {Candidate::Placement::Unplaced};
    const bool mayReachIt = !candidate.complete && candidate.headers.back().slot <= chain.summary.startsAfter->slot;
    return {.placement = Candidate::Placement::MissesSnapshot, .complete = !mayReachIt};
  }
  const auto [claims, authorities] = checkInTurn(candidate, store, chain, now, scheduler);
  verifyClaims(candidate, claims, store.genesis(), scheduler);
  if (isFork(candidate, chain)) dropUnvouched(candidate, authorities);
  return candidate;
}

}  // namespace perdix::forks
