// Blocks that are fetched again for a rescan.
#pragma once

#include "sync/refetched.hpp"
#include "wallet/block_reader.hpp"
#include "wallet/mark.hpp"

namespace perdix::wallet {

/// The blocks after one mark, up to another.
struct Stretch {
  Mark after;
  Mark until;
};

class Redownload {
 public:
  /// `stream` is a block stream, plain or zstd, and `name` is for messages.
  Redownload(std::string name, Bytes stream, const Stretch& wanted, const BlockReader& chain, Scheduler& scheduler);

  /// Some more of the wanted blocks, in order, until there are none or one is wrong.
  std::vector<StoredBlock> next();
  /// The end of those that were returned.
  const Mark& reached() const { return wanted_.after; }
  /// Throws an `Error` of `Fault::Source` if they ended at something wrong.
  void expectNoFault() const;

 private:
  bool wantsMore() const { return !fault_ && wanted_.after < wanted_.until; }
  void takeFrames(std::span<const ByteView> frames, std::vector<StoredBlock>& taken);

  std::string name_;
  std::shared_ptr<const Bytes> stream_;
  Stretch wanted_;
  const BlockReader& chain_;
  Scheduler& scheduler_;
  sync::RefetchedBlocks refetched_;
  std::vector<ByteView> frames_;
  size_t nextFrame_ = 0;
  std::exception_ptr fault_;
};

}  // namespace perdix::wallet
