// Nothing that was read from the disk is used before its checksum agrees.
#pragma once

#include "base/codec.hpp"
#include "store/disk.hpp"

namespace perdix::store {

/// Where some bytes are in a file.
struct Extent {
  u64 offset = 0;
  u32 size = 0;
  u64 checksum = 0;

  u64 end() const { return offset + size; }
  bool matches(ByteView bytes) const { return perdix::checksum(bytes) == checksum; }
  static Extent of(u64 offset, ByteView bytes) {
    return {offset, static_cast<u32>(bytes.size()), perdix::checksum(bytes)};
  }
  static auto fields(auto& extent) { return std::tie(extent.offset, extent.size, extent.checksum); }
  bool operator==(const Extent&) const = default;
};

inline StorageError damaged(std::string_view how) {
  return {Trouble::Damaged, format("The store is damaged: {}. The next sync mends it.", how)};
}

/// Runs `use`, and says what damage it met, if any. Other failures pass.
std::optional<StorageError> damageIn(const auto& use) {
  try {
    use();
    return std::nullopt;
  } catch (const StorageError& error) {
    if (error.trouble() != Trouble::Damaged) throw;
    return error;
  }
}

[[noreturn]] inline void throwDamaged(const Extent& extent, std::string_view fileName) {
  throw damaged(format("{} fails its checksum at byte {}", fileName, extent.offset));
}

inline void expectIntact(ByteView bytes, const Extent& extent, std::string_view fileName) {
  if (!extent.matches(bytes)) throwDamaged(extent, fileName);
}

inline Bytes readChecked(File& file, const Extent& extent, std::string_view fileName) {
  Bytes bytes(extent.size);
  file.read(extent.offset, bytes);
  expectIntact(bytes, extent, fileName);
  return bytes;
}

}  // namespace perdix::store
