#include "base/scheduler.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace perdix {
namespace {

thread_local const Scheduler* ownPool = nullptr;
/// How long the running task has spent in `TaskGroup::wait`.
thread_local u64 timeWaited = 0;

u64 nanoseconds() {
  return static_cast<u64>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace

Scheduler::Scheduler(unsigned threads) {
  threads_.resize(std::max(threads, 1U));
  for (std::thread& thread : threads_) thread = std::thread([this] { serve(); });
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  taskAdded_.notify_all();
  for (std::thread& thread : threads_) thread.join();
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
    const auto queue = std::ranges::find_if(queues_, [](const auto& tasks) { return !tasks.empty(); });
    if (queue == queues_.end()) {
      taskAdded_.wait(lock);
      continue;
    }
    Task task = std::move(queue->front());
    queue->pop_front();
    execute(std::move(task), lock);
  }
}

void Scheduler::execute(Task task, std::unique_lock<std::mutex>& lock) {
  lock.unlock();
  const u64 outerWait = std::exchange(timeWaited, 0);
  const u64 start = nanoseconds();
  std::exception_ptr failure;
  try {
    task.body();
  } catch (...) {
    failure = std::current_exception();
  }
  task.body = nullptr;
  const u64 spent = nanoseconds() - start - std::exchange(timeWaited, outerWait);
  lock.lock();

  TaskGroup& group = *task.group;
  timeSpent_[static_cast<size_t>(group.work_)] += spent;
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
  {
    const std::lock_guard lock(scheduler_.mutex_);
    queue().push_back({this, submitted_++, std::move(body)});
    ++unfinished_;
  }
  scheduler_.taskAdded_.notify_one();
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
