// Whole files. Both functions throw an `Error` that names the path.
#pragma once

#include <filesystem>

#include "base/bytes.hpp"

namespace perdix::forge::bulk {

Bytes readFile(const std::filesystem::path& path);
/// Makes its folder too.
void writeFile(const std::filesystem::path& path, ByteView bytes);

}  // namespace perdix::forge::bulk
