#include "api/jobs.hpp"

namespace perdix::api {
namespace {

/// An interruption is only a flag, so a thread that waits for a turn looks at it this often.
constexpr std::chrono::milliseconds kInterruptCheck{20};

}  // namespace

pipeline::Job Jobs::begin() {
  store_.state(ofProof_).store->expectNotSetBack();
  return beginMending();
}

pipeline::Job Jobs::beginMending() {
  beginAny();
  chainstate::ChainStore& state = *store_.state(ofProof_).store;
  if (!ofProof_) store_.states().tidy();
  return {state, scheduler_, progress};
}

void Jobs::beginAny() {
  if (round) throw Error(Fault::Input, "A sync is running already.");
  progress.interrupted = false;
}

void Jobs::runCall(const std::function<void()>& call) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !busy_ && (!wanted_ || round); });
  run(lock, call);
}

bool Jobs::betweenRounds(const std::function<void()>& step, const std::atomic<bool>& interrupted) {
  return takeTurn(true, [&interrupted] { return !interrupted; }, step);
}

void Jobs::stopFor(const std::function<void()>& step) {
  // A call clears the flag as it begins, so it is set again and again.
  const auto interrupt = [this] { return progress.interrupted = true; };
  takeTurn(false, interrupt, [&] {
    round.reset();
    step();
  });
}

bool Jobs::takeTurn(bool waitsForRound, const std::function<bool()>& mayGo, const std::function<void()>& step) {
  std::unique_lock lock(mutex_);
  wanted_ = true;
  bool goes = true;
  while ((goes = mayGo()) && (busy_ || (waitsForRound && round))) changed_.wait_for(lock, kInterruptCheck);
  wanted_ = false;
  changed_.notify_all();
  if (goes) run(lock, step);
  return goes;
}

void Jobs::run(std::unique_lock<std::mutex>& lock, const std::function<void()>& step) {
  busy_ = true;
  lock.unlock();
  const std::shared_ptr<void> release(nullptr, [&](void*) {
    lock.lock();
    busy_ = false;
    changed_.notify_all();
  });
  step();
}

}  // namespace perdix::api
