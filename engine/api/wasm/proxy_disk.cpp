#include "api/wasm/proxy_disk.hpp"

#include <emscripten/em_macros.h>

#include <utility>

#include "api/wasm/host.hpp"
#include "base/error.hpp"

namespace perdix::api {
namespace {

/// In the order of `OPERATIONS` in workers/engine/disk.ts.
enum class Operation { Open, Close, Size, Read, Write, Truncate, Flush, Remove, List, ReadEach };

/// In the order of `OUTCOMES` in workers/engine/disk.ts.
enum class Outcome { Done, Failed, Full, Damaged };

/// One operation and its outcome. It lives on the stack of the thread that waits for it.
struct Io {
  Operation operation;
  u32 file = 0;
  u64 offset = 0;
  ByteView bytes;

  em_proxying_ctx* waiter = nullptr;
  Outcome outcome = Outcome::Failed;
  u64 number = 0;
  /// The cause of a failure, or the names that `List` found.
  std::string text;
};

void submit(Io& io) {
  const auto begin = [](em_proxying_ctx* waiter, void* argument) {
    auto* posted = static_cast<Io*>(argument);
    posted->waiter = waiter;
    perdix_on_io(posted, static_cast<int>(posted->operation), posted->file, static_cast<double>(posted->offset),
                 posted->bytes.data(), posted->bytes.size());
  };
  if (emscripten_is_main_runtime_thread() ||
      !emscripten_proxy_sync_with_ctx(hostQueue(), emscripten_main_runtime_thread_id(), begin, &io)) {
    io.text = "the thread that owns the files cannot be reached";
  }
}

Io perform(const char* verb, std::string_view name, Io io) {
  submit(io);
  if (io.outcome == Outcome::Done) return io;
  const std::string message = format("Could not {} {}: {}.", verb, name, io.text);
  if (io.outcome == Outcome::Failed) throw Error(Fault::Storage, message);
  throw store::StorageError(io.outcome == Outcome::Full ? store::Trouble::Full : store::Trouble::Damaged, message);
}

class ProxyFile final : public store::File {
 public:
  explicit ProxyFile(const std::string& name)
      : name_(name), file_(perform("open", name, {Operation::Open, 0, 0, asBytes(name)}).number) {}
  ProxyFile(const ProxyFile&) = delete;
  ProxyFile& operator=(const ProxyFile&) = delete;

  /// Whatever had to last was flushed, so a failure to close loses nothing.
  ~ProxyFile() override {
    Io io{Operation::Close, file_};
    submit(io);
  }

  u64 size() override { return perform("measure", name_, {Operation::Size, file_}).number; }
  void read(u64 offset, std::span<u8> into) override { perform("read", name_, {Operation::Read, file_, offset, into}); }
  /// The operation has one buffer: each read's offset and size as two doubles, and then room for all their bytes.
  void readEach(std::span<const store::Read> reads) override {
    if (reads.size() == 1) return read(reads[0].offset, reads[0].into);
    using Listed = std::array<double, 2>;
    size_t size = reads.size() * sizeof(Listed);
    for (const store::Read& each : reads) size += each.into.size();
    const std::unique_ptr<u8[]> buffer(new u8[size]);
    u8* at = buffer.get();
    for (const auto& [offset, into] : reads) {
      const Listed listed{static_cast<double>(offset), static_cast<double>(into.size())};
      std::memcpy(std::exchange(at, at + sizeof listed), &listed, sizeof listed);
    }
    perform("read", name_, {Operation::ReadEach, file_, reads.size(), {buffer.get(), size}});
    for (const auto& [offset, into] : reads) std::memcpy(into.data(), std::exchange(at, at + into.size()), into.size());
  }
  void write(u64 offset, ByteView bytes) override { perform("write", name_, {Operation::Write, file_, offset, bytes}); }
  void truncate(u64 size) override { perform("resize", name_, {Operation::Truncate, file_, size}); }
  void flush() override { perform("flush", name_, {Operation::Flush, file_}); }

 private:
  std::string name_;
  u32 file_;
};

}  // namespace

std::unique_ptr<store::File> ProxyDisk::open(const std::string& name) { return std::make_unique<ProxyFile>(name); }

void ProxyDisk::remove(const std::string& name) { perform("remove", name, {Operation::Remove, 0, 0, asBytes(name)}); }

std::vector<std::string> ProxyDisk::list() {
  const std::string text = perform("list", "the store's files", {Operation::List}).text;
  std::vector<std::string> names;
  for (size_t start = 0, end = 0; (end = text.find('/', start)) != std::string::npos; start = end + 1) {
    names.push_back(text.substr(start, end - start));
  }
  return names;
}

extern "C" EMSCRIPTEN_KEEPALIVE void perdix_finish_io(void* operation, int outcome, double number, const char* text,
                                                      size_t textSize) {
  auto* io = static_cast<Io*>(operation);
  io->outcome = static_cast<Outcome>(outcome);
  io->number = static_cast<u64>(number);
  io->text.assign(text, textSize);
  emscripten_proxy_finish(io->waiter);
}

}  // namespace perdix::api
