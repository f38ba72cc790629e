// One driver's work that changes a chain state and lasts for several calls. Only that driver's methods use it, except
// that any thread may interrupt it, and the other driver may wait for a turn.
#pragma once

#include "api/open_store.hpp"
#include "pipeline/round.hpp"
#include "repair/mend.hpp"

namespace perdix::api {

class Jobs {
 public:
  Jobs(OpenStore& store, Scheduler& scheduler, bool ofProof)
      : store_(store), scheduler_(scheduler), ofProof_(ofProof) {}

  /// For a method that is about to change the state. Throws if a sync is running, or the state must be mended first.
  pipeline::Job begin();
  pipeline::Job beginMending();
  /// For one that finds its own state. Throws if a sync is running.
  void beginAny();

  /// Runs one of the driver's own calls.
  void runCall(const std::function<void()>& call);
  /// For the other driver: runs `step` between this one's calls, once no round is open. False if `interrupted` is set
  /// first.
  bool betweenRounds(const std::function<void()>& step, const std::atomic<bool>& interrupted);
  /// For the other driver: interrupts this one's call, drops its round, and runs `step` before its next call.
  void stopFor(const std::function<void()>& step);

  pipeline::Progress progress;
  std::optional<pipeline::Round> round;
  std::optional<repair::Mender> mender;

 private:
  /// Asks `mayGo` while it waits, and gives up if that says no.
  bool takeTurn(bool waitsForRound, const std::function<bool()>& mayGo, const std::function<void()>& step);
  void run(std::unique_lock<std::mutex>& lock, const std::function<void()>& step);

  OpenStore& store_;
  Scheduler& scheduler_;
  bool ofProof_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// Whether a call or a step is running.
  bool busy_ = false;
  /// Whether the other driver waits for a turn. It then goes before the next call that is not part of a round.
  bool wanted_ = false;
};

}  // namespace perdix::api
