// Finds damage by checksum, and mends it.
//
// Tables are rebuilt: the store returns to its newest whole restore point, at worst its first state, and applies its
// own blocks again for as far as it can find and read them, also where only the archive is left (salvage.hpp). A sync
// brings the rest. Damaged blocks are fetched again from any source, and taken only if they have the hashes that were
// validated.
//
// Release 0.1.0 stored blocks with their padding, and indexed them by where their bytes lie. No other copy fits the
// place of such a block, so if one is damaged the chain is cut back to before it, and a sync brings the rest.
#pragma once

#include "pipeline/rewind.hpp"

namespace perdix::repair {

using namespace chain;

class Mender {
 public:
  /// Reads the whole store, and does all that needs no source. `now` is the local clock.
  Mender(const pipeline::Job& job, UnixTime now);

  /// The first damage met.
  const std::optional<std::string>& found() const { return found_; }

  /// Whether this is a front whose state at the snapshot is damaged. No source has that, so nothing was mended.
  bool hasLostSnapshot() const { return hasLostSnapshot_; }

  struct Stretch {
    std::optional<consensus::Tip> after;
    Slot toSlot;
  };
  /// The blocks that are to be fetched, in order.
  std::vector<Stretch> wanted() const;
  /// Takes what is wanted from a block stream, plain or zstd. Streams must come in chain order. Syncs may run
  /// between calls.
  void patch(const std::string& name, ByteView stream);

 private:
  /// Runs a check, and notes any damage that it meets.
  bool passes(const std::function<void()>& check);
  bool isWhole(const store::SavedTables& tables);
  bool isWhole(const store::Extent& frame);
  /// Brings the tables back to the tip that the store had reached, as far as its own blocks allow.
  void recoverChain(UnixTime now);
  void rebuild(const chainstate::StoredChain& chain);
  /// Lists the damaged pieces anew, since a sync may have pruned some or left them on a fork.
  void followChain();
  /// The blocks of the first damaged piece, if this item completes them.
  std::optional<Bytes> collect(const std::string& name, ByteView item);
  void dropFromFirstDamage();
  void replacePieces(std::span<const chainstate::StoredPiece> pieces);

  pipeline::Job job_;
  std::optional<std::string> found_;
  bool hasLostSnapshot_ = false;
  std::map<u64, bool> wholeSegments_;
  std::map<std::pair<u64, u64>, bool> wholeFrames_;
  std::deque<chainstate::StoredPiece> damaged_;
  /// The start of the first of them, as far as it has been fetched again.
  Bytes collected_;
  /// Set when it turns out that the first of them had padding.
  bool mustSyncAgain_ = false;
};

}  // namespace perdix::repair
