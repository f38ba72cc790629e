// The newest part of the UTxO set, in memory, in front of the stored one.
//
// It gathers the changes of many windows before they are written, so an output that is spent by then never reaches the
// disk. It also keeps some of what it has written, since most inputs spend young outputs.
#pragma once

#include "index/schema.hpp"
#include "store/tables.hpp"

namespace perdix::index {

/// One partition's share. One thread at a time may use it.
class UtxoCachePart {
 public:
  /// An output that enters or leaves the UTxO set.
  struct Change {
    ByteView key;
    ByteView output;
    bool added = false;
  };

  /// Visits the number and the output of each key that is unspent. `keys` are in rising order, and `tables` hold all
  /// changes up to the last `markWritten`.
  void findEach(std::span<const ByteView> keys, const store::Tables& tables,
                const std::function<void(size_t, ByteView)>& visit) const;
  /// `changes` are in rising order of key.
  void apply(std::span<const Change> changes);

  /// Visits the net changes since the last `markWritten`, in no particular order.
  void forEachUnwritten(const std::function<void(const Change&)>& visit) const;
  /// The memory that those take.
  size_t unwrittenBytes() const { return bytes_[Made] + bytes_[Spent]; }
  /// Notes that the tables have them now, and forgets the oldest outputs that do not fit in `keptBytes`.
  void markWritten(size_t keptBytes);

 private:
  enum State : u8 {
    Free,     ///< The record is not in use.
    Made,     ///< The tables lack it.
    Written,  ///< The tables have it.
    Spent,    ///< The tables still have it.
  };
  struct Record {
    FixedBytes<kUtxo.keySize> key{};
    State state = Free;
    /// How many times the changes had been written when it was made.
    u32 generation = 0;
    Bytes output;
  };
  struct Place {
    u32 prefix;  ///< The key's first four bytes.
    u32 record;
  };
  using Places = std::vector<Place>::const_iterator;

  /// Moves `place` on to the first key that is not before this one, and says whether it is this one.
  bool seek(Places& place, ByteView key) const;
  Place add(const Change& change);
  /// Every change of state goes through this, which keeps the count of bytes.
  void set(u32 record, State state);

  std::vector<Record> records_;
  std::vector<u32> free_;
  /// The records in use, sorted by key. A window's keys come sorted too, so one pass finds or merges them all.
  std::vector<Place> places_;
  /// By state.
  std::array<size_t, 4> bytes_{};
  u32 generation_ = 0;
  u32 oldestGeneration_ = 0;
};

using UtxoCache = std::array<UtxoCachePart, store::kPartitions>;

}  // namespace perdix::index
