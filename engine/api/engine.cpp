#include "api/engine.hpp"

#include "api/methods.hpp"

namespace perdix::api {
namespace {

std::vector<Method> methodsOf(const Context& context);

Json listMethods(Call& call) {
  Json names = Json::array();
  for (const Method& method : methodsOf(call.context)) names.push(method.name);
  return names;
}

std::vector<Method> methodsOf(const Context& context) {
  std::vector<Method> all{{"methods", Method::Lane::Caller, listMethods}};
  const auto add = [&all](const std::vector<std::span<const Method>>& tables) {
    for (const std::span<const Method> table : tables) all.insert(all.end(), table.begin(), table.end());
  };
  add({storeMethods(), forkMethods(), syncMethods(), proofMethods(), queryMethods(), ledgerMethods(), watchMethods(),
       mirrorMethods(), toolMethods(), relayMethods(), snapshotMethods(), startMethods()});
  if (context.extension) add(context.extension->methods());
  return all;
}

Message failure(std::string_view kind, std::string_view message, std::string_view trouble = {}) {
  Json error = Json::object({{"kind", kind}, {"message", message}});
  if (!trouble.empty()) error.add("trouble", trouble);
  return {Json::object({{"error", error}}).dump()};
}

/// The reply to the exception that is being handled.
Message currentFailure() {
  try {
    throw;
  } catch (const store::StorageError& error) {
    return failure("storage", error.what(), error.trouble() == store::Trouble::Full ? "full" : "damaged");
  } catch (const chain::NeedsConwayGenesis& error) {
    return failure("input", error.what(), "conwayGenesis");
  } catch (const chain::AbolishedCertificate& error) {
    return failure("input", error.what(), "abolishedCertificate");
  } catch (const Error& error) {
    constexpr const char* kinds[] = {"input", "source", "storage", "unsupported"};
    return failure(kinds[static_cast<size_t>(error.fault())], error.what());
  } catch (const std::bad_alloc&) {
    return failure("internal", "The engine ran out of memory. What was committed is safe.", "memory");
  } catch (const std::exception& error) {
    return failure("internal", error.what());
  } catch (...) {
    return failure("internal", "The engine failed for an unknown reason.");
  }
}

/// Where this request runs. It is never one of the `Either` lanes, but for the proof's calls in the pool.
Method::Lane laneOf(const Method& method, const Json& params) {
  using enum Method::Lane;
  const bool ofProof = params.find("proof") != nullptr;
  const bool needsDriver = !method.driverParameter.empty() && params.find(method.driverParameter);
  if (needsDriver || method.lane == EitherDriver) return ofProof ? ProofDriver : Driver;
  return method.lane == EitherPool && !ofProof ? Pool : method.lane;
}

}  // namespace

class Engine::Implementation {
 public:
  Implementation(store::Disk& disk, unsigned threads, const Listener& onEvent, std::unique_ptr<Extension> extension,
                 bool withProofThreads)
      : context_(disk, threads, withProofThreads, onEvent, std::move(extension)),
        proofDriver_(withProofThreads ? std::make_unique<Scheduler>(1) : nullptr) {
    context_.driver = &driver_;
  }
  ~Implementation() { context_.jobs.progress.interrupted = context_.proofJobs.progress.interrupted = true; }

  void call(Message request, Listener reply) {
    Json envelope = Json::parse(request.json);
    const Method& method = methodNamed(envelope["method"].string());
    const Method::Lane lane = laneOf(method, envelope["params"]);
    if (lane == Method::Lane::ProofDriver && !proofDriver_)
      throw Error(Fault::Input, "The store is open only for reading.");
    auto task = [this, &method, lane, envelope = std::move(envelope), input = std::move(request.bytes),
                 reply = std::move(reply)]() mutable {
      Call call{context_, envelope["params"], std::move(input)};
      reply(runIn(lane, method, call));
    };
    using enum Method::Lane;
    switch (lane) {
      case Driver: return driverCalls_.run(std::move(task));
      case ProofDriver: return proofCalls_.run(std::move(task));
      case Pool: return poolCalls_.run(std::move(task));
      case EitherPool: return backgroundCalls_.run(std::move(task));
      default: return task();
    }
  }

 private:
  const Method& methodNamed(const std::string& name) const {
    const auto method = std::ranges::find(methods_, name, &Method::name);
    if (method == methods_.end()) throw Error(Fault::Input, format("The engine has no method \"{}\".", name));
    return *method;
  }

  /// Keeps the store from changing its chain states under the call.
  Message runIn(Method::Lane lane, const Method& method, Call& call) {
    using enum Method::Lane;
    if (lane == Caller) return run(method, call, false);
    if (lane == Pool || lane == EitherPool) {
      const auto reading = context_.store.read();
      return run(method, call, call.ofProof());
    }
    const bool ofProof = lane == ProofDriver;
    Message answer;
    (ofProof ? context_.proofJobs : context_.jobs).runCall([&] { answer = run(method, call, ofProof); });
    (ofProof ? context_.proofEvents : context_.events).flush();
    return answer;
  }

  Message run(const Method& method, Call& call, bool ofProof) {
    try {
      std::string json = "{\"result\":" + method.run(call).dump() + "}";
      return {std::move(json), std::move(call.output)};
    } catch (const store::StorageError& error) {
      if (error.trouble() == store::Trouble::Damaged && context_.store.find())
        context_.store.state(ofProof && context_.store.states().proof()).store->noteDamage(error);
      return currentFailure();
    } catch (...) {
      return currentFailure();
    }
  }

  Context context_;
  const std::vector<Method> methods_ = methodsOf(context_);
  Scheduler driver_{1};
  std::unique_ptr<Scheduler> proofDriver_;
  TaskGroup driverCalls_{driver_, Work::Sequential};
  TaskGroup proofCalls_{proofDriver_ ? *proofDriver_ : driver_, Work::Sequential, Priority::Background};
  TaskGroup backgroundCalls_{context_.scheduler, Work::Query, Priority::Background};
  TaskGroup poolCalls_{context_.scheduler, Work::Query};
};

Engine::Engine(store::Disk& disk, unsigned threads, const Listener& onEvent, std::unique_ptr<Extension> extension,
               bool withProofThreads)
    : implementation_(
          std::make_unique<Implementation>(disk, threads, onEvent, std::move(extension), withProofThreads)) {}

Engine::~Engine() = default;

void Engine::call(Message request, const Listener& reply) {
  try {
    implementation_->call(std::move(request), reply);
  } catch (...) {
    reply(currentFailure());
  }
}

}  // namespace perdix::api
