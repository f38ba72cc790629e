// What the engine tells its host without being asked. workers/protocol/events.ts has the events' types.
#pragma once

#include <chrono>

#include "api/engine.hpp"
#include "base/json.hpp"
#include "pipeline/progress.hpp"

namespace perdix::api {

/// Any thread may use it.
class Events {
 public:
  Events(Listener listener, bool ofProof) : listener_(std::move(listener)), ofProof_(ofProof) {}

  void committed() const;
  /// A sync moves on hundreds of times a second. So the newest state waits here if another was sent a moment ago.
  void progressed(const std::optional<pipeline::Progress::Stages>& stages);
  /// Sends the progress that waits, if any does.
  void flush();

 private:
  void send(std::string_view name, const Json& data) const;
  void sendProgress();

  Listener listener_;
  bool ofProof_;
  std::mutex mutex_;
  std::optional<pipeline::Progress::Stages> stages_;
  bool stagesWait_ = false;
  std::chrono::steady_clock::time_point nextProgress_;
};

}  // namespace perdix::api
