#include "pipeline/round.hpp"

#include "base/zstd.hpp"
#include "chainstate/chunk.hpp"
#include "forks/intersection.hpp"
#include "pipeline/rewind.hpp"
#include "pipeline/split_format.hpp"

namespace perdix::pipeline {
namespace {

/// A larger chunk would be in memory for long, so its frames are read back from the archive as they are parsed.
constexpr size_t kLargestChunkInMemory = 8 << 20;
/// A split chunk of up to this many windows is kept unpacked until it is parsed.
constexpr size_t kUnpackedWindows = 4;
/// Blocks without witnesses are soon dropped, so they are packed only as much as costs next to nothing.
constexpr int kFleetingLevel = -20;
/// Stands for the hash of a chunk without its witnesses, which no later sync may take for the whole.
constexpr Hash32 kNeverHeld{};

std::vector<zstd::Frame> framesOf(ByteView chunk, const std::string& name) {
  std::vector<zstd::Frame> frames;
  try {
    frames = zstd::splitFrames(chunk, chainstate::kMaxFrameSize);
  } catch (const FormatError& error) {
    throw damagedChunk(name, format("it holds {}", error.what()));
  }
  u64 rawSize = 0;
  for (const zstd::Frame& frame : frames) {
    rawSize += frame.rawSize;
    // This is twice what zstd adds to bytes that it cannot compress.
    if (frame.compressed.size() > frame.rawSize + frame.rawSize / 128 + 128)
      throw damagedChunk(name, "it holds a zstd frame that is larger than what it unpacks to");
  }
  if (rawSize > chainstate::kMaxChunkSize)
    throw damagedChunk(name, format("it unpacks to more than the limit of {} bytes", chainstate::kMaxChunkSize));
  return frames;
}

u64 offsetOf(const Round::Fork& fork, const chainstate::StoredChain& chain) {
  if (!fork.after) return chain.summary.startsAfter ? chainstate::kSnapshotBlockSize : 0;
  const std::optional<index::BlockRecord> block = index::recordOf(chain.tables, *fork.after);
  if (!block) throw Error(Fault::Input, format("Block {} is not on the store's chain.", *fork.after));
  return block->end().offset;
}

/// Whether `stateAt` will reach this offset, as far as is known without trying.
bool canRewindTo(u64 offset, chainstate::ChainStore& store) {
  const auto chain = store.replica().committed();
  const chainstate::RestorePoint* point = restorePointFor(*chain, offset);
  return !store.damage() && (point ? point->state.position.chainBytes : 0) >= chain->summary.prunedBefore;
}

/// Whether any block with the same hash would be refused too, whoever sends it and whenever. That is not so for these
/// rules: a block's hash does not fix the era that a source gives it, and the clock and the checkpoints can change.
bool holdsForEveryCopy(const chainstate::Refusal& refusal) {
  constexpr std::string_view kOthers[] = {"HardForkEnvelopeErrWrongEra", "BlockFromFuture", "CheckpointMismatch"};
  return std::ranges::count(kOthers, refusal.rule) == 0;
}

}  // namespace

Round::Round(chainstate::ChainStore& store, Scheduler& scheduler, Progress& progress, Options options)
    : job_{store, scheduler, progress}, source_(std::move(options.source)), options_(options.pipeline) {
  store.tidy();
  const auto committed = store.replica().committed();
  // The stake that would vouch for a front's blocks rests on the snapshot.
  if (committed->summary.startsAfter) options_.validation = chainstate::Validation::Full;
  unoffered_ = committed->summary.held;
  if (options.keepRefusals) refused_ = committed->summary.refused;

  const u64 end = committed->summary.position.chainBytes;
  startOffset_ = options.fork ? offsetOf(*options.fork, *committed) : end;
  if (startOffset_ != end) course_ = Course::Contending;
  if (startOffset_ != end && options.fork->rewindsLate && canRewindTo(startOffset_, store)) {
    after_ = forks::tipOf(index::recordBefore(committed->tables, startOffset_));
  } else {
    start();
  }
}

void Round::start() {
  chainstate::StoredChain state = stateAt(job_, startOffset_);
  after_ = state.summary.position.tip;
  startOffset_ = state.summary.position.chainBytes;
  pipeline_.emplace(job_, job_.store.replica(), std::move(state), options_,
                    [this](const chainstate::StoredChain& validated) { adopt(validated); });
}

bool Round::offerChunk(const std::string& name, const Hash32& hash, Bytes chunk, UnixTime now,
                       const Delivery& delivery) {
  return attempt([&] {
    if (!delivery.isChecked) checkHashes(chunk, name, hash, job_.scheduler);
    if (split::startsWithIndex(chunk)) return queueSplit(name, hash, std::move(chunk), delivery.withoutWitnesses, now);
    return queue(storeChunk(name, hash, std::move(chunk), std::nullopt), now);
  });
}

bool Round::offerHeld(const std::string& name, const Hash32& hash, UnixTime now) {
  return attempt([&] {
    const auto held = std::ranges::find(unoffered_, hash, &chainstate::HeldChunk::hash);
    if (held == unoffered_.end()) throw Error(Fault::Source, format("The manifest lists {} twice.", name));
    const store::Extent extent = held->extent;
    unoffered_.erase(held);
    return queue(storeChunk(name, hash, job_.store.archive().read(extent), extent), now);
  });
}

bool Round::offerBlocks(const std::string& name, Bytes stream, UnixTime now) {
  return attempt([&] {
    const auto owner = std::make_shared<const Bytes>(std::move(stream));
    chainstate::CutStream cut;
    job_.scheduler.run(Work::Parse, [&] { cut = chainstate::cutIntoFrames(*owner); });
    // Parsing these will stop the sync, in their turn, and say what is wrong with them.
    if (!cut.trailing.empty()) cut.frames.push_back(cut.trailing);
    std::vector<FrameSource> sources;
    sources.reserve(cut.frames.size());
    for (const ByteView frame : cut.frames)
      sources.push_back({.name = name, .bytes = frame, .owner = owner, .compressed = false, .isNew = true});
    return add(sources, now);
  });
}

bool Round::queueSplit(const std::string& name, const Hash32& hash, Bytes files, bool withoutWitnesses, UnixTime now) {
  const bool usesWitnessHashes =
      job_.store.keeping() == chainstate::Keeping::Wallet && options_.validation == chainstate::Validation::Consensus;
  if (withoutWitnesses && !usesWitnessHashes)
    throw Error(Fault::Input, "Only a store in wallet mode at the consensus level takes blocks without witnesses.");
  const RepackOptions options{.level = withoutWitnesses ? kFleetingLevel : chainstate::kQuickLevel,
                              .mostRawSize = kUnpackedWindows * std::min(options_.windowSize, job_.store.windowLimit),
                              .mayLackWitnesses = withoutWitnesses,
                              .checksWitnessHashes = usesWitnessHashes};
  auto [chunk, frames] = repack(std::move(files), name, options, job_.scheduler);

  std::vector<FrameSource> sources = storeChunk(name, withoutWitnesses ? kNeverHeld : hash, std::move(chunk), {});
  // A wrong hint costs more time than none.
  const bool takesHints = !wrongHint();
  const auto onWrong = [this, name](const chainstate::PlacedBlock& placed) {
    noteWrongHint({name, placed.block->header.slot});
  };
  for (size_t i = 0; i < sources.size(); ++i) {
    FrameSource& source = sources[i];
    source.withoutWitnesses = withoutWitnesses;
    if (takesHints) source.hints = {std::move(frames[i].hints), onWrong};
    if (!frames[i].raw) continue;
    source.owner = std::move(frames[i].raw);
    source.bytes = *source.owner;
    source.compressed = false;
  }
  return queue(std::move(sources), now);
}

std::vector<FrameSource> Round::storeChunk(const std::string& name, const Hash32& hash, Bytes bytes,
                                           std::optional<store::Extent> stored) {
  const auto chunk = std::make_shared<const Bytes>(std::move(bytes));
  const std::vector<zstd::Frame> frames = framesOf(*chunk, name);
  if (!metPadding_) {
    if (!stored) stored = job_.store.archive().append(*chunk);
    offered_.push_back({hash, *stored});
  }

  std::vector<FrameSource> sources;
  for (const auto& [compressed, rawSize] : frames) {
    FrameSource& source = sources.emplace_back(FrameSource{.name = name, .isNew = true});
    if (!metPadding_) {
      const u64 offset = stored->offset + static_cast<u64>(compressed.data() - chunk->data());
      source.piece = {store::Extent::of(offset, compressed), 0, static_cast<u32>(rawSize)};
      if (chunk->size() > kLargestChunkInMemory) continue;
    }
    source.bytes = compressed;
    source.owner = chunk;
  }
  return sources;
}

bool Round::queue(std::vector<FrameSource> sources, UnixTime now) { return add(sources, now) && storeAgainIfPadded(); }

void Round::noteWrongHint(WrongHint hint) {
  const std::lock_guard lock(wrongHintMutex_);
  if (!wrongHint_ || hint.slot < wrongHint_->slot) wrongHint_ = std::move(hint);
}

std::optional<Round::WrongHint> Round::wrongHint() const {
  const std::lock_guard lock(wrongHintMutex_);
  return wrongHint_;
}

bool Round::add(std::span<FrameSource> sources, UnixTime now) {
  now_ = now;
  if (!pipeline_) {
    const u64 promised = startOffset_;
    start();
    if (job_.progress.interrupted) return false;
    if (startOffset_ != promised) throw store::StorageError(store::Trouble::Damaged, job_.store.damage().value());
  }
  return std::ranges::all_of(sources, [&](FrameSource& source) { return pipeline_->add(std::move(source), now); });
}

bool Round::storeAgainIfPadded() {
  auto [sources, archiveNeeded] = pipeline_->takeBack();
  if (sources.empty()) return true;
  store::Archive& archive = job_.store.archive();
  for (FrameSource& source : sources) {
    if (!source.owner) {
      source.owner = std::make_shared<const Bytes>(archive.read(source.piece.value().frame));
      source.bytes = *source.owner;
    }
    source.piece.reset();
  }
  metPadding_ = true;
  offered_.clear();
  commitHeld();
  archive.truncate(std::max(archiveNeeded, job_.store.replica().committed()->summary.archiveLength()));
  return add(sources, now_);
}

bool Round::attempt(const std::function<bool()>& offer) {
  try {
    wantsMore_ = wantsMore_ && offer() && course_ != Course::Lost;
  } catch (const Error& error) {
    wantsMore_ = false;
    error_ = std::current_exception();
    if (error.fault() != Fault::Source) pipeline_.reset();
  } catch (...) {
    wantsMore_ = false;
    error_ = std::current_exception();
    pipeline_.reset();
  }
  return wantsMore_;
}

void Round::adopt(const chainstate::StoredChain& state) {
  chainstate::ChainStore& store = job_.store;
  std::optional<u64> intersection;
  if (course_ != Course::Extending) {
    const forks::ForkChoice result = forks::chooseFork(state, *store.replica().committed(), store.genesis());
    if (result.outcome != forks::ForkChoice::Outcome::Won) {
      if (result.outcome == forks::ForkChoice::Outcome::Lost) course_ = Course::Lost;
      store.replica().database().collectGarbage();
      return;
    }
    intersection = result.intersection;
  }
  chainstate::StoredChain next = intersection ? switchTo(store, state, *intersection) : store.successor(state);
  // Blocks that came again lie in other frames than those which the old chain's later states name.
  std::erase_if(next.restorePoints, [&](const chainstate::RestorePoint& point) {
    return intersection && point.state.position.chainBytes > startOffset_;
  });
  noteHeld(next.summary);
  store.commit(std::move(next));
  course_ = Course::Extending;
}

void Round::noteHeld(chainstate::Summary& summary) {
  const u64 tipFrame = summary.position.tipFrameOffset;
  const auto current = std::ranges::find_if(offered_, [&](const chainstate::HeldChunk& c) {
    return c.extent.offset <= tipFrame && tipFrame < c.extent.end();
  });
  if (current != offered_.end()) offered_.erase(offered_.begin(), current);
  summary.held = offered_;
  std::erase_if(summary.held, [](const chainstate::HeldChunk& chunk) { return chunk.hash == kNeverHeld; });
  summary.held.insert(summary.held.end(), unoffered_.begin(), unoffered_.end());
  summary.refused = refused_;
}

void Round::commitHeld() {
  chainstate::StoredChain last = *job_.store.replica().committed();
  const Bytes before = codec::encode(last.summary);
  noteHeld(last.summary);
  if (codec::encode(last.summary) != before) job_.store.commit(std::move(last));
}

std::optional<chainstate::Refusal> Round::finish() {
  chainstate::Stop stop;
  try {
    // Without a pipeline, the disk or the memory has failed, or no block of a fork has come. Nothing is committed.
    if (!pipeline_ && error_) std::rethrow_exception(error_);
    if (!pipeline_) return std::nullopt;
    stop = conclude();
  } catch (const store::StorageError& error) {
    pipeline_.reset();
    // What was written in vain may be much of a quota.
    if (error.trouble() == store::Trouble::Full) job_.store.tidy();
    throw;
  }
  if (stop.error) std::rethrow_exception(stop.error);
  return stop.refusal;
}

chainstate::Stop Round::conclude() {
  // What a source did not offer again will not be needed.
  if (wantsMore_ && !job_.progress.interrupted && (!offered_.empty() || metPadding_)) unoffered_.clear();
  pipeline_->parseAll();
  if (!job_.progress.interrupted) storeAgainIfPadded();
  chainstate::Stop stop = pipeline_->finish().value_or(chainstate::Stop{std::nullopt, error_});
  needsWitnesses_ = pipeline_->needsWitnesses();
  // The round that brings the witnesses meets the same fault, with all before it committed.
  if (needsWitnesses_) stop = {};
  if (stop.refusal && pipeline_->failedAtBlock() && holdsForEveryCopy(*stop.refusal))
    job_.store.invalidBlocks().add(*stop.refusal);
  pipeline_.reset();
  elsewhere_ = stop.elsewhere;

  if (stop.refusal) {
    stop.refusal->source = source_;
    refused_.push_back(*stop.refusal);
  }
  // What it sent after a bad block or chunk is worthless, and so is a fork that did not win.
  const bool faulty = stop.refusal || (stop.error && stop.error != error_);
  if (faulty || needsWitnesses_ || elsewhere_ || course_ != Course::Extending) offered_.clear();
  if (faulty) unoffered_.clear();

  commitHeld();
  job_.store.tidy();
  return stop;
}

}  // namespace perdix::pipeline
