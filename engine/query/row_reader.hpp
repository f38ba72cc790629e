// Reads the transactions that mention an owner, together with the owner's outputs that they spend.
#pragma once

#include "base/json.hpp"
#include "query/owner.hpp"

namespace perdix::query {

/// Gets a transaction's entry, and outputs among which are all those of the owner's that it makes or spends.
using RowVisitor = std::function<void(Json entry, const StoredTx&, const std::map<OutRef, StoredOutput>&)>;

/// It remembers the owner's outputs that it has met and not seen spent, so a walk forward looks up next to no input. An
/// output is the same on every chain, so what it remembers stays true across forks.
class RowReader {
 public:
  /// Outputs that do not fit in `mostBytes` are looked up again when they are spent.
  explicit RowReader(size_t mostBytes = SIZE_MAX) : mostBytes_(mostBytes) {}

  /// Reads as many of the first `mentions` as fit in memory together, and visits those that count. Returns how many it
  /// read, which is at least one.
  size_t readSome(std::span<const Mention> mentions, const Owner& owner, const ChainReader& reader,
                  const RowVisitor& visit);

  /// About how much memory the outputs take.
  size_t bytes() const { return bytes_; }

 private:
  using Outputs = std::map<OutRef, StoredOutput>;

  void findInputs(std::span<const Mention> mentions, std::span<const StoredTx> txs, const ChainReader& reader,
                  Outputs& outputs);
  void remember(const Outputs& outputs);

  size_t mostBytes_;
  size_t bytes_ = 0;
  /// As CBOR, which takes a third of the memory of a decoded output.
  std::map<OutRef, Bytes> unspent_;
};

}  // namespace perdix::query
