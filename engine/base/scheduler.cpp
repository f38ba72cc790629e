#include "base/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace perdix {
namespace {

/// A new block passes through many short stages. If a background task began in each gap between them, it would share
/// the cores with the next stage.
constexpr std::chrono::milliseconds kQuietAfterForeground{5};

thread_local const Scheduler* ownPool = nullptr;
thread_local Priority ownPriority = Priority::Foreground;
/// How long the running task has spent in `TaskGroup::wait`.
thread_local u64 timeWaited = 0;

u64 nanoseconds() {
  return static_cast<u64>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace

Priority currentPriority() { return ownPriority; }

Scheduler::Scheduler(unsigned threads, bool withSpare) {
  threads_.resize(std::max(threads, 1U));
  for (std::thread& thread : threads_) thread = std::thread([this] { serve(); });
  if (withSpare) spare_ = std::thread([this] { serveAsSpare(); });
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  taskAdded_.notify_all();
  spareWanted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  if (spare_.joinable()) spare_.join();
}

void Scheduler::forEach(Work work, size_t count, const std::function<void(size_t)>& body) {
  TaskGroup group(*this, work);
  for (size_t i = 0; i < count; ++i) group.run([&body, i] { body(i); });
  group.wait();
}

std::array<u64, kKindsOfWork> Scheduler::timeSpent() const {
  const std::lock_guard lock(mutex_);
  return timeSpent_;
}

void Scheduler::serve() {
  ownPool = this;
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (runNext(Priority::Foreground, lock)) continue;
    if (std::ranges::all_of(queues_[static_cast<size_t>(Priority::Background)],
                            [](const auto& tasks) { return tasks.empty(); })) {
      taskAdded_.wait(lock);
    } else if (const auto until = quietUntil_; std::chrono::steady_clock::now() < until) {
      taskAdded_.wait_until(lock, until);
    } else {
      ++inBackground_;
      runNext(Priority::Background, lock);
      --inBackground_;
    }
  }
}

void Scheduler::serveAsSpare() {
  ownPool = this;
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (inBackground_ == 0 || !runNext(Priority::Foreground, lock)) spareWanted_.wait(lock);
  }
}

bool Scheduler::runNext(Priority priority, std::unique_lock<std::mutex>& lock) {
  for (std::deque<Task>& queue : queues_[static_cast<size_t>(priority)]) {
    if (queue.empty()) continue;
    Task task = std::move(queue.front());
    queue.pop_front();
    execute(std::move(task), lock);
    return true;
  }
  return false;
}

void Scheduler::execute(Task task, std::unique_lock<std::mutex>& lock) {
  lock.unlock();
  const Priority outerPriority = std::exchange(ownPriority, task.group->priority_);
  const u64 outerWait = std::exchange(timeWaited, 0);
  const u64 start = nanoseconds();
  std::exception_ptr failure;
  try {
    task.body();
  } catch (...) {
    failure = std::current_exception();
  }
  task.body = nullptr;
  ownPriority = outerPriority;
  const u64 spent = nanoseconds() - start - std::exchange(timeWaited, outerWait);
  lock.lock();

  TaskGroup& group = *task.group;
  timeSpent_[static_cast<size_t>(group.work_)] += spent;
  // A query is one stage, and a page that asks all the time must not stop the proof.
  if (group.priority_ == Priority::Foreground && group.work_ != Work::Query)
    quietUntil_ = std::chrono::steady_clock::now() + kQuietAfterForeground;
  if (failure && (!group.failure_ || task.number < group.failedTask_)) {
    group.failure_ = std::move(failure);
    group.failedTask_ = task.number;
  }
  if (--group.unfinished_ == 0) group.done_.notify_all();
}

TaskGroup::~TaskGroup() {
  std::unique_lock lock(scheduler_.mutex_);
  if (unfinished_ == 0) return;
  unfinished_ -= std::erase_if(queue(), [this](const Scheduler::Task& task) { return task.group == this; });
  done_.wait(lock, [this] { return unfinished_ == 0; });
}

void TaskGroup::run(std::function<void()> body) {
  bool wantsSpare = false;
  {
    const std::lock_guard lock(scheduler_.mutex_);
    queue().push_back({this, submitted_++, std::move(body)});
    ++unfinished_;
    wantsSpare = priority_ == Priority::Foreground && scheduler_.inBackground_ > 0;
  }
  scheduler_.taskAdded_.notify_one();
  if (wantsSpare) scheduler_.spareWanted_.notify_one();
}

bool TaskGroup::finished() const {
  const std::lock_guard lock(scheduler_.mutex_);
  return unfinished_ == 0;
}

void TaskGroup::wait() {
  const u64 start = nanoseconds();
  std::unique_lock lock(scheduler_.mutex_);
  while (ownPool == &scheduler_) {
    const auto own = std::ranges::find(queue(), this, &Scheduler::Task::group);
    if (own == queue().end()) break;
    Scheduler::Task task = std::move(*own);
    queue().erase(own);
    scheduler_.execute(std::move(task), lock);
  }
  done_.wait(lock, [this] { return unfinished_ == 0; });
  timeWaited += nanoseconds() - start;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace perdix
