#include "snapshot/file.hpp"

#include "base/zstd.hpp"
#include "snapshot/rows.hpp"

namespace perdix::snapshot {
namespace {

constexpr std::string_view kMagic = "PERDIXSN";
constexpr size_t kNumberSize = 4;
constexpr size_t kChecksumSize = 8;
static_assert(kEndingSize == kNumberSize + sizeof(Hash32) + kMagic.size());

/// A block is closed by the row that takes it to this size.
constexpr size_t kBlockTarget = 1 << 20;
/// Packed or not. It leaves room for the largest row, and for what zstd adds to bytes that it cannot compress.
constexpr size_t kMaxBlockSize = 2 * (kBlockTarget + kMaxRowSize);
/// Most of a ledger is hashes, on which a higher level spends time and gains little.
constexpr int kCompressionLevel = 3;

void appendNumber(Bytes& out, u64 number, size_t size) {
  out.resize(out.size() + size);
  writeBigEndian(std::span(out).last(size), number);
}

[[noreturn]] void throwCutShort() {
  throw FormatError("The snapshot is cut short: its end is missing. Copy or download it again.");
}

/// `start` is the whole header, unless the file is shorter.
void checkHeader(ByteView start) {
  if (start.empty()) throw FormatError("The snapshot is an empty file.");
  if (!kMagic.starts_with(asText(start).substr(0, kMagic.size())))
    throw FormatError("This is not a Perdix snapshot: it does not start as one.");
  if (start.size() < kMagic.size() + kNumberSize) throwCutShort();
  if (const u64 version = readBigEndian(start.subspan(kMagic.size(), kNumberSize)); version != kFileVersion) {
    throw Error(
        Fault::Unsupported,
        format("The snapshot has format {}, and this version reads format {}: update the app.", version, kFileVersion));
  }
}

}  // namespace

Bytes fileHeader() {
  Bytes header = copyOf(asBytes(kMagic));
  appendNumber(header, kFileVersion, kNumberSize);
  return header;
}

Bytes packBlock(ByteView content) {
  const Bytes frame = zstd::compress(content, kCompressionLevel);
  Bytes block;
  appendNumber(block, frame.size(), kNumberSize);
  appendNumber(block, checksum(frame), kChecksumSize);
  append(block, frame);
  return block;
}

void FileWriter::take(Part part, ByteView key, ByteView value) {
  digester_.put(part, key, value);
  if (!block_.empty() && (block_.front() != indexOf(part) || block_.size() >= kBlockTarget)) closeBlock();
  if (block_.empty()) block_.push_back(static_cast<u8>(part));
  appendRow(block_, key, value);
}

void FileWriter::end() {
  digester_.finish();
  closeBlock();
  appendNumber(ready_, 0, kNumberSize);
  append(ready_, digest().whole);
  append(ready_, asBytes(kMagic));
}

void FileWriter::closeBlock() {
  append(ready_, packBlock(block_));
  block_.clear();
}

Hash32 FileReader::statedDigest(ByteView start, ByteView end) {
  checkHeader(start);
  if (end.size() < kEndingSize) throwCutShort();
  const ByteView ending = end.last(kEndingSize);
  if (readBigEndian(ending.first(kNumberSize)) != 0 || !asText(ending).ends_with(kMagic))
    throw FormatError("The snapshot is cut short, or other bytes follow its end. Copy or download it again.");
  return Hash32::from(ending.subspan(kNumberSize, sizeof(Hash32)));
}

void FileReader::feed(ByteView bytes) {
  while (!bytes.empty()) {
    if (expecting_ == Expecting::Nothing)
      throw FormatError(format("The snapshot is too long: it ends after {} bytes, and more follow.", offset_));
    append(gathered_, codec::take(bytes, std::min(bytes.size(), wanted_ - gathered_.size())));
    if (gathered_.size() < wanted_) return;
    advance(gathered_);
    offset_ += gathered_.size();
    gathered_.clear();
  }
}

const Digest& FileReader::finish() {
  if (expecting_ == Expecting::Header) checkHeader(gathered_);
  if (expecting_ != Expecting::Nothing) throwCutShort();
  digester_.finish();
  if (const Hash32& actual = digester_.digest().whole; actual != stated_)
    throw FormatError(format("The snapshot is damaged: it states the digest {}, but has {}.", stated_, actual));
  sink_.finish();
  return digester_.digest();
}

void FileReader::advance(ByteView bytes) {
  switch (expecting_) {
    case Expecting::Header: checkHeader(bytes); return expect(Expecting::BlockSize, kNumberSize);
    case Expecting::BlockSize: {
      const u64 size = readBigEndian(bytes);
      if (size == 0) return expect(Expecting::Ending, kEndingSize - kNumberSize);
      if (size > kMaxBlockSize)
        throwDamaged(format("a block claims {} bytes, and the limit is {}", size, kMaxBlockSize));
      return expect(Expecting::Block, kChecksumSize + static_cast<size_t>(size));
    }
    case Expecting::Block: readBlock(bytes); return expect(Expecting::BlockSize, kNumberSize);
    case Expecting::Ending:
      if (!asText(bytes).ends_with(kMagic)) throwDamaged("it does not end as a snapshot does");
      stated_ = Hash32::from(bytes.first(sizeof(Hash32)));
      return expect(Expecting::Nothing, 0);
    case Expecting::Nothing: return;
  }
}

void FileReader::expect(Expecting next, size_t size) {
  expecting_ = next;
  wanted_ = size;
}

void FileReader::readBlock(ByteView block) {
  const ByteView frame = block.subspan(kChecksumSize);
  if (readBigEndian(block.first(kChecksumSize)) != checksum(frame)) throwDamaged("a block has a wrong checksum");
  Bytes content;
  try {
    content = zstd::decompress(frame, kMaxBlockSize);
  } catch (const FormatError& error) {
    throwDamaged(format("a block holds {}", error.what()));
  }
  unpackedBytes_ += content.size();
  expectHonestPacking(offset_ + block.size(), unpackedBytes_);
  // Blocks without rows would count towards no limit, and so could go on for ever.
  if (content.size() < 2) throwDamaged("a block is empty");
  if (content.front() >= kParts) {
    throw Error(Fault::Unsupported, "The snapshot has a part that this version does not know: update the app.");
  }
  const auto part = static_cast<Part>(content.front());
  for (ByteView rest = ByteView(content).subspan(1); !rest.empty();) {
    RowView row;
    try {
      row = takeRow(rest);
    } catch (const Error&) {
      throwDamaged("a block ends inside an entry");
    }
    digester_.put(part, row.key, row.value);
    sink_.put(part, row.key, row.value);
  }
}

void FileReader::throwDamaged(std::string_view why) const {
  throw FormatError(format("The snapshot is damaged at byte {}: {}.", offset_, why));
}

}  // namespace perdix::snapshot
