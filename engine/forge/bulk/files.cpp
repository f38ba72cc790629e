#include "forge/bulk/files.hpp"

#include <fstream>

#include "base/error.hpp"

namespace perdix::forge::bulk {

Bytes readFile(const std::filesystem::path& path) {
  Bytes bytes(static_cast<size_t>(std::filesystem::file_size(path)));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file) throw Error(Fault::Storage, format("Could not read {}.", path.string()));
  return bytes;
}

void writeFile(const std::filesystem::path& path, ByteView bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) throw Error(Fault::Storage, format("Could not write {}. Is the disk full?", path.string()));
}

}  // namespace perdix::forge::bulk
