#include "support/archive.hpp"

#include <zstd.h>

#include <fstream>
#include <memory>
#include <stdexcept>

namespace perdix::test {
namespace {

/// The unpacked bytes of a zstd file, from front to back.
class Unpacker {
 public:
  explicit Unpacker(const std::string& path) : path_(path), file_(path, std::ios::binary) {}

  Bytes read(size_t size) {
    Bytes bytes(size);
    for (ZSTD_outBuffer output{bytes.data(), size, 0}; output.pos < size;) {
      if (input_.pos == input_.size) refill();
      const size_t before = output.pos;
      const bool failed = ZSTD_isError(ZSTD_decompressStream(context_.get(), &output, &input_));
      if (failed || (input_.size == 0 && output.pos == before)) {
        throw std::runtime_error(path_ + " is missing, damaged or cut short");
      }
    }
    return bytes;
  }

 private:
  void refill() {
    file_.read(reinterpret_cast<char*>(buffer_.data()), std::ssize(buffer_));
    input_ = {buffer_.data(), static_cast<size_t>(file_.gcount()), 0};
  }

  std::string path_;
  std::ifstream file_;
  Bytes buffer_ = Bytes(1 << 16);
  ZSTD_inBuffer input_{};
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::string field(ByteView header, size_t offset, size_t size) {
  const std::string_view text = asText(header.subspan(offset, size));
  return std::string(text.substr(0, text.find('\0')));
}

}  // namespace

void readArchive(const std::string& path, const std::function<void(const std::string&, ByteView)>& visit) {
  constexpr size_t kRecord = 512;
  Unpacker tar(path);
  std::string longName;
  for (Bytes header = tar.read(kRecord); header[0] != 0; header = tar.read(kRecord)) {
    const size_t size = std::stoul(field(header, 124, 12), nullptr, 8);
    const Bytes padded = tar.read((size + kRecord - 1) / kRecord * kRecord);
    const ByteView content = ByteView(padded).first(size);
    const u8 kind = header[156];
    if (kind == 'L') {
      longName = field(content, 0, size);
    } else if (kind == 'x') {
      const size_t at = asText(content).find(" path=");
      if (at != std::string::npos) longName = asText(content).substr(at + 6, asText(content).find('\n', at) - at - 6);
    } else {
      const std::string prefix = field(header, 257, 6) == "ustar" ? field(header, 345, 155) : "";
      std::string name = !longName.empty() ? longName : (prefix.empty() ? "" : prefix + "/") + field(header, 0, 100);
      if (name.starts_with("./")) name.erase(0, 2);
      if (kind == '0' || kind == 0) visit(name, content);
      longName.clear();
    }
  }
}

}  // namespace perdix::test
