#include "devtools/node_snapshot/writing.hpp"

namespace perdix::snapshot::node {
namespace {

void writeCommitteeKeys(cbor::Writer& out, const ledger::governance::State& governance) {
  writeCounted(out, cbor::Type::Map, governance.hotCredentials.size(), [&] {
    for (const auto& [cold, hot] : governance.hotCredentials) {
      encode(out, cold);
      if (hot) {
        encode(out.array(2).uint(0), *hot);
      } else {
        out.array(2).uint(1).array(0);  // It has resigned, with no anchor.
      }
    }
  });
}

void writePledgeAndFees(cbor::Writer& out, const PoolParams& params) {
  encode(out.bytes(params.vrfKeyHash).uint(params.pledge).uint(params.cost), params.margin);
}

void writeOwnersAndRelays(cbor::Writer& out, const PoolParams& params) {
  encodeSet(out, params.owners);
  out.array(0);
}

void writeMetadata(cbor::Writer& out, const PoolParams& params) {
  out.array(2).text(params.metadataUrl).bytes(params.metadataHash);
}

void writePoolState(cbor::Writer& out, const ledger::Pool& pool, const std::vector<Credential>& delegators) {
  const PoolParams& params = pool.params;
  writePledgeAndFees(out.array(10), params);
  encode(out, params.rewardAccount.credential);
  writeOwnersAndRelays(out, params);
  out.array(params.metadataHash.empty() ? 0 : 1);
  if (!params.metadataHash.empty()) writeMetadata(out, params);
  encodeSet(out.uint(pool.deposit), delegators);
}

void writeRegistration(cbor::Writer& out, const PoolParams& params, u8 network) {
  writePledgeAndFees(out.array(9).bytes(params.id), params);
  encode(out, RewardAccount{network, params.rewardAccount.credential});
  writeOwnersAndRelays(out, params);
  if (params.metadataHash.empty()) {
    out.null();
  } else {
    writeMetadata(out, params);
  }
}

void writePools(Writing& writing) {
  cbor::Writer& out = writing.out;
  std::map<PoolId, std::vector<Credential>> delegators;
  writing.forEach<Part::Accounts>([&delegators](const Credential& account, const AccountRow& row) {
    if (row.pool) delegators[*row.pool].push_back(account);
  });
  std::vector<PoolParams> future;
  std::map<PoolId, Epoch> retiring;

  out.array(4);
  writing.writeNumbers<Part::VrfKeys>();
  writing.writeRows<Part::Pools>([&](const PoolId& id, const ledger::Pool& pool) {
    writePoolState(out, pool, delegators[id]);
    if (pool.futureParams) future.push_back(*pool.futureParams);
    if (pool.retiring) retiring[id] = *pool.retiring;
  });
  writeCounted(out, cbor::Type::Map, future.size(), [&] {
    for (const PoolParams& params : future) writeRegistration(out.bytes(params.id), params, writing.genesis.network);
  });
  encodeMap(out, retiring);
}

void writeAccountsAndGenesisKeys(Writing& writing) {
  cbor::Writer& out = writing.out;
  out.array(4);
  writing.writeRows<Part::Accounts>([&out](const Credential&, const AccountRow& account) {
    encodeNullable(out.array(4).uint(account.rewards).uint(account.deposit), account.pool);
    encodeNullable(out, account.drep);
  });
  const GenesisKeysRow keys = writing.only<Part::GenesisKeys>();
  writeCounted(out, cbor::Type::Map, keys.futureDelegates.size(), [&] {
    for (const auto& [when, delegate] : keys.futureDelegates)
      encode(out.array(2).uint(when.first).bytes(when.second), delegate);
  });
  encodeMap(out, keys.delegates);
  out.array(4).map(0).map(0).uint(0).uint(0);  // Instant rewards, of which Conway has none.
}

}  // namespace

void writeDReps(Writing& writing) {
  const auto unlisted = writing.all<Part::UnlistedDelegators>();
  std::map<Credential, std::vector<Credential>> lists;
  writing.forEach<Part::Accounts>([&](const Credential& account, const AccountRow& row) {
    const std::optional<Credential> drep = row.drep ? row.drep->credential() : std::nullopt;
    if (drep && !unlisted.contains(account)) lists[*drep].push_back(account);
  });
  writing.forEach<Part::LingeringDelegators>(
      [&lists](const auto& entry, Nothing) { lists[entry.first].push_back(entry.second); });

  cbor::Writer& out = writing.out;
  writing.writeRows<Part::DReps>([&](const Credential& drep, const ledger::governance::DRepState& state) {
    std::ranges::sort(lists[drep]);
    encodeMaybe(out.array(4).uint(state.expiry), state.anchor);
    encodeSet(out.uint(state.deposit), lists[drep]);
  });
}

void writeCertificateState(Writing& writing) {
  const ledger::governance::State governance = writing.only<Part::Governance>();
  writing.out.array(3).array(3);
  writeDReps(writing);
  writeCommitteeKeys(writing.out, governance);
  writing.out.uint(governance.dormantEpochs);
  writePools(writing);
  writeAccountsAndGenesisKeys(writing);
}

}  // namespace perdix::snapshot::node
