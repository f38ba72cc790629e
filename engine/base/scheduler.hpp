// One pool of threads for every kind of work. An idle thread takes the oldest task of the most urgent priority,
// so background verification fills whatever gaps the other stages leave.
#pragma once

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/bytes.hpp"

namespace perdix {

/// Most urgent first.
enum class Priority : u8 {
  Query,     ///< A person is waiting.
  Critical,  ///< The next window cannot start before it: the join, the sequential path, writing runs.
  Parse,
  Verify,
};

class TaskGroup;

class Scheduler {
 public:
  explicit Scheduler(unsigned threads);
  /// Every `TaskGroup` must be gone by now.
  ~Scheduler();

  unsigned threads() const { return static_cast<unsigned>(threads_.size()); }

  /// Runs `body(0)` to `body(count - 1)` as tasks, and waits for them as `TaskGroup::wait` does.
  void forEach(Priority priority, size_t count, const std::function<void(size_t)>& body);
  /// Likewise, with a task for each `size` of the items.
  template <class T>
  void forEachSlice(Priority priority, std::span<T> items, size_t size, const auto& body) {
    forEach(priority, (items.size() + size - 1) / size,
            [&](size_t i) { body(items.subspan(i * size, std::min(size, items.size() - i * size))); });
  }
  /// Likewise for one task, so that no work is done beside the pool.
  void run(Priority priority, const std::function<void()>& body) {
    forEach(priority, 1, [&body](size_t) { body(); });
  }

 private:
  friend class TaskGroup;
  struct Task {
    TaskGroup* group;
    size_t number;
    std::function<void()> body;
  };

  void work();
  static void execute(Task task, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable taskAdded_;
  std::array<std::deque<Task>, 4> queues_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

/// Tasks that are waited for together.
class TaskGroup {
 public:
  TaskGroup(Scheduler& scheduler, Priority priority) : scheduler_(scheduler), priority_(priority) {}
  /// Drops the tasks that have not started, and waits for the rest.
  ~TaskGroup();

  void run(std::function<void()> body);
  bool finished() const;

  /// Waits for every task, then throws the exception of the first one submitted that failed, whichever failed
  /// first in time. A pool thread runs the group's tasks while it waits; any other thread sleeps.
  void wait();

 private:
  friend class Scheduler;
  std::deque<Scheduler::Task>& queue() { return scheduler_.queues_[static_cast<size_t>(priority_)]; }

  Scheduler& scheduler_;
  Priority priority_;
  // The rest is guarded by the scheduler's mutex.
  std::condition_variable done_;
  size_t submitted_ = 0;
  size_t unfinished_ = 0;
  std::exception_ptr failure_;
  size_t failedTask_ = 0;
};

}  // namespace perdix
