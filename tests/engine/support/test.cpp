#include "support/test.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/zstd.hpp"

namespace perdix::test {
namespace {

// Tests run from the repository's root.
const std::string kRoot = "../shared/data/";

std::string field(ByteView header, size_t offset, size_t size) {
  const std::string_view text = asText(header.subspan(offset, size));
  return std::string(text.substr(0, text.find('\0')));
}

}  // namespace

bool haveSharedData() {
  if (std::filesystem::is_directory(kRoot)) return true;
  const bool inCi = std::getenv("CI") != nullptr;
  REQUIRE_MESSAGE(!inCi, "../shared/data is missing");
  std::fputs("*** SKIPPED a test: ../shared/data is missing ***\n", stderr);
  return false;
}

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
  constexpr size_t kRecord = 512;
  const Bytes tar = sharedFile(path);
  std::map<std::string, Bytes> files;
  std::string longName;
  for (ByteView rest = tar; rest.size() >= kRecord && rest[0] != 0;) {
    const size_t size = std::stoul(field(rest, 124, 12), nullptr, 8);
    const ByteView content = rest.subspan(kRecord, size);
    const u8 kind = rest[156];
    if (kind == 'L') {
      longName = field(content, 0, size);
    } else if (kind == 'x') {
      const size_t at = asText(content).find(" path=");
      if (at != std::string::npos) longName = asText(content).substr(at + 6, asText(content).find('\n', at) - at - 6);
    } else {
      const std::string prefix = field(rest, 257, 6) == "ustar" ? field(rest, 345, 155) : "";
      std::string name = !longName.empty() ? longName : (prefix.empty() ? "" : prefix + "/") + field(rest, 0, 100);
      if (name.starts_with("./")) name.erase(0, 2);
      if (kind == '0' || kind == 0) files[name] = copyOf(content);
      longName.clear();
    }
    rest = rest.subspan(kRecord + (size + kRecord - 1) / kRecord * kRecord);
  }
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
