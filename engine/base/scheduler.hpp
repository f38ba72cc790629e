// One pool of threads for every kind of work. An idle thread takes the oldest task of the most urgent kind,
// so background verification fills whatever gaps the other stages leave.
//
// The proof of a snapshot runs in the same pool at a lower priority. Some of its tasks take seconds, and a task is
// never stopped. So a pool may have a spare thread, which takes foreground tasks whenever background ones hold other
// threads.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/bytes.hpp"

namespace perdix {

/// What a task does, most urgent first.
enum class Work : u8 {
  Query,  ///< A person is waiting.
  // The next window cannot start before these.
  Sequential,  ///< The sequential path.
  Accounts,    ///< What fans out from it: stake, snapshots, rewards.
  Join,
  Index,  ///< Making index entries.
  Store,  ///< Sorting, writing and merging them.
  Parse,
  // The background. Headers come last because every window has them, to keep the pool busy while the next is prepared.
  Transactions,
  Headers,
};
constexpr size_t kKindsOfWork = static_cast<size_t>(Work::Headers) + 1;

/// Every foreground task comes before any background one. A group inherits the priority of the task that makes it.
enum class Priority : u8 { Foreground, Background };

/// That of the task which the calling thread runs. Outside any task it is the foreground.
Priority currentPriority();

class TaskGroup;

class Scheduler {
 public:
  explicit Scheduler(unsigned threads, bool withSpare = false);
  /// Every `TaskGroup` must be gone by now.
  ~Scheduler();

  /// Without the spare.
  unsigned threads() const { return static_cast<unsigned>(threads_.size()); }

  /// How long the pool has spent on each kind of work, in nanoseconds, without the time that tasks waited for others.
  std::array<u64, kKindsOfWork> timeSpent() const;

  /// Runs `body(0)` to `body(count - 1)` as tasks, and waits for them as `TaskGroup::wait` does.
  void forEach(Work work, size_t count, const std::function<void(size_t)>& body);
  /// Likewise, with a task for each `size` of the items.
  template <class T>
  void forEachSlice(Work work, std::span<T> items, size_t size, const auto& body) {
    forEach(work, (items.size() + size - 1) / size,
            [&](size_t i) { body(items.subspan(i * size, std::min(size, items.size() - i * size))); });
  }
  /// Likewise for one task, so that no work is done beside the pool.
  void run(Work work, const std::function<void()>& body) {
    forEach(work, 1, [&body](size_t) { body(); });
  }

 private:
  friend class TaskGroup;
  struct Task {
    TaskGroup* group;
    size_t number;
    std::function<void()> body;
  };

  using Queues = std::array<std::deque<Task>, kKindsOfWork>;

  void serve();
  void serveAsSpare();
  /// Runs the most urgent task of this priority. False if there is none.
  bool runNext(Priority priority, std::unique_lock<std::mutex>& lock);
  void execute(Task task, std::unique_lock<std::mutex>& lock);

  mutable std::mutex mutex_;
  std::condition_variable taskAdded_;
  std::condition_variable spareWanted_;
  /// By `Priority`.
  std::array<Queues, 2> queues_;
  /// How many threads are in a background task.
  unsigned inBackground_ = 0;
  /// No background task starts before this.
  std::chrono::steady_clock::time_point quietUntil_;
  std::array<u64, kKindsOfWork> timeSpent_{};
  bool stopping_ = false;
  std::vector<std::thread> threads_;
  std::thread spare_;
};

/// Tasks that are waited for together.
class TaskGroup {
 public:
  TaskGroup(Scheduler& scheduler, Work work, Priority priority = currentPriority())
      : scheduler_(scheduler), work_(work), priority_(priority) {}
  /// Drops the tasks that have not started, and waits for the rest.
  ~TaskGroup();

  void run(std::function<void()> body);
  bool finished() const;

  /// Waits for every task, then throws the exception of the first one submitted that failed, whichever failed
  /// first in time. A pool thread runs the group's tasks while it waits; any other thread sleeps.
  void wait();

 private:
  friend class Scheduler;
  std::deque<Scheduler::Task>& queue() {
    return scheduler_.queues_[static_cast<size_t>(priority_)][static_cast<size_t>(work_)];
  }

  Scheduler& scheduler_;
  Work work_;
  Priority priority_;
  // The rest is guarded by the scheduler's mutex.
  std::condition_variable done_;
  size_t submitted_ = 0;
  size_t unfinished_ = 0;
  std::exception_ptr failure_;
  size_t failedTask_ = 0;
};

}  // namespace perdix
