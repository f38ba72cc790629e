#include "api/events.hpp"

namespace perdix::api {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{50};

Json describeStages(const std::optional<pipeline::Progress::Stages>& stages) {
  if (!stages) return {};
  Json json = Json::object();
  constexpr const char* names[] = {"parsed", "applied", "verified", "committed"};
  for (size_t stage = 0; stage < stages->size(); ++stage) {
    json.add(names[stage], Json::object({{"slot", (*stages)[stage].slot}, {"bytes", (*stages)[stage].bytes}}));
  }
  return json;
}

}  // namespace

void Events::committed() const { send("committed", Json::object()); }

void Events::progressed(const std::optional<pipeline::Progress::Stages>& stages) {
  const std::lock_guard lock(mutex_);
  stages_ = stages;
  stagesWait_ = true;
  if (std::chrono::steady_clock::now() >= nextProgress_) sendProgress();
}

void Events::flush() {
  const std::lock_guard lock(mutex_);
  if (stagesWait_) sendProgress();
}

void Events::sendProgress() {
  stagesWait_ = false;
  nextProgress_ = std::chrono::steady_clock::now() + kProgressInterval;
  send("progress", describeStages(stages_));
}

void Events::send(std::string_view name, const Json& data) const {
  Json event = Json::object({{"event", name}, {"data", data}});
  if (ofProof_) event.add("proof", true);
  listener_({event.dump()});
}

}  // namespace perdix::api
