// The tables at one moment: a stack of segments, in which a newer entry hides an older one with the same key.
// A `Tables` never changes, and keeps its segments' files alive, so any thread can read it for as long as it likes.
#pragma once

#include <functional>

#include "store/segment.hpp"

namespace perdix::store {

/// Walks the entries of several segments as one sorted sequence, deletions too.
class Cursor {
 public:
  /// `segments` are oldest first, and must outlive the cursor. It walks from `from`, which may be a prefix, to the end
  /// of `lastPartition`.
  Cursor(std::span<const std::shared_ptr<const Segment>> segments, const Table& table, ByteView from,
         size_t lastPartition = kPartitions - 1);

  /// Moves to the first key at or after `from`, and then on. False after the last.
  bool next();
  /// Skips ahead, so that `next` gives the first key at or after `from`, which may be the current one.
  void seek(ByteView from);
  /// The newest entry with the current key.
  Entry entry() const { return sources_[current_.back()].page.entry(); }
  /// Whether the oldest one says that nothing lies beneath it.
  bool startsHere() const { return sources_[current_.front()].page.entry().kind == Entry::Kind::Insert; }

 private:
  struct Source {
    PageLoader loader;
    const Run* run;
    size_t nextPage;
    size_t pageCount;
    size_t pagesRead = 0;
    PageReader page;
    bool exhausted = false;
    /// That of its key, or the greatest there is once it is exhausted.
    u64 prefix = 0;

    void advance() {
      if (page.next() || turnPage()) prefix = page.prefix();
    }
    /// Moves to the first entry of the next page. False if there is none.
    bool turnPage();
  };

  /// Finds the sources that stand at the least key, among those with this prefix.
  void settleTie(u64 prefix);

  Table table_;
  std::vector<Source> sources_;
  std::vector<size_t> current_;  ///< The sources that stand at the current key, oldest first.
};

struct Tables {
  /// Oldest first.
  std::vector<std::shared_ptr<const Segment>> segments;

  std::optional<Bytes> find(const Table& table, ByteView key) const;
  /// For an entry whose absence means damage.
  Bytes require(const Table& table, ByteView key) const;

  /// Looks up many keys, which must be in rising order, with each page read at most once.
  std::vector<std::optional<Bytes>> findAll(const Table& table, std::span<const ByteView> keys) const;
  /// The same without copies. `visit` is given the number and the value of each key that is found, in any order.
  void findEach(const Table& table, std::span<const ByteView> keys,
                const std::function<void(size_t, ByteView)>& visit) const;

  /// Visits the live entries from `from` on, until `visit` returns false.
  void scan(const Table& table, ByteView from, const std::function<bool(const Entry&)>& visit) const;
  /// A `scan` from each start in turn, with each page read at most once. `visit` is told the start's number, and must
  /// stop no later than at the first entry that the next start wants.
  void scanEach(const Table& table, std::span<const ByteView> starts,
                const std::function<bool(size_t, const Entry&)>& visit) const;
  void scanPrefix(const Table& table, ByteView prefix, const std::function<void(const Entry&)>& visit) const;
  void scanPartition(const Table& table, size_t partition, const std::function<void(const Entry&)>& visit) const;
};

/// The least key of a partition, as a prefix.
inline std::array<u8, 1> startOfPartition(size_t partition) {
  return {static_cast<u8>(partition * (256 / kPartitions))};
}

}  // namespace perdix::store
