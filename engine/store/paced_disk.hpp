// A disk on which background work (base/scheduler.hpp) never holds up other work for long.
//
// One thread does all of the engine's file operations, one at a time. To flush a segment of a gigabyte can take it
// seconds, and a new block would wait that long. So the background writes in small parts, and flushes as it goes.
#pragma once

#include <atomic>

#include "base/scheduler.hpp"
#include "store/disk.hpp"

namespace perdix::store {

class PacedDisk final : public Disk {
 public:
  static constexpr size_t kLargestWrite = 1 << 20;
  static constexpr u64 kMostUnflushed = 8 << 20;

  explicit PacedDisk(Disk& disk) : disk_(disk) {}

  std::unique_ptr<File> open(const std::string& name) override { return std::make_unique<PacedFile>(disk_.open(name)); }
  void remove(const std::string& name) override { disk_.remove(name); }
  std::vector<std::string> list() override { return disk_.list(); }

 private:
  class PacedFile final : public File {
   public:
    explicit PacedFile(std::unique_ptr<File> file) : file_(std::move(file)) {}

    u64 size() override { return file_->size(); }
    void read(u64 offset, std::span<u8> into) override { file_->read(offset, into); }
    void readEach(std::span<const Read> reads) override { file_->readEach(reads); }
    void truncate(u64 size) override { file_->truncate(size); }
    void flush() override {
      unflushed_ = 0;
      file_->flush();
    }
    void write(u64 offset, ByteView bytes) override {
      if (currentPriority() == Priority::Foreground) return file_->write(offset, bytes);
      for (size_t done = 0; done < bytes.size(); done += kLargestWrite) {
        const ByteView part = bytes.subspan(done, std::min(kLargestWrite, bytes.size() - done));
        file_->write(offset + done, part);
        unflushed_ += part.size();
        if (unflushed_ >= kMostUnflushed) flush();
      }
    }

   private:
    std::unique_ptr<File> file_;
    std::atomic<u64> unflushed_ = 0;
  };

  Disk& disk_;
};

}  // namespace perdix::store
