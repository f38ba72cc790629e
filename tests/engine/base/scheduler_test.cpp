#include "base/scheduler.hpp"

#include <atomic>
#include <future>

#include "support/test.hpp"

using namespace perdix;

TEST_CASE("the scheduler takes the most urgent task first, and the oldest among equals") {
  Scheduler scheduler(1);
  std::promise<void> release;
  std::string order;
  TaskGroup query(scheduler, Work::Query);
  TaskGroup parse(scheduler, Work::Parse);
  TaskGroup verify(scheduler, Work::Headers);
  query.run([&] { release.get_future().wait(); });
  verify.run([&] { order += 'v'; });
  parse.run([&] { order += 'p'; });
  parse.run([&] { order += 'P'; });
  query.run([&] { order += 'q'; });
  release.set_value();
  verify.wait();
  CHECK(order == "qpPv");
}

TEST_CASE("a task can fan out and wait, even on a single thread") {
  for (const unsigned threads : {1U, 4U}) {
    Scheduler scheduler(threads);
    std::atomic<size_t> sum = 0;
    scheduler.forEach(Work::Sequential, 10,
                      [&](size_t i) { scheduler.forEach(Work::Sequential, 10, [&](size_t j) { sum += 10 * i + j; }); });
    CHECK(sum == 4950);
  }
}

TEST_CASE("the failure reported is that of the first task, not the first in time") {
  Scheduler scheduler(2);
  std::promise<void> secondHasRun;
  const auto body = [&](size_t i) {
    if (i == 0) secondHasRun.get_future().wait();
    if (i == 2) secondHasRun.set_value();
    throw FormatError(toText(i));
  };
  CHECK_THROWS_WITH(scheduler.forEach(Work::Headers, 3, body), "0");
}

TEST_CASE("background tasks, and those that they start, come after all others") {
  Scheduler scheduler(1);
  std::promise<void> release;
  std::string order;
  TaskGroup background(scheduler, Work::Query, Priority::Background);
  TaskGroup foreground(scheduler, Work::Headers);
  foreground.run([&] { release.get_future().wait(); });
  background.run(
      [&] { scheduler.run(Work::Join, [&] { order += currentPriority() == Priority::Background ? 'b' : '?'; }); });
  foreground.run([&] { order += currentPriority() == Priority::Foreground ? 'f' : '?'; });
  release.set_value();
  background.wait();
  CHECK(order == "fb");
}

TEST_CASE("the spare thread runs a foreground task while background tasks hold all the others") {
  Scheduler scheduler(1, true);
  std::promise<void> started, release;
  TaskGroup background(scheduler, Work::Store, Priority::Background);
  std::string order;
  background.run([&] {
    started.set_value();
    release.get_future().wait();
  });
  background.run([&] { order += 'b'; });
  started.get_future().wait();
  scheduler.run(Work::Headers, [&] { order += 'f'; });
  release.set_value();
  background.wait();
  CHECK(order == "fb");
}
