#include "proof/front_blocks.hpp"

#include <limits>

#include "pipeline/rewind.hpp"

namespace perdix::proof {
namespace {

using chainstate::ChainStore;
using chainstate::StoredChain;

/// Copies frames from the front's archive to the proof's.
class FrameCopier {
 public:
  FrameCopier(ChainStore& from, ChainStore& to) : from_(from.archive()), to_(to.archive()) {}

  /// The same blocks in the proof's archive, or nothing if the front's frame is damaged.
  std::optional<index::FramePiece> copy(index::FramePiece piece) {
    if (original_ != piece.frame) {
      Bytes frame;
      if (store::damageIn([&] { frame = from_.read(piece.frame); })) return std::nullopt;
      copy_ = to_.append(frame);
      original_ = piece.frame;
    }
    piece.frame = copy_;
    return piece;
  }

 private:
  const store::Archive& from_;
  store::Archive& to_;
  /// The last frame, which the next piece often shares.
  std::optional<store::Extent> original_;
  store::Extent copy_;
};

/// The front's blocks that the proof lacks, and the offset in the proof's chain at which they follow.
struct Lacking {
  u64 after = 0;
  std::vector<chainstate::StoredPiece> pieces;
};

Lacking lackingIn(const StoredChain& proof, const StoredChain& front) {
  const chainstate::Position& end = front.summary.position;
  if (index::recordOf(proof.tables, end.tip.value().hash)) return {};
  Lacking lacking{proof.summary.position.chainBytes};
  // The snapshot's block ends this search at the latest.
  while (const auto own = index::recordBefore(proof.tables, lacking.after)) {
    std::optional<index::BlockRecord> shared;
    const auto damage = store::damageIn([&] {
      shared = index::recordOf(front.tables, own->hash);
      if (shared) lacking.pieces = chainstate::piecesOf(front.tables, shared->end().offset, end.chainBytes);
    });
    if (shared || damage || !consensus::praosPrefers(end.tipView, proof.summary.position.tipView)) break;
    lacking.after = own->ref.offset;
  }
  return lacking;
}

}  // namespace

void takeFrontBlocks(const pipeline::Job& job, ChainStore& front) {
  ChainStore& proof = job.store;
  const auto [after, pieces] = lackingIn(*proof.replica().committed(), *front.replica().committed());
  if (pieces.empty()) return;
  proof.tidy();
  if (after != proof.replica().committed()->summary.position.chainBytes) {
    const StoredChain shared = pipeline::stateAt(job, after);
    if (shared.summary.position.chainBytes != after) return;
    pipeline::cutBackTo(proof, shared);
  }

  pipeline::Pipeline pipeline(job, proof.replica(), *proof.replica().committed(), {.verify = false},
                              [&proof](const StoredChain& state) {
                                StoredChain next = proof.successor(state);
                                next.summary.held.clear();
                                proof.commit(std::move(next));
                              });
  FrameCopier frames(front, proof);
  for (const chainstate::StoredPiece& stored : pieces) {
    const std::optional<index::FramePiece> piece = frames.copy(stored.piece);
    if (!piece || !pipeline.add({"the store", piece}, std::numeric_limits<UnixTime>::max())) break;
  }
  pipeline.finish();
}

void takeFrontNotes(ChainStore& proof, ChainStore& front) {
  const chainstate::Summary notes = front.replica().committed()->summary;
  if (!notes.rollback && notes.refused.empty()) return;
  StoredChain next = *proof.replica().committed();
  next.summary.refused = notes.refused;
  next.summary.rollback = notes.rollback;
  next.summary.abandoned.clear();
  FrameCopier frames(front, proof);
  for (const chainstate::AbandonedPiece& dropped : notes.abandoned) {
    const u64 keptUntil = next.summary.position.blocks + dropped.keptUntil - notes.position.blocks;
    if (const auto piece = frames.copy(dropped)) next.summary.abandoned.push_back({*piece, keptUntil});
  }
  proof.commit(std::move(next));
}

}  // namespace perdix::proof
