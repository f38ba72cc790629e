#include "pipeline/verify.hpp"

#include "consensus/byron.hpp"
#include "consensus/header_batch.hpp"
#include "rules/rules.hpp"

namespace perdix::pipeline {
namespace {

// A task should be long enough for batching to pay, and short enough that urgent work does not wait behind it.
constexpr size_t kHintedHeadersPerTask = 768;
/// In headers that have one.
constexpr size_t kCostWithoutHint = 2;
constexpr u64 kTxCostPerTask = 512 << 10;
constexpr u64 kLeastTxCostPerTask = 8 << 10;
constexpr size_t kExactBlocksPerTask = 32;

using SignatureMode = crypto::SignatureBatch::Mode;

SignatureMode modeFor(bool exact) { return exact ? SignatureMode::Exact : SignatureMode::Cofactored; }

/// Verifies the signatures of transactions from Shelley on.
class WitnessBatch {
 public:
  explicit WitnessBatch(SignatureMode mode) : signatures_(mode) {}
  /// Both must outlive the batch.
  void add(const chainstate::PlacedBlock& block, const Tx& tx);
  /// Returns how many there were.
  size_t verify();

 private:
  struct Origin {
    const chainstate::PlacedBlock* block;
    const Tx* tx;
    const crypto::PublicKey* key;
  };
  crypto::SignatureBatch signatures_;
  std::vector<Origin> origins_;
};

ByteView hintOf(const WindowBlock& placed) { return placed.frame ? placed.frame->hintOf(*placed.block) : ByteView(); }

/// How many of the blocks one task verifies the headers of.
size_t headersForTask(std::span<const WindowBlock> blocks, bool exact) {
  if (exact) return std::min(blocks.size(), kExactBlocksPerTask);
  size_t count = 0;
  for (size_t cost = 0; count < blocks.size() && cost < kHintedHeadersPerTask; ++count)
    cost += hintOf(blocks[count]).empty() ? kCostWithoutHint : 1;
  return count;
}

chainstate::VerifiedCounts verifyHeaders(std::span<const WindowBlock> blocks, const Genesis& genesis,
                                         SignatureMode mode) {
  chainstate::VerifiedCounts counts;
  consensus::HeaderBatch batch(genesis, mode);
  std::vector<const WindowBlock*> batched;
  for (const WindowBlock& placed : blocks) {
    const Header& header = placed.block->header;
    if (isByron(header.era)) {
      placed.blame(nullptr, [&] { consensus::checkByronBlock(*placed.block, genesis); });
      counts.headerSignatures += header.boundary ? 0 : 1;
    } else {
      batch.add(header, placed.claim, hintOf(placed));
      batched.push_back(&placed);
    }
  }
  const auto failure = batch.verify();
  if (const auto wrong = batch.wrongHint()) {
    const WindowBlock& placed = *batched[*wrong];
    if (placed.frame->hints.onWrong) placed.frame->hints.onWrong(placed);
  }
  if (failure) batched[failure->header]->fail(failure->violation);
  return counts += {.vrfProofs = batch.proofCount(), .headerSignatures = batched.size()};
}

void WitnessBatch::add(const chainstate::PlacedBlock& block, const Tx& tx) {
  const auto addEach = [&](const auto& witnesses) {
    for (const auto& witness : witnesses) {
      signatures_.add(witness.key, tx.id, witness.signature, origins_.size());
      origins_.push_back({&block, &tx, &witness.key});
    }
  };
  addEach(tx.witnesses.keys);
  addEach(tx.witnesses.bootstraps);
}

size_t WitnessBatch::verify() {
  if (const auto invalid = signatures_.firstInvalid()) {
    const auto [block, tx, key] = origins_[static_cast<size_t>(*invalid)];
    block->fail({"InvalidWitnessesUTXOW", format("the signature by key {} does not match the transaction", *key)}, tx);
  }
  return origins_.size();
}

/// Roughly what checking a transaction costs, in the bytes of plain payments that would cost as much.
u64 costOf(const Tx& tx) {
  constexpr u64 kStepsPerByte = 20'000;
  constexpr u64 kBytesPerWitness = 100;
  u64 cost = tx.body.size() + kBytesPerWitness * (1 + tx.witnesses.keys.size() + tx.witnesses.bootstraps.size());
  for (const Redeemer& redeemer : tx.witnesses.redeemers)
    cost += std::min(redeemer.budget.steps / kStepsPerByte, kTxCostPerTask);
  return cost;
}

/// Some of a block's transactions. One block can so keep every thread busy.
struct TxRun {
  const WindowBlock* placed;
  size_t first;
  size_t end;
};

void checkLimitsOf(const WindowBlock& placed, const Window& window) {
  const Block& block = *placed.block;
  if (isByron(block.header.era)) return;
  std::vector<ResolvedInputs> resolved;
  resolved.reserve(block.txs.size());
  for (size_t i = 0; i < block.txs.size(); ++i) resolved.push_back(window.join->resolved(placed.firstTx + i));
  placed.blame(nullptr, [&] { rules::checkBlockLimits(*window.environment, block.txs, resolved); });
}

chainstate::VerifiedCounts verifyTransactions(const Window& window, std::span<const TxRun> runs, SignatureMode mode) {
  chainstate::VerifiedCounts counts;
  WitnessBatch witnesses(mode);
  for (const TxRun& run : runs) {
    const WindowBlock& placed = *run.placed;
    const Block& block = *placed.block;
    for (size_t i = run.first; i < run.end; ++i) {
      const Tx& tx = block.txs[i];
      const ResolvedInputs resolved = window.join->resolved(placed.firstTx + i);
      const rules::TxContext context{
          *window.environment, tx, resolved, window.effects[placed.firstTx + i], block.header.slot, placed.timeHorizon};
      placed.blame(&tx, [&] {
        if (isByron(tx.era)) {
          rules::checkByronTx(context);
          counts.witnesses += tx.inputs.size();
          return;
        }
        const rules::TxScripts scripts = rules::scriptsOf(context);
        rules::checkPhase1(context, scripts);
        counts.scripts += rules::checkPhase2(context, scripts);
        witnesses.add(placed, tx);
      });
    }
    if (run.end == block.txs.size()) checkLimitsOf(placed, window);
  }
  counts.witnesses += witnesses.verify();
  return counts;
}

}  // namespace

Verification::Verification(std::shared_ptr<const Window> window, Scheduler& scheduler, bool exact)
    : window_(std::move(window)),
      exact_(exact),
      threads_(scheduler.threads()),
      headers_(scheduler, Work::Headers),
      transactions_(scheduler, Work::Transactions) {
  for (std::span<const WindowBlock> rest = window_->blocks; !rest.empty();) {
    const auto blocks = rest.first(headersForTask(rest, exact));
    start(headers_, [this, blocks] { return verifyHeaders(blocks, window_->environment->genesis, modeFor(exact_)); });
    rest = rest.subspan(blocks.size());
  }
}

void Verification::checkTransactions(size_t firstBlock) {
  const auto blocks = std::span(window_->blocks).subspan(firstBlock);
  u64 perTask = kTxCostPerTask;
  // Nothing follows an exact window to fill the pool, and small tasks lose nothing where there are no batches.
  if (exact_) {
    u64 bytes = 0;
    for (const WindowBlock& placed : blocks) bytes += placed.block->raw.size();
    perTask = std::clamp(bytes / 4 / threads_, kLeastTxCostPerTask, kTxCostPerTask);
  }

  std::vector<TxRun> runs;
  u64 cost = 0;
  const auto startTask = [&] {
    start(transactions_,
          [this, task = std::exchange(runs, {})] { return verifyTransactions(*window_, task, modeFor(exact_)); });
    cost = 0;
  };
  for (const WindowBlock& placed : blocks) {
    for (size_t i = 0; i < placed.block->txs.size(); ++i) {
      if (runs.empty() || runs.back().placed != &placed) runs.push_back({&placed, i, i});
      ++runs.back().end;
      cost += costOf(placed.block->txs[i]);
      if (cost >= perTask) startTask();
    }
  }
  if (!runs.empty()) startTask();
}

void Verification::start(TaskGroup& group, std::function<chainstate::VerifiedCounts()> check) {
  group.run([this, check = std::move(check)] {
    const chainstate::VerifiedCounts counts = check();
    const std::lock_guard lock(mutex_);
    counts_ += counts;
  });
}

chainstate::VerifiedCounts Verification::wait() {
  headers_.wait();
  transactions_.wait();
  return counts_;
}

chainstate::VerifiedCounts checksOf(const Block& block, chainstate::Validation validation) {
  const Header& header = block.header;
  chainstate::VerifiedCounts counts{.headerSignatures = header.boundary ? 0U : 1U};
  if (!isByron(header.era)) counts.vrfProofs = header.praos.nonceVrf ? 2 : 1;
  if (validation == chainstate::Validation::Consensus) return counts;
  for (const Tx& tx : block.txs) {
    counts.witnesses += isByron(tx.era) ? tx.inputs.size() : tx.witnesses.keys.size() + tx.witnesses.bootstraps.size();
    counts.scripts += tx.witnesses.redeemers.size();
  }
  return counts;
}

void verifyWithoutState(std::span<const WindowBlock> blocks, const Genesis& genesis, Scheduler& scheduler) {
  scheduler.forEachSlice(Work::Headers, blocks, kExactBlocksPerTask, [&](std::span<const WindowBlock> slice) {
    verifyHeaders(slice, genesis, SignatureMode::Exact);
    WitnessBatch witnesses(SignatureMode::Exact);
    for (const WindowBlock& placed : slice) {
      for (const Tx& tx : placed.block->txs) {
        if (isByron(tx.era)) placed.blame(&tx, [&] { consensus::checkByronWitnessSignatures(tx, genesis); });
        witnesses.add(placed, tx);
      }
    }
    witnesses.verify();
  });
}

void verifyExactly(std::span<const PlacedPiece> pieces, u64 count, const store::Archive& archive,
                   const Genesis& genesis, Scheduler& scheduler) {
  size_t first = pieces.size();
  u64 covered = 0;
  while (first > 0 && covered < count) covered += pieces[--first].blocks;
  auto surplus = static_cast<size_t>(covered - std::min(covered, count));
  pieces = pieces.subspan(first);

  // A few frames at a time, so that memory does not grow with k.
  while (!pieces.empty()) {
    std::vector<std::shared_ptr<Frame>> frames(std::min<size_t>(pieces.size(), 2 * scheduler.threads()));
    scheduler.forEach(Work::Parse, frames.size(),
                      [&](size_t i) { frames[i] = parseFrame({"the store", pieces[i].piece}, archive, genesis); });
    std::vector<WindowBlock> blocks;
    consensus::State seen;
    for (size_t i = 0; i < frames.size(); ++i) {
      index::Ref ref = pieces[i].start;
      for (const Block& block : frames[i]->blocks) {
        if (surplus > 0) {
          --surplus;
        } else if (!isByron(block.header.era)) {  // Byron's signatures are never batched.
          blocks.push_back({{&block, ref}, 0, Slot{0}, {consensus::noteCertificate(seen, block.header.praos)}});
        }
        ref.offset += block.raw.size();
      }
    }
    verifyWithoutState(blocks, genesis, scheduler);
    pieces = pieces.subspan(frames.size());
  }
}

}  // namespace perdix::pipeline
