// The host is the thread that loaded the module: a Web Worker, or Node's own thread. It runs JavaScript's side of
// everything, from its event loop, and the engine's threads wait on it. So it must never wait on them.
#pragma once

#include <emscripten/proxying.h>
#include <emscripten/threading.h>

#include "base/bytes.hpp"

// In host.js. Only the host may call them.
extern "C" {
void perdix_on_reply(perdix::u32 id, const char* json, size_t jsonSize, const perdix::u8* bytes, size_t bytesSize);
/// `offset` is exact up to 2^53. The host ends the operation with `perdix_finish_io`.
void perdix_on_io(void* io, int operation, perdix::u32 file, double offset, const perdix::u8* bytes, size_t size);
}

namespace perdix::api {

/// Not Emscripten's system queue, whose tasks can run in the middle of whatever the host is doing.
inline em_proxying_queue* hostQueue() {
  static em_proxying_queue* const queue = em_proxying_queue_create();
  return queue;
}

}  // namespace perdix::api
