// Makes a block in every slot, and writes the chain as a node's folder.
//
// An election among mainnet's pools costs thousands of VRF evaluations a block. With f = 1 every pool wins every slot,
// so the leader can simply be chosen, and an epoch of 10k slots has as many blocks as mainnet's.
#pragma once

#include <filesystem>

#include "consensus/ouroboros.hpp"
#include "forge/bulk/teller.hpp"

namespace perdix::forge::bulk {

class Producer {
 public:
  /// Writes the genesis files at once.
  Producer(const Network& network, std::filesystem::path folder);

  /// The slot and the height of the open block.
  Slot slot() const { return slotAfter(state_.tip); }
  /// Of the blocks that are ended.
  const consensus::Tip& tip() const { return *state_.tip; }
  u64 rawSize() const { return rawSize_; }
  u64 transactions() const { return transactions_; }

  bool hasRoomFor(size_t txSize) const;
  /// Ends the open block first, if it has no room.
  void add(const SignedTx& tx);
  void endBlock();
  /// Ends the open chunk file. From now on, each block gets a file of its own in `tail/`.
  void beginTail();
  /// Writes the open block of the tail, as far as it is filled, to `rivals/`. It stays open here.
  void addRival() const;

 private:
  void flush();

  const Network& network_;
  std::filesystem::path folder_;
  consensus::State state_;

  // The open block.
  size_t txCount_ = 0;
  size_t metadataCount_ = 0;
  /// Of its scripts' budgets, the part that reaches its limit first.
  u64 scriptMemory_ = 0;
  cbor::Writer bodies_;
  cbor::Writer witnesses_;
  cbor::Writer metadata_;

  Bytes unwritten_;
  size_t files_ = 0;
  bool inTail_ = false;
  bool isRival_ = false;
  u64 rawSize_ = 0;
  u64 transactions_ = 0;
};

}  // namespace perdix::forge::bulk
