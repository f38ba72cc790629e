// What JavaScript calls (workers/engine/engine.ts), always on the host's thread. A module holds one engine, which is
// never destroyed, since its destructor would wait for threads that wait for the host: the host ends their workers.
#include <emscripten/em_macros.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "api/engine.hpp"
#include "api/wasm/host.hpp"
#include "api/wasm/module.hpp"
#include "api/wasm/proxy_disk.hpp"

// Emscripten links mimalloc, but does not install its header.
extern "C" void mi_register_error(void (*handler)(int error, void* argument), void* argument);

namespace perdix::api {
namespace {

Engine* engine = nullptr;
std::atomic<bool> outOfMemory = false;

/// A failed allocation ends the engine, which a store survives as it survives a crash. Going on would need memory to
/// unwind and to reply, and a library that got none could report it as bad data.
void onAllocatorError(int error, void* /*argument*/) {
  if (error != ENOMEM && error != EOVERFLOW) return;
  outOfMemory = true;
  __builtin_trap();
}

/// An event travels like a reply, and in order with the replies. It has this in place of a call's id.
constexpr u32 kNoCall = 0;

struct Reply {
  u32 id;
  Message message;
};

void postReply(u32 id, Message message) {
  const auto deliver = [](void* argument) {
    const std::unique_ptr<Reply> reply(static_cast<Reply*>(argument));
    const auto& [json, bytes] = reply->message;
    perdix_on_reply(reply->id, json.data(), json.size(), bytes.data(), bytes.size());
  };
  auto* reply = new Reply{id, std::move(message)};
  // A lost reply would leave its caller waiting for ever; an abort fails every call.
  if (!emscripten_proxy_async(hostQueue(), emscripten_main_runtime_thread_id(), deliver, reply)) std::abort();
}

}  // namespace

extern "C" {

/// `workers` is how many the host has loaded for threads to run on.
EMSCRIPTEN_KEEPALIVE bool perdix_start(unsigned threads, unsigned workers) {
  if (engine || workers < threads + Engine::kExtraThreads) return false;
  mi_register_error(onAllocatorError, nullptr);
  static ProxyDisk disk;
  try {
    const bool withProofThreads = workers >= threads + Engine::kExtraThreads + Engine::kProofThreads;
    engine = new Engine(
        disk, threads, [](Message event) { postReply(kNoCall, std::move(event)); }, moduleExtension(),
        withProofThreads);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

/// Whether that is why the engine stopped.
EMSCRIPTEN_KEEPALIVE bool perdix_out_of_memory() { return outOfMemory; }

/// For the host to fill in place, and pass to `perdix_call`.
EMSCRIPTEN_KEEPALIVE Message* perdix_new_request(size_t jsonSize, size_t bytesSize) {
  return new Message{std::string(jsonSize, ' '), Bytes(bytesSize)};
}

EMSCRIPTEN_KEEPALIVE char* perdix_request_json(Message* request) { return request->json.data(); }
EMSCRIPTEN_KEEPALIVE u8* perdix_request_bytes(Message* request) { return request->bytes.data(); }

/// Takes the request over. Its reply goes to `perdix_on_reply`, with this `id`, which must not be 0.
EMSCRIPTEN_KEEPALIVE void perdix_call(Message* request, u32 id) {
  const std::unique_ptr<Message> owned(request);
  engine->call(std::move(*owned), [id](Message reply) { postReply(id, std::move(reply)); });
}
}

}  // namespace perdix::api
