#include "forge/bulk/state_chain.hpp"

#include "base/error.hpp"
#include "forge/bulk/chains.hpp"

namespace perdix::forge::bulk {
namespace {

/// Delegations of epoch 0 are the mark snapshot in epoch 1, the set in 2 and the go in 3, whose end pays for them.
constexpr Epoch kFirstPayday{4};

}  // namespace

Json forgeState(World& world, u64 outputs, u64 accounts, u64 tail) {
  const u64 k = world.network.genesis.securityParam;
  const u64 epochSlots = world.network.genesis.calendar.epochSlots;
  constexpr u64 kRememberedPerK = 900;
  StateChain chain(world, accounts);
  chain.registerAccounts();
  chain.createOutputs(outputs, kRememberedPerK * k);
  if (world.producer.slot() > Slot{epochSlots})
    throw Error(Fault::Input, "So large a state does not fit into one epoch.");

  // A client holds the last k blocks ready to roll back, so it is at its fullest when it meets the boundary.
  const Slot payday{kFirstPayday.number() * epochSlots};
  chain.waitUntil(payday - k);
  chain.payUntil(payday + k / 2);
  world.producer.beginTail();
  Json facts = Json::object({{"end", world.milestone()}, {"stakeAddresses", chain.sampleAccounts()}});
  chain.payUntil(world.producer.slot() + tail);
  facts.add("afterTail", world.milestone());
  return facts;
}

}  // namespace perdix::forge::bulk
