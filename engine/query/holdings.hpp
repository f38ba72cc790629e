// An owner's unspent outputs: the index names possible ones, and the UTxO set says what they are.
#pragma once

#include "query/owner.hpp"

namespace perdix::query {

/// Visits the entries of `index::kHoldings` under each label, until `visit` returns false for that label.
void scanHoldings(std::vector<index::Label> labels, const store::Tables& tables,
                  const std::function<bool(index::Label, const store::Entry&)>& visit);

/// Whether an output that the index lists under `label` is the owner's, and is to be counted there.
bool isHeldUnder(index::Label label, const Output& output, const Owner& owner);

using HoldingVisitor = std::function<void(const OutRef&, const Output&)>;
void forEachHolding(const Owner& owner, const store::Tables& tables, const HoldingVisitor& visit);

/// Visits at most `limit` of them, from the key `from` of `index::kHoldings` on. Returns the key with which to go on,
/// which is empty after the last.
Bytes forSomeHoldings(const Owner& owner, const store::Tables& tables, ByteView from, size_t limit,
                      const HoldingVisitor& visit);

/// Whether `forSomeHoldings` has passed this output of the owner's, when it returns `next`.
bool isListedBefore(ByteView next, const OutRef& ref, const Output& output, const Owner& owner);

}  // namespace perdix::query
