// The outer layers of the state file: the eras so far, Conway's ledger, and the state of consensus.
#include "devtools/node_snapshot/writing.hpp"

namespace perdix::snapshot::node {
namespace {

/// The layout is this era's alone. A later era's ledger is refused until it has a writer of its own.
constexpr Era kWrittenEra = Era::Conway;

/// The time is in picoseconds since the network's start, which soon needs a big number.
void writeEraBound(cbor::Writer& out, const Calendar& calendar, Epoch epoch) {
  const Slot slot = calendar.firstSlot(epoch);
  auto time = static_cast<u128>(calendar.timeOf(slot) - calendar.systemStart) * 1'000'000'000;
  out.array(3);
  if (time >> 64 == 0) {
    out.uint(static_cast<u64>(time));
  } else {
    Bytes digits;
    for (; time != 0; time >>= 8) digits.insert(digits.begin(), static_cast<u8>(time));
    out.tag(2).bytes(digits);
  }
  out.uint(slot).uint(epoch);
}

/// Leaves Conway's state to be written next. Our ledger knows only when Byron ended. So a later era that the network's
/// configuration does not force is written as starting with the era before it, or in epoch 1.
void writeEras(Writing& writing, const Calendar& calendar) {
  cbor::Writer& out = writing.out;
  const auto& forced = writing.genesis.forcedForks;
  out.array(static_cast<size_t>(kWrittenEra));
  Epoch start;
  for (Era era = Era::Byron; era != kWrittenEra; era = successor(era)) {
    writeEraBound(out.array(2), calendar, start);
    const auto next = forced.find(successor(era));
    start = next != forced.end() ? next->second : std::max({start, calendar.shelleyStart.value(), Epoch{1}});
    writeEraBound(out, calendar, start);
  }
  writeEraBound(out.array(2), calendar, start);
}

void writeEpochState(Writing& writing) {
  cbor::Writer& out = writing.out;
  const ledger::Pots pots = writing.only<Part::Pots>();
  out.array(4).array(2).uint(pots.treasury).uint(pots.reserves).array(2);
  writeCertificateState(writing);
  out.array(6).map(0).uint(pots.deposits).uint(pots.fees);  // The outputs are in the tables.
  writeGovernanceState(writing);
  writing.writeNumbers<Part::Stake>();
  out.uint(pots.donations);
  writeStakeSnapshots(writing);
  out.array(2).map(0).uint(0);  // No rankings of pools.
}

void writeConwayLedger(Writing& writing, const TipRow& tip) {
  cbor::Writer& out = writing.out;
  out.array(2).uint(2).array(4);
  out.array(1).array(3).uint(tip.block.slot).uint(tip.block.height).bytes(tip.block.hash);
  out.array(7).uint(tip.epoch);
  writing.writeNumbers<Part::PreviousBlocksMade>();
  writing.writeNumbers<Part::BlocksMade>();
  writeEpochState(writing);
  writeRewardUpdate(writing);
  writeLeaders(writing);
  out.null();
  out.uint(0).array(0);  // No count of blocks for a hard fork, and no round of Peras.
}

void writePraosState(Writing& writing, Slot lastSlot) {
  cbor::Writer& out = writing.out;
  out.array(2).uint(0).array(8).array(2).uint(1).uint(lastSlot);
  const auto counters = writing.all<Part::Counters>();
  out.map(counters.size());
  for (const auto& [issuer, counter] : counters) out.bytes(issuer).uint(counter);
  const consensus::Nonces nonces = writing.only<Part::Nonces>();
  const Nonce ofLastEpoch;  // We do not keep it.
  for (const Nonce& nonce :
       {nonces.evolving, nonces.candidate, nonces.active, ofLastEpoch, nonces.lastParent, nonces.lastEpochParent}) {
    nonce ? out.array(2).uint(1).bytes(*nonce) : out.array(1).uint(0);
  }
}

}  // namespace

void writeStateFile(Writing& writing) {
  cbor::Writer& out = writing.out;
  const TipRow tip = writing.only<Part::Tip>();
  if (tip.era != kWrittenEra) {
    throw Error(Fault::Input, format("The ledger is of the {} era, and only Conway's can be written.", tip.era));
  }
  out.array(2).uint(1).array(2);
  writeEras(writing, tip.calendar);
  writeConwayLedger(writing, tip);

  out.array(2).array(1).array(2).uint(static_cast<u8>(Era::Conway) - static_cast<u8>(Era::Byron));
  out.array(3).uint(tip.block.slot).bytes(tip.block.hash).uint(tip.block.height);
  writeEras(writing, tip.calendar);
  writePraosState(writing, tip.block.slot);
}

}  // namespace perdix::snapshot::node
