// The sections of the node's state file. Each function adds the steps that read its section. What runs into millions
// goes to the sink as soon as it can, and the rest is gathered in `Reading::ledger`.
// docs/internals/node-snapshots.md has the layouts.
#pragma once

#include "snapshot/canonical.hpp"
#include "snapshot/node/item_stream.hpp"
#include "snapshot/node/mempack.hpp"

namespace perdix::snapshot::node {

/// One file that is being read. The steps refer to it, so it does not move.
struct Reading {
  const Genesis& genesis;
  Scheduler& scheduler;
  LedgerSink& sink;
  ItemStream stream;

  ledger::State ledger;
  consensus::State consensus;
  /// Whether this file is the whole snapshot, with no tables beside it.
  bool isWhole = false;
  bool hasOutputs = false;
};

/// The whole file, after which the sink has every part that the file holds.
void readStateFile(Reading& reading);
/// The whole file of tables, whose only table is the UTxO set.
void readTablesFile(Reading& reading, IndexOrder order);

/// DReps, the committee's keys, pools, accounts and genesis keys.
void readCertificateState(Reading& reading);
/// Proposals, votes, the committee, the constitution and the parameters.
void readGovernanceState(Reading& reading);
/// Of the three, only the last stays in memory, for `readRewardUpdate`.
void readStakeSnapshots(Reading& reading);
void readRewardUpdate(Reading& reading);
/// Nonces and certificate counters. Returns the slot of the last block.
Slot readPraosState(Decoder& in, consensus::State& consensus);
/// Conway's, as a list of all the values.
ProtocolParams readParams(Decoder& in);
/// A pool's registration, as a certificate has it.
PoolParams readPoolParams(Decoder& in);

/// Opens an array of definite length, and returns that length.
inline size_t openArray(Decoder& in, size_t least, size_t most) {
  const cbor::Items items = in.array();
  if (!items.definite) malformed("expected an array of definite length");
  if (items.left < least || items.left > most) malformed("an array has {} items", items.left);
  return items.left;
}
inline void openRecord(Decoder& in, size_t size) { openArray(in, size, size); }

/// Haskell's `Maybe`, which is an array of one item or none.
template <class Read>
std::optional<std::invoke_result_t<Read, Decoder&>> readMaybe(Decoder& in, Read read) {
  if (openArray(in, 0, 1) == 0) return std::nullopt;
  return read(in);
}

/// Calls `read` for each item of a set.
void forEachInSet(Decoder& in, const auto& read) {
  in.allowSetTag();
  in.each(in.array(), read);
}

/// For a `state` file that was given without its tables. It puts the outputs that the network began with, which are
/// right until its first transaction. That transaction's fee would spoil the supply, so `Checks` then refuses them.
void putGenesisFunds(Reading& reading);
[[noreturn]] void throwStateAlone();

[[noreturn]] void throwOtherNetwork(const Genesis& genesis, std::string_view evidence);
[[noreturn]] void throwContradiction(std::string_view how);

}  // namespace perdix::snapshot::node
