#include "base/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace perdix {
namespace {

thread_local const Scheduler* ownPool = nullptr;

}  // namespace

Scheduler::Scheduler(unsigned threads) {
  threads_.resize(std::max(threads, 1U));
  for (std::thread& thread : threads_) thread = std::thread([this] { work(); });
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  taskAdded_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Scheduler::forEach(Priority priority, size_t count, const std::function<void(size_t)>& body) {
  TaskGroup group(*this, priority);
  for (size_t i = 0; i < count; ++i) group.run([&body, i] { body(i); });
  group.wait();
}

void Scheduler::work() {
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
  std::exception_ptr failure;
  try {
    task.body();
  } catch (...) {
    failure = std::current_exception();
  }
  task.body = nullptr;
  lock.lock();

  TaskGroup& group = *task.group;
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
  std::unique_lock lock(scheduler_.mutex_);
  while (ownPool == &scheduler_) {
    const auto own = std::ranges::find(queue(), this, &Scheduler::Task::group);
    if (own == queue().end()) break;
    Scheduler::Task task = std::move(*own);
    queue().erase(own);
    Scheduler::execute(std::move(task), lock);
  }
  done_.wait(lock, [this] { return unfinished_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace perdix
