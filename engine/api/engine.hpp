// The one boundary that JavaScript calls. workers/protocol/methods.ts lists the methods, with their types.
//
// Threads: `call` returns at once and never blocks. Calls run concurrently, except that the `sync…` methods of one
// chain state run in the order made. The engine starts `threads + kExtraThreads` threads, all in its constructor.
// Errors: nothing throws. Every call gets exactly one reply, on any thread: perhaps the caller's, before `call`
// returns.
// Events: they come on any thread too, and their listener must not block or call the engine. An event that a call
// causes comes before its reply.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "store/disk.hpp"

namespace perdix::api {

struct Message {
  /// A request is `{"method": …, "params": {…}}`. A reply is `{"result": …}` or `{"error": {"kind": …, "message": …}}`.
  std::string json;
  /// Bulk data, for the methods that have any.
  Bytes bytes;
};

/// Takes a reply, or an event: `{"event": …, "data": …}`.
using Listener = std::function<void(Message)>;

struct Method;

/// More methods than the wallet needs, with whatever they keep between calls.
class Extension {
 public:
  virtual ~Extension() = default;
  virtual std::vector<std::span<const Method>> methods() const = 0;
};

class Engine {
 public:
  /// Besides the pool: its spare, and the threads that drive a sync and a proof. All three mostly sleep.
  static constexpr unsigned kExtraThreads = 3;

  /// `disk` must outlive the engine.
  Engine(store::Disk& disk, unsigned threads, Listener onEvent, std::unique_ptr<Extension> extension = nullptr);
  ~Engine();

  void call(Message request, const Listener& reply);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace perdix::api
