// Finds which of an account's keys are in use, and remembers that for the next query.
#pragma once

#include <list>

#include "query/chain_point.hpp"
#include "query/owner.hpp"

namespace perdix::query {

/// The accounts most recently asked for, of one store. Any thread may use it.
class KeyCache {
 public:
  struct Entry {
    Owner owner;
    /// Its keys are in use on every chain that holds this, for as long as the store knows the same of the past.
    ChainPoint evidence;
    u64 revision = 0;
    std::optional<Slot> missingBefore;
    /// A search that could have gone further did not.
    bool quick = false;
  };

  std::optional<Entry> find(const std::string& id) const;
  void keep(Entry entry);

 private:
  mutable std::mutex mutex_;
  /// Newest first.
  std::list<Entry> entries_;
};

/// Follows each chain of keys until `gap` in a row are unused. `id` is in lower case, and `cache` may be null. Throws
/// `FormatError` for a bad ID.
///
/// A front cannot tell a key that was emptied before the snapshot from an unused one, so it looks much further. A
/// `quick` search goes past the gap only for outputs that name the account's stake key.
Owner discoverAccount(const std::string& id, u64 gap, const ChainReader& reader, KeyCache* cache, bool quick = false);

}  // namespace perdix::query
