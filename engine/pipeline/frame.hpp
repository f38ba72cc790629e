// The parse stage. A frame is unpacked, decoded and hashed on its own, with no knowledge of the chain around it.
#pragma once

#include <functional>

#include "chainstate/failure.hpp"
#include "store/archive.hpp"

namespace perdix::pipeline {

using namespace chain;

/// What came with a frame's blocks to speed up their verification (consensus/hint_maker.hpp). Hints are never stored,
/// and no verdict on a block depends on them.
struct FrameHints {
  /// By the block's number in the frame. It may have fewer hints than the frame has blocks, or empty ones.
  std::vector<Bytes> ofBlock;
  /// Is told of a block whose proofs are valid and whose hint is neither empty nor right. Pool threads call it, several
  /// at once, at any time until the pipeline is gone.
  std::function<void(const chainstate::PlacedBlock&)> onWrong;
};

struct FrameSource {
  /// The chunk that it came in, for messages.
  std::string name;
  /// Where it is in the archive. Without this, it is stored only if it turns out to hold new blocks.
  std::optional<index::FramePiece> piece;
  /// If it has no owner, its bytes are read from the archive.
  ByteView bytes;
  std::shared_ptr<const Bytes> owner;
  bool compressed = true;
  /// Whether it has just come from a source, and so must be searched for padding (chain/padding.hpp). The store's own
  /// frames are read as they are: release 0.1.0 kept padding, and its indices count on it.
  bool isNew = false;
  /// Whether it is new and was fetched without witnesses (chain/stand_in.hpp). The store's own frames may lack them
  /// too.
  bool withoutWitnesses = false;
  FrameHints hints;
};

struct Frame {
  /// Where it is in the archive, or else what to put there.
  std::optional<store::Extent> stored;
  Bytes packed;
  /// The whole frame, which the blocks are views into.
  Bytes raw;
  std::vector<Block> blocks;
  FrameHints hints;
  /// Why the blocks end before the frame does.
  std::optional<chainstate::Stop> stop;
  /// Whether it is new and has padding, but is in the archive already, where it cannot be rewritten.
  bool storedWithPadding = false;

  /// `block` is one of `blocks`.
  ByteView hintOf(const Block& block) const {
    const auto number = static_cast<size_t>(&block - blocks.data());
    return number < hints.ofBlock.size() ? ByteView(hints.ofBlock[number]) : ByteView();
  }
};

std::shared_ptr<Frame> parseFrame(const FrameSource& source, const store::Archive& archive, const Genesis& genesis);

/// Decodes a block stream into `blocks`, and checks each body against its header.
std::optional<chainstate::Stop> parseBlocks(ByteView stream, std::string_view name, const Genesis& genesis,
                                            std::vector<Block>& blocks, bool takesStandIns = false);

/// A source's block stream, unpacked, or nothing if it is plain. Throws `damagedChunk`.
std::optional<Bytes> unpackIfZstd(ByteView stream, std::string_view name, size_t limit);

Error damagedChunk(std::string_view name, std::string_view how);

}  // namespace perdix::pipeline
