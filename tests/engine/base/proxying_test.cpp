// The repair in engine/libraries/proxying.cmake. Its race needs two threads to lose the processor at two exact points,
// so this program is linked with wrappers that pause them there.
#ifdef __EMSCRIPTEN__
#include <emscripten/proxying.h>
#include <emscripten/threading.h>

#include <atomic>
#include <thread>

#include "support/test.hpp"

namespace {

thread_local bool locksLate = false;
thread_local bool signalsLate = false;
std::atomic<bool> callerReturned = false;

enum class Signal { None, InTime, AfterReturn };
std::atomic<Signal> lastSignal = Signal::None;

}  // namespace

extern "C" {
int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
int __real_pthread_cond_signal(pthread_cond_t* condition);

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  if (locksLate) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return __real_pthread_mutex_lock(mutex);
}

int __wrap_pthread_cond_signal(pthread_cond_t* condition) {
  if (!std::exchange(signalsLate, false)) return __real_pthread_cond_signal(condition);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  const bool isGone = callerReturned;
  lastSignal = isGone ? Signal::AfterReturn : Signal::InTime;
  return isGone ? 0 : __real_pthread_cond_signal(condition);
}
}

TEST_CASE("a call to the host's thread does not return while the host still has to signal it") {
  em_proxying_queue* queue = em_proxying_queue_create();
  locksLate = true;
  const int done =
      emscripten_proxy_sync(queue, emscripten_main_runtime_thread_id(), [](void*) { signalsLate = true; }, nullptr);
  callerReturned = true;
  locksLate = false;
  REQUIRE(done == 1);
  while (lastSignal == Signal::None) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  CHECK(lastSignal.load() == Signal::InTime);
}
#endif
