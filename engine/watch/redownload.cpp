#include "watch/redownload.hpp"

#include "chain/padding.hpp"
#include "chainstate/chunk.hpp"
#include "index/mentions.hpp"
#include "pipeline/mirror_chunk.hpp"
#include "watch/schema.hpp"

namespace perdix::watch {
namespace {

constexpr size_t kFramesAtOnce = 16;

std::exception_ptr strangerAt(const std::string& name, Slot slot) {
  return std::make_exception_ptr(
      Error(Fault::Source, format("{} has a block in slot {} that is not the next one validated.", name, slot)));
}

/// The block that was validated could be read, so one that cannot is the source's fault, even if it names a later era.
std::exception_ptr faultOf(const chainstate::Stop& stop, const std::string& name) {
  const auto damaged = [&](std::string_view how) { return std::make_exception_ptr(pipeline::damagedChunk(name, how)); };
  if (stop.refusal) return damaged(format("in its block of slot {}, {}", stop.refusal->slot, stop.refusal->message));
  try {
    std::rethrow_exception(stop.error);
  } catch (const Error& error) {
    return error.fault() == Fault::Source ? stop.error : damaged("it holds a block of an unknown era");
  }
}

}  // namespace

Redownload::Redownload(std::string name, Bytes stream, const Stretch& wanted, const query::BlockReader& chain,
                       store::Tables kept, Scheduler& scheduler)
    : name_(std::move(name)),
      wanted_(wanted),
      chain_(chain),
      kept_(std::move(kept)),
      scheduler_(scheduler),
      refetched_(chain.tables(), chain.calendar()) {
  if (auto unpacked = pipeline::unpackChunk(stream, name_, chainstate::kMaxChunkSize, scheduler))
    stream = std::move(*unpacked);
  stream_ = std::make_shared<const Bytes>(std::move(stream));
  chainstate::CutStream cut = chainstate::cutIntoFrames(*stream_);
  frames_ = std::move(cut.frames);
  // Parsing it will say what is wrong.
  if (!cut.trailing.empty()) frames_.push_back(cut.trailing);
}

std::vector<query::StoredBlock> Redownload::next() {
  std::vector<query::StoredBlock> taken;
  while (taken.empty() && wantsMore() && nextFrame_ < frames_.size()) {
    const size_t count = std::min(kFramesAtOnce, frames_.size() - nextFrame_);
    takeFrames(std::span(frames_).subspan(nextFrame_, count), taken);
    nextFrame_ += count;
  }
  return taken;
}

void Redownload::takeFrames(std::span<const ByteView> frames, std::vector<query::StoredBlock>& taken) {
  std::vector<std::vector<Block>> blocks(frames.size());
  std::vector<std::optional<chainstate::Stop>> stops(frames.size());
  scheduler_.forEach(Work::Parse, frames.size(), [&](size_t i) {
    stops[i] = pipeline::parseBlocks(frames[i], name_, chain_.genesis(), blocks[i]);
  });

  for (size_t i = 0; i < frames.size() && wantsMore(); ++i) {
    auto block = blocks[i].begin();
    index::scanBlocks(chain_.tables(), {reached().offset}, [&](const index::BlockRecord& record) {
      const auto isEarlier = [&](const Block& it) {
        return reached().offset != 0 && it.header.slot <= reached().slot && it.header.hash != record.hash;
      };
      block = std::find_if_not(block, blocks[i].end(), isEarlier);
      if (block == blocks[i].end()) return false;
      if (refetched_.isValidated(*block, record)) {
        const index::Ref place = placeFor(*block, record);
        taken.push_back({stream_, place, std::move(*block++)});
        wanted_.after = query::ChainPoint::after(record);
      } else {
        fault_ = strangerAt(name_, block->header.slot);
      }
      return wantsMore();
    });
    if (wantsMore() && stops[i]) fault_ = faultOf(*stops[i], name_);
  }
}

// A transaction is known by where it lay in the copy that was validated. Either copy may have padding (the store's if
// release 0.1.0 took it), so this is where the block must be said to begin for its transactions to lie there again.
index::Ref Redownload::placeFor(const Block& block, const index::BlockRecord& record) const {
  // Byron's transactions go by their order.
  if (isByron(block.header.era)) return record.ref;
  constexpr u64 kShortestHeads = 3;
  const u64 padding = record.size - sizeWithoutPadding(block);
  const auto heads = static_cast<u64>(block.header.raw.data() - block.raw.data());
  const index::Ref ifAllBefore{record.ref.offset + kShortestHeads + padding - heads};
  if (padding == 0) return ifAllBefore;

  // One byte of it may have closed the block's array. That matters only if something is recorded of a transaction.
  const index::Ref ifOneAfter{ifAllBefore.offset - 1};
  const bool oneAfter = std::ranges::any_of(block.txs, [&](const Tx& tx) {
    const auto key = index::keyOf(index::refOf(tx, block, ifOneAfter));
    return chain_.tables().find(index::kDeposits, key) || kept_.find(kKeptTxs, index::joinKey(key, record.hash));
  });
  return oneAfter ? ifOneAfter : ifAllBefore;
}

void Redownload::expectNoFault() const {
  if (fault_) std::rethrow_exception(fault_);
}

}  // namespace perdix::watch
