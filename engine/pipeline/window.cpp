#include "pipeline/window.hpp"

#include "consensus/gap.hpp"
#include "index/mentions.hpp"
#include "index/spent_keys.hpp"
#include "ledger/byron/byron.hpp"
#include "ledger/epoch.hpp"

namespace perdix::pipeline {
namespace {

using index::Ref;

constexpr size_t kBlocksPerIndexTask = 64;

/// The calendar by which a header's slot is to be read: the first block after Byron brings Shelley's with it.
Calendar calendarFor(const Header& header, const ledger::State& ledger) {
  Calendar calendar = ledger.calendar;
  if (!isByron(header.era) && !calendar.shelleyStart) calendar.shelleyStart = ledger.epoch + 1;
  return calendar;
}

/// Checks that a block follows the tip, and brings the ledger to its slot.
void arrive(WindowBlock& placed, chainstate::WorkingState& state, const ApplyInputs& inputs) {
  const ledger::Context context = state.context();
  const Header& header = placed.block->header;
  const std::optional<consensus::Tip>& tip = state.consensus.tip;
  placed.blame(nullptr, [&] {
    consensus::checkLink(header, tip, context.genesis);
    consensus::checkCheckpoint(header, inputs.checkpoints);
    const Calendar calendar = calendarFor(header, state.ledger);
    consensus::checkNotFromFuture(header, calendar, inputs.now);
    context.genesis.expectEra(header.era);
    consensus::checkGap(header, tip, state.ledger, calendar, context.genesis);
    while (header.slot >= state.ledger.calendar.firstSlot(state.ledger.epoch + 2)) {
      if (inputs.interrupted) throw chainstate::BlockFailure{placed.ref};
      ledger::crossEpoch(state.ledger, context);
    }
    ledger::tick(state.ledger, context, header.slot);
    placed.timeHorizon =
        ledger::timeHorizon(state.ledger, context.genesis, tip ? std::optional(tip->slot) : std::nullopt);
  });
}

/// Gives the next waiting block its place in the chain.
void place(Window& window, std::deque<QueuedBlock>& waiting, chainstate::Position& position) {
  const auto [frame, block] = std::move(waiting.front());
  waiting.pop_front();
  const Ref ref{position.chainBytes};
  if (ref.offset + block->raw.size() >= Ref::kLimit)
    throw Error(Fault::Unsupported, "The chain has outgrown this app: update the app.");

  if (window.frames.empty() || window.frames.back() != frame) {
    window.frames.push_back(frame);
    window.pieces.push_back({{*frame->stored, static_cast<u32>(block->raw.data() - frame->raw.data())}, ref});
    position.tipFrameOffset = frame->stored->offset;
    position.archiveEnd = std::max(position.archiveEnd, frame->stored->end());
  }
  window.pieces.back().piece.size += block->raw.size();
  ++window.pieces.back().blocks;
  window.blocks.push_back({{block, ref}, window.effects.size()});
  window.blocks.back().frame = frame.get();
  window.effects.resize(window.effects.size() + block->txs.size());
  ++position.blocks;
  position.transactions += block->txs.size();
  position.chainBytes += block->raw.size();
}

/// The first block decides the epoch. Its boundary is crossed before the join, because a hard fork can edit the UTxO
/// set, and with the stake as the last window left it.
void open(Window& window, std::deque<QueuedBlock>& waiting, chainstate::WorkingState& state,
          const ApplyInputs& inputs) {
  place(window, waiting, state.position);
  arrive(window.blocks.front(), state, inputs);
  const ledger::State& ledger = state.ledger;
  if (ledger.epoch != state.position.epoch) state.tally = {};
  window.environment.emplace(
      rules::Environment{state.context().genesis, ledger.calendar, ledger.params, ledger::byron::txParams(ledger)});
  window.electorate = consensus::Electorate::of(ledger);

  const Slot nextEpoch = ledger.calendar.firstSlot(ledger.epoch + 1);
  while (!waiting.empty() && waiting.front().block->header.slot < nextEpoch) place(window, waiting, state.position);
}

void joinInputs(Window& window, chainstate::WorkingState& state) {
  std::vector<const Tx*> txs;
  txs.reserve(window.effects.size());
  for (const WindowBlock& placed : window.blocks) {
    for (const Tx& tx : placed.block->txs) txs.push_back(&tx);
  }
  window.join.emplace(std::move(txs), state.utxoCache, state.tables, state.context().scheduler);
}

[[noreturn]] void refuseInput(const index::Join::BadInput& bad) {
  constexpr const char* reasons[] = {"does not exist or was spent earlier", "is only made later", "is already spent"};
  refuse("BadInputsUTxO", "input {} {}", bad.input, reasons[static_cast<size_t>(bad.why)]);
}

/// The sequential path.
void applyBlock(Window& window, WindowBlock& placed, chainstate::WorkingState& state) {
  const Genesis& genesis = window.environment->genesis;
  const Block& block = *placed.block;
  placed.blame(nullptr, [&] {
    placed.claim = consensus::applyHeader(state.consensus, block.header, state.ledger, genesis);
    ledger::applyHeader(state.ledger, genesis, block);
  });
  for (size_t i = 0; i < block.txs.size(); ++i) {
    const size_t number = placed.firstTx + i;
    placed.blame(&block.txs[i], [&] {
      if (const auto& bad = window.join->badInput(); bad && bad->tx == number) refuseInput(*bad);
      window.effects[number] =
          ledger::applyTx(state.ledger, genesis, block.txs[i], window.join->resolved(number), block.header.slot, i);
    });
    state.tally.fees += window.effects[number].fee;
  }
  ++state.tally.blocks;
  state.tally.transactions += block.txs.size();
}

index::BlockRecord recordFor(const WindowBlock& placed) {
  const Header& header = placed.block->header;
  const bool signedInByron = isByron(header.era) && !header.boundary;
  return index::BlockRecord::of(*placed.block, placed.ref,
                                signedInByron ? ledger::byron::signerOf(header) : header.praos.issuer);
}

void indexTransactions(store::Batch& batch, const Window& window, const WindowBlock& placed,
                       chainstate::Keeping keeping) {
  size_t number = placed.firstTx;
  for (const Tx& tx : placed.block->txs) {
    const Ref ref = index::refOf(tx, *placed.block, placed.ref);
    if (keeping == chainstate::Keeping::Archive) {
      index::indexTx(batch, tx, window.join->resolved(number), ref);
    } else {
      index::indexSpentKeys(batch, window.join->resolved(number).spentBy(tx));
    }
    const ledger::TxEffects& effects = window.effects[number++];
    if (effects.deposits == 0 && effects.refunds == 0) continue;
    batch.insert(index::kDeposits, keyOf(ref), codec::encode(index::DepositRecord{effects.deposits, effects.refunds}));
  }
}

}  // namespace

void applyWindow(Window& window, std::deque<QueuedBlock>& waiting, chainstate::WorkingState& state,
                 const ApplyInputs& inputs) {
  Scheduler& scheduler = state.context().scheduler;
  scheduler.run(Work::Sequential, [&] { open(window, waiting, state, inputs); });
  joinInputs(window, state);
  scheduler.run(Work::Sequential, [&] {
    for (WindowBlock& placed : window.blocks) {
      if (&placed != &window.blocks.front()) arrive(placed, state, inputs);
      applyBlock(window, placed, state);
    }
  });
  state.position.tipView = consensus::TipView::of(window.blocks.back().block->header);
  state.notePosition();
}

void indexWindow(const Window& window, chainstate::LoadedChain& loaded, chainstate::Keeping keeping) {
  if (loaded.state.indexing() == index::Indexing::LedgerOnly) return;
  const ledger::Context context = loaded.state.context();
  Scheduler& scheduler = context.scheduler;
  std::vector<index::BlockRecord> records(window.blocks.size());
  const std::span<store::Batch> batches = loaded.state.batchesFor(std::min(
      (window.blocks.size() + kBlocksPerIndexTask - 1) / kBlocksPerIndexTask, size_t{4} * scheduler.threads()));
  scheduler.forEach(Work::Index, batches.size(), [&](size_t task) {
    for (size_t i = task; i < window.blocks.size(); i += batches.size()) {
      records[i] = recordFor(window.blocks[i]);
      index::indexBlock(batches[task], records[i]);
      indexTransactions(batches[task], window, window.blocks[i], keeping);
    }
  });
  loaded.state.position.finality =
      loaded.recent.extend(records, loaded.state.ledger, *window.electorate, context.genesis);
  for (const auto& [piece, start, blocks] : window.pieces) {
    batches.front().insert(index::kFrames, keyOf(Ref{start.offset + piece.size}), codec::encode(piece));
  }
}

void storeWindows(chainstate::WorkingState& state, Ref from, chainstate::Keeping keeping, size_t cachedBytes) {
  if (state.indexing() == index::Indexing::Everything && keeping == chainstate::Keeping::Wallet)
    index::extendSpentKeys(state.batchesFor(1).front(), state.tables, from, {state.position.chainBytes});
  state.writeSegment(cachedBytes);
}

}  // namespace perdix::pipeline
