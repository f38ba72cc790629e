#include "support/test.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/zstd.hpp"
#include "support/archive.hpp"

namespace perdix::test {
namespace {

// Tests run from the repository's root.
const std::string kRoot = "../shared/data/";

}  // namespace

bool haveSharedData() {
  if (std::filesystem::is_directory(kRoot)) return true;
  const bool inCi = std::getenv("CI") != nullptr;
  REQUIRE_MESSAGE(!inCi, "../shared/data is missing");
  std::fputs("*** SKIPPED a test: ../shared/data is missing ***\n", stderr);
  return false;
}

std::string sharedPath(const std::string& path) { return kRoot + path; }

Bytes sharedFile(const std::string& path) {
  Bytes bytes(static_cast<size_t>(std::filesystem::file_size(kRoot + path)));
  std::ifstream(kRoot + path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  return path.ends_with(".zst") ? zstd::decompress(bytes, 1 << 30) : bytes;
}

std::vector<std::string> sharedFolder(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kRoot + path)) {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::map<std::string, Bytes> sharedArchive(const std::string& path) {
  std::map<std::string, Bytes> files;
  readArchive(sharedPath(path), [&files](const std::string& name, ByteView content) { files[name] = copyOf(content); });
  return files;
}

std::string ruleBrokenBy(const std::function<void()>& action) {
  try {
    action();
  } catch (const RuleViolation& violation) {
    return violation.rule();
  }
  return "";
}

}  // namespace perdix::test
