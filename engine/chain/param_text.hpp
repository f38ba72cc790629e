// A protocol parameter's value, spelt for people.
#pragma once

#include "chain/params.hpp"

namespace perdix::chain {

/// A number in full, a ratio as `3/1000`, and a value of several parts with commas between them. Cost models are
/// only named, with their lengths.
std::string paramText(ParamKey key, const ProtocolParams& params);

}  // namespace perdix::chain
