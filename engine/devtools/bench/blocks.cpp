// What can be done with blocks that come without a ledger state, timed step by step and a window at a time, with the
// pipeline's own code. It is meant for an engine of one thread.
#include "chainstate/chunk.hpp"
#include "crypto/ed25519.hpp"
#include "devtools/bench/bench.hpp"
#include "index/mentions.hpp"
#include "pipeline/mirror_chunk.hpp"

namespace perdix::api::bench {
namespace {

/// A sync verifies the witnesses of at most this much of the chain in one batch.
constexpr size_t kBytesPerWitnessBatch = 512 << 10;

class BlockTimer {
 public:
  BlockTimer(const chain::Genesis& genesis, const Hash32& nonce, Scheduler& scheduler)
      : genesis_(genesis), nonce_(nonce), scheduler_(scheduler) {}

  void run(ByteView chunk, const Hash32& hash) {
    Bytes blocks;
    parse_ += nanosecondsOf([&] { pipeline::checkHashes(chunk, "the run", hash, scheduler_); });
    unpack_ += nanosecondsOf([&] {
      blocks = pipeline::unpackChunk(chunk, "the run", chainstate::kMaxChunkSize, scheduler_).value_or(Bytes());
    });
    const chainstate::CutStream cut = chainstate::cutIntoFrames(blocks);
    std::span<const ByteView> frames = cut.frames;
    const size_t windowSize = pipeline::Pipeline::Options().windowSize;
    while (!frames.empty()) {
      auto window = std::make_unique<pipeline::Window>();
      window->environment.emplace(rules::Environment{genesis_, genesis_.calendar});
      for (size_t size = 0; size < windowSize && !frames.empty(); frames = frames.subspan(1)) {
        size += frames.front().size();
        parse(frames.front(), *window);
      }
      index_ += nanosecondsOf([&] { emitRecords(*window); });
      witnesses_ += nanosecondsOf([&] { verifyWitnesses(*window); });
      std::optional<pipeline::Verification> verification;
      headers_ +=
          nanosecondsOf([&] { proofs_ += verification.emplace(std::move(window), scheduler_).wait().vrfProofs; });
      // Freeing the blocks is part of what parsing them costs.
      parse_ += nanosecondsOf([&] { verification.reset(); });
    }
  }

  Json result() const {
    const Json nanoseconds = Json::object(
        {{"unpack", unpack_}, {"parse", parse_}, {"headers", headers_}, {"index", index_}, {"witnesses", witnesses_}});
    return Json::object({{"nanoseconds", nanoseconds},
                         {"blocks", blocks_},
                         {"rawBytes", rawBytes_},
                         {"vrfProofs", proofs_},
                         {"signatures", signatures_}});
  }

 private:
  void parse(ByteView blocks, pipeline::Window& window) {
    const auto frame = std::make_shared<pipeline::Frame>();
    window.frames.push_back(frame);
    frame->raw = copyOf(blocks);
    parse_ += nanosecondsOf([&] {
      if (pipeline::parseBlocks(frame->raw, "the run", genesis_, frame->blocks))
        throw Error(Fault::Source, "The run holds a block that cannot be read.");
      for (const chain::Block& block : frame->blocks) place(block, window);
    });
  }

  void place(const chain::Block& block, pipeline::Window& window) {
    if (isByron(block.header.era)) throw Error(Fault::Input, "A run cannot hold Byron blocks.");
    pipeline::WindowBlock placed{{&block, {rawBytes_}}};
    placed.claim.newCertificate = consensus::noteCertificate(seen_, block.header.praos);
    placed.claim.epochNonce.emplace(nonce_);
    window.blocks.push_back(placed);
    rawBytes_ += block.raw.size();
    ++blocks_;
  }

  /// Without the outputs that inputs spend, their addresses get no entries.
  static void emitRecords(const pipeline::Window& window) {
    index::UtxoChanges changes(index::Indexing::Everything);
    for (const pipeline::WindowBlock& placed : window.blocks) {
      index::indexBlock(changes.batch, index::BlockRecord::of(*placed.block, placed.ref, {}));
      for (const chain::Tx& tx : placed.block->txs) {
        index::indexTx(changes.batch, tx, {}, index::refOf(tx, *placed.block, placed.ref));
        size_t number = tx.firstProducedIndex();
        for (const chain::Output& output : tx.produced()) changes.add({tx.id, static_cast<u16>(number++)}, output);
      }
    }
  }

  void verifyWitnesses(const pipeline::Window& window) {
    crypto::SignatureBatch batch(crypto::SignatureBatch::Mode::Cofactored);
    size_t batchedBytes = 0;
    for (const pipeline::WindowBlock& placed : window.blocks) {
      for (const chain::Tx& tx : placed.block->txs) {
        for (const auto& witness : tx.witnesses.keys) batch.add(witness.key, tx.id, witness.signature, 0);
        for (const auto& witness : tx.witnesses.bootstraps) batch.add(witness.key, tx.id, witness.signature, 0);
      }
      batchedBytes += placed.block->raw.size();
      if (batchedBytes < kBytesPerWitnessBatch && &placed != &window.blocks.back()) continue;
      batchedBytes = 0;
      signatures_ += batch.size();
      if (batch.firstInvalid()) throw Error(Fault::Source, "The run holds a witness with an invalid signature.");
    }
  }

  const chain::Genesis& genesis_;
  Hash32 nonce_;
  Scheduler& scheduler_;
  consensus::State seen_;
  u64 blocks_ = 0, rawBytes_ = 0, proofs_ = 0, signatures_ = 0;
  u64 unpack_ = 0, parse_ = 0, headers_ = 0, index_ = 0, witnesses_ = 0;
};

}  // namespace

Json timeBlocks(Call& call) {
  const chain::Genesis genesis = chain::parseGenesis(networkFiles(call.params));
  BlockTimer timer(genesis, Hash32::fromHex(call.params["nonce"].string()), call.context.scheduler);
  try {
    forEachChunk(call, [&](const Hash32& hash, ByteView chunk) { timer.run(chunk, hash); });
  } catch (const chainstate::BlockFailure& failure) {
    throw Error(Fault::Source, format("The run holds an invalid header: {}", failure.stop.refusal->message));
  }
  return timer.result();
}

}  // namespace perdix::api::bench
