// An owner's unspent outputs with their datums and scripts, a page at a time. It reads only the UTxO set and its index,
// so a `wallet` store answers for any owner too.
#pragma once

#include "query/owner.hpp"

namespace perdix::query {

/// In the order of the index, from `cursor` on. The answer's `cursor` begins the next page, and is null after the last.
Json outputsPage(const Owner& owner, ByteView cursor, u64 limit, const ChainReader& reader);

}  // namespace perdix::query
