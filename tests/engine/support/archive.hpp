// Reads a `.tar.zst` one file at a time, so that a large archive is never in memory whole.
#pragma once

#include <functional>
#include <string>

#include "base/bytes.hpp"

namespace perdix::test {

/// Calls `visit` for each file, in the archive's order. The content lasts only for that call.
void readArchive(const std::string& path, const std::function<void(const std::string& name, ByteView content)>& visit);

}  // namespace perdix::test
