// The message that a transaction carries in its metadata (CIP-20).
#pragma once

#include "base/json.hpp"
#include "chain/tx.hpp"

namespace perdix::query {

/// The map from labels to values, in auxiliary data that a decoder has accepted. Empty if it has none.
ByteView metadataIn(ByteView auxiliary);

/// The labels of its metadata other than the message's, in the order written, and at most ten.
Json otherLabelsOf(const chain::Tx& tx);

/// Its lines, as an array of strings. Empty if it has none. Anyone can put any shape there, so this never fails: a lone
/// string counts as one line, bytes count as text, and whatever else stands among the lines is left out.
std::optional<Json> messageOf(const chain::Tx& tx);

}  // namespace perdix::query
