#include "snapshot/node/tar_reader.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "base/error.hpp"

namespace perdix::snapshot::node {
namespace {

struct TarField {
  size_t offset;
  size_t size;

  ByteView in(ByteView header) const { return header.subspan(offset, size); }
};
constexpr TarField kTarName{0, 100}, kTarSize{124, 12}, kTarChecksum{148, 8}, kTarType{156, 1}, kTarMagic{257, 6},
    kTarPrefix{345, 155};

/// For a long name or pax records.
constexpr u64 kMaxDescriptionSize = 64 << 10;

[[noreturn]] void throwDamagedTar(std::string_view why) {
  throw FormatError(format("The archive is damaged: {}.", why));
}

std::string textUpToZero(ByteView field) { return std::string(asText(field).substr(0, asText(field).find('\0'))); }

/// Takes the digits from the front of `text`.
u64 takeTarNumber(std::string_view& text, int base) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc()) throwDamagedTar("it is not a tar file, or a header has no number where one belongs");
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

/// It is octal text, or from 8 GiB on a binary number after the byte 0x80.
u64 tarNumberIn(ByteView field) {
  if (field.size() == kTarSize.size && readBigEndian(field.first(4)) == 0x80000000) return readBigEndian(field.last(8));
  std::string_view text = asText(field);
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return takeTarNumber(text, 8);
}

/// The sum of the header's bytes, with spaces in the place of the checksum.
u64 tarChecksumOf(ByteView header) {
  const auto sum = [](ByteView bytes) { return std::accumulate(bytes.begin(), bytes.end(), u64{0}); };
  return sum(header) - sum(kTarChecksum.in(header)) + kTarChecksum.size * u64{' '};
}

std::string tarPathIn(ByteView header) {
  const bool isUstar = textUpToZero(kTarMagic.in(header)) == "ustar";
  const std::string prefix = isUstar ? textUpToZero(kTarPrefix.in(header)) : "";
  return (prefix.empty() ? "" : prefix + "/") + textUpToZero(kTarName.in(header));
}

}  // namespace

void TarReader::feed(ByteView bytes) {
  while (!bytes.empty() && reading_ != Reading::Nothing) {
    const ByteView piece = bytes.first(static_cast<size_t>(std::min<u64>(bytes.size(), left_)));
    bytes = bytes.subspan(piece.size());
    left_ -= piece.size();
    if (reading_ == Reading::File) {
      listener_.fileBytes(piece);
    } else if (reading_ != Reading::Skipped && reading_ != Reading::Padding) {
      append(gathered_, piece);
    }
    while (left_ == 0 && reading_ != Reading::Nothing) advance();
  }
}

void TarReader::finish() const {
  if (reading_ != Reading::Nothing) throwCutShort();
}

void TarReader::throwCutShort() {
  throw FormatError("The archive is cut short: its end is missing. Copy or download it again.");
}

void TarReader::expect(Reading next, u64 size) {
  reading_ = next;
  left_ = size;
}

void TarReader::advance() {
  const Bytes gathered = std::exchange(gathered_, {});
  switch (reading_) {
    case Reading::Header: return readHeader(gathered);
    case Reading::Padding: return expect(Reading::Header, kBlockSize);
    case Reading::File: listener_.endFile(); break;
    case Reading::LongName: nextPath_ = textUpToZero(gathered); break;
    case Reading::PaxRecords: readPaxRecords(asText(gathered)); break;
    case Reading::Skipped:
    case Reading::Nothing: break;
  }
  expect(Reading::Padding, padding_);
}

void TarReader::readHeader(ByteView header) {
  if (std::ranges::all_of(header, [](u8 byte) { return byte == 0; })) return expect(Reading::Nothing, 0);
  if (tarNumberIn(kTarChecksum.in(header)) != tarChecksumOf(header))
    throwDamagedTar("it is not a tar file, or a header has a wrong checksum");
  if (++entries_ > kMaxEntries)
    throw FormatError(format("The archive is too large: it has over {} entries.", kMaxEntries));

  const char type = asText(kTarType.in(header)).front();
  u64 size = tarNumberIn(kTarSize.in(header));
  if (type == 'L' || type == 'x') {
    if (size > kMaxDescriptionSize) throwDamagedTar(format("it describes an entry in {} bytes", size));
    expect(type == 'L' ? Reading::LongName : Reading::PaxRecords, size);
  } else {
    size = std::exchange(nextSize_, {}).value_or(size);
    std::string path = std::exchange(nextPath_, {}).value_or(tarPathIn(header));
    if (path.starts_with("./")) path.erase(0, 2);
    if (type == 'S') throw FormatError("The archive has a sparse file, which cannot be read. Unpack it first.");
    const bool isFile = type == '0' || type == '\0';
    expect(isFile ? Reading::File : Reading::Skipped, size);
    if (isFile) listener_.beginFile(path, size);
  }
  padding_ = static_cast<size_t>((kBlockSize - size % kBlockSize) % kBlockSize);
}

/// Each record is its own length in decimal, a space, a key, an equals sign, a value and a newline.
void TarReader::readPaxRecords(std::string_view records) {
  while (!records.empty()) {
    std::string_view rest = records;
    const u64 length = takeTarNumber(rest, 10);
    const size_t digits = records.size() - rest.size();
    if (length > records.size() || length < digits + 2) throwDamagedTar("a pax record has a wrong length");
    const std::string_view record = rest.substr(1, static_cast<size_t>(length) - digits - 2);
    std::string_view value = record.substr(record.find('=') + 1);
    if (record.starts_with("path=")) nextPath_ = value;
    if (record.starts_with("size=")) nextSize_ = takeTarNumber(value, 10);
    records.remove_prefix(static_cast<size_t>(length));
  }
}

}  // namespace perdix::snapshot::node
