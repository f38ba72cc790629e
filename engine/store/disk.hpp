// The engine's only way to storage: one flat folder of files. OPFS in a browser, a real folder under Node.
// Any thread may call any method. Each blocks until done, and every failure, a short read or write too, is an
// `Error` of `Fault::Storage`: a `StorageError` if the disk is full, or a file ends before what is read.
#pragma once

#include <charconv>
#include <memory>
#include <optional>

#include "base/error.hpp"

namespace perdix::store {

/// The failures of storage that have a remedy: making room, or mending.
enum class Trouble : u8 { Full, Damaged };

class StorageError : public Error {
 public:
  StorageError(Trouble trouble, const std::string& message) : Error(Fault::Storage, message), trouble_(trouble) {}
  Trouble trouble() const { return trouble_; }

 private:
  Trouble trouble_;
};

/// Some bytes of a file, and where in memory they are wanted.
struct Read {
  u64 offset = 0;
  std::span<u8> into;
};

class File {
 public:
  virtual ~File() = default;
  virtual u64 size() = 0;
  virtual void read(u64 offset, std::span<u8> into) = 0;
  /// Several reads as one operation, for a disk on which each operation crosses threads.
  virtual void readEach(std::span<const Read> reads) {
    for (const auto& [offset, into] : reads) read(offset, into);
  }
  /// May start past the end.
  virtual void write(u64 offset, ByteView bytes) = 0;
  virtual void truncate(u64 size) = 0;
  /// Returns once what was written would survive a crash.
  virtual void flush() = 0;
};

class Disk {
 public:
  virtual ~Disk() = default;
  /// Creates the file if it is missing. A file is open at most once at a time, and closes with its object.
  virtual std::unique_ptr<File> open(const std::string& name) = 0;
  /// The file must not be open.
  virtual void remove(const std::string& name) = 0;
  virtual std::vector<std::string> list() = 0;
};

/// The number in a name that is `prefix` and a number.
inline std::optional<u64> numberInName(const std::string& name, std::string_view prefix) {
  u64 number = 0;
  if (name.starts_with(prefix)) std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
  return name == format("{}{}", prefix, number) ? std::optional(number) : std::nullopt;
}

}  // namespace perdix::store
