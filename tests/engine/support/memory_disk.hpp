// A disk in memory, as strict as OPFS, that can be made to fail or to lose power.
#pragma once

#include <limits>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "store/disk.hpp"

namespace perdix::test {

class MemoryDisk final : public store::Disk {
 public:
  struct Contents {
    Bytes current;
    Bytes flushed;
    bool open = false;
  };
  /// Only for when no other thread uses the disk.
  std::map<std::string, Contents> files;
  /// Every write, flush and removal counts. The one that finds none left is torn, and fails like all after it.
  size_t changesLeft = std::numeric_limits<size_t>::max();

  /// Makes the disk work again. With `losePower`, whatever was not flushed is gone.
  void recover(bool losePower) {
    changesLeft = std::numeric_limits<size_t>::max();
    if (!losePower) return;
    for (auto& [name, contents] : files) contents.current = contents.flushed;
  }

  std::unique_ptr<store::File> open(const std::string& name) override {
    const std::lock_guard lock(mutex_);
    require(!files[name].open, "opened twice");
    return std::make_unique<File>(*this, files[name]);
  }
  void remove(const std::string& name) override {
    const std::lock_guard lock(mutex_);
    require(!files.at(name).open, "removed while open");
    change();
    files.erase(name);
  }
  std::vector<std::string> list() override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const auto& [name, contents] : files) names.push_back(name);
    return names;
  }

 private:
  class File final : public store::File {
   public:
    File(MemoryDisk& disk, Contents& contents) : disk_(disk), contents_(contents) { contents.open = true; }
    ~File() override {
      const std::lock_guard lock(disk_.mutex_);
      contents_.open = false;
    }
    u64 size() override {
      const std::lock_guard lock(disk_.mutex_);
      return contents_.current.size();
    }
    void read(u64 offset, std::span<u8> into) override {
      const std::lock_guard lock(disk_.mutex_);
      if (offset + into.size() > contents_.current.size())
        throw store::StorageError(store::Trouble::Damaged, "a short read");
      std::memcpy(into.data(), contents_.current.data() + offset, into.size());
    }
    void write(u64 offset, ByteView bytes) override {
      const std::lock_guard lock(disk_.mutex_);
      if (disk_.changesLeft == 0) bytes = bytes.first(bytes.size() / 2);
      contents_.current.resize(std::max<size_t>(contents_.current.size(), offset + bytes.size()));
      if (!bytes.empty()) std::memcpy(contents_.current.data() + offset, bytes.data(), bytes.size());
      disk_.change();
    }
    void truncate(u64 size) override {
      const std::lock_guard lock(disk_.mutex_);
      contents_.current.resize(size);
    }
    void flush() override {
      const std::lock_guard lock(disk_.mutex_);
      disk_.change();
      contents_.flushed = contents_.current;
    }

   private:
    MemoryDisk& disk_;
    Contents& contents_;
  };

  static void require(bool condition, const char* misuse) {
    if (!condition) throw std::logic_error(std::string("a file was ") + misuse);
  }
  void change() {
    if (changesLeft == 0) throw store::StorageError(store::Trouble::Full, "the disk is full");
    --changesLeft;
  }

  std::mutex mutex_;
};

}  // namespace perdix::test
