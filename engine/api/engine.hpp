// The one boundary that JavaScript calls. workers/protocol/methods.ts lists the methods, with their types.
//
// Threads: `call` returns at once and never blocks. Calls run concurrently, except that the `sync…` methods of one
// chain state run in the order made. The engine starts all of its threads in its constructor.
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
  /// Besides the pool: the thread that drives a sync, and mostly sleeps.
  static constexpr unsigned kExtraThreads = 1;
  /// The proof's driver and the pool's spare. An engine that only reads starts sooner without them.
  static constexpr unsigned kProofThreads = 2;

  /// `disk` must outlive the engine.
  Engine(store::Disk& disk, unsigned threads, const Listener& onEvent, std::unique_ptr<Extension> extension = nullptr,
         bool withProofThreads = true);
  ~Engine();

  void call(Message request, const Listener& reply);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace perdix::api
