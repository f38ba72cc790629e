#include "store/paced_disk.hpp"

#include "support/memory_disk.hpp"
#include "support/test.hpp"

namespace perdix::test {

TEST_CASE("only the background flushes as it writes") {
  Bytes bytes(store::PacedDisk::kMostUnflushed + 3);
  for (size_t i = 0; i < bytes.size(); i += 997) bytes[i] = static_cast<u8>(i);
  Scheduler scheduler(1);
  for (const Priority priority : {Priority::Foreground, Priority::Background}) {
    MemoryDisk memory;
    store::PacedDisk disk(memory);
    TaskGroup group(scheduler, Work::Store, priority);
    group.run([&] { disk.open("file")->write(0, bytes); });
    group.wait();
    CHECK(bool(memory.files.at("file").current == bytes));
    CHECK(memory.files.at("file").flushed.size() == (priority == Priority::Background ? bytes.size() - 3 : 0));
  }
}

}  // namespace perdix::test
