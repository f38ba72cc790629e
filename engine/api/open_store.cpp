#include "api/open_store.hpp"

namespace perdix::api {
namespace {

/// Decoded, a window is several times its raw size, several are in memory at once, and the ledger needs the most.
constexpr u64 kWindowsPerBudget = 128;
/// With two ledgers in memory, the windows of both states together take no more than one state's largest.
constexpr u64 kLargestSharedWindow = 4 << 20;

}  // namespace

proof::ChainStates& OpenStore::states() const {
  if (!published_) throw Error(Fault::Input, "There is no chain here yet: sync first.");
  return *states_;
}

proof::ChainState& OpenStore::state(bool ofProof) const {
  if (!ofProof) return states().shown();
  if (!states().proof()) throw Error(Fault::Input, "The store is not provisional, so it has no proof under way.");
  return *states().proof();
}

void OpenStore::adopt(std::unique_ptr<proof::ChainStates> opened) {
  if (!opened) return;
  states_ = std::move(opened);
  states_->withoutReaders = [this](const std::function<void()>& step) {
    {
      const std::lock_guard lock(readers_);
      onTakeover();
      step();
      show();
    }
    onChange();
  };
  show();
  published_ = true;
}

void OpenStore::show() {
  proof::ChainState& shown = states_->shown();
  keeper = shown.keeper ? &*shown.keeper : nullptr;
  shown.store->replica().onChange = onChange;

  u64 window = memoryBudget / kWindowsPerBudget;
  if (proof::ChainState* proof = states_->proof()) {
    window = std::min(window / 2, kLargestSharedWindow);
    proof->store->windowLimit = static_cast<size_t>(window);
  }
  shown.store->windowLimit = static_cast<size_t>(window);
}

}  // namespace perdix::api
