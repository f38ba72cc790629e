// What certificates have registered. Its layout changed in nodes 10.6 and 10.7, and no version number says so, so each
// reader goes by the shape of what it meets.
#include "snapshot/node/sections.hpp"

namespace perdix::snapshot::node {
namespace {

/// The node keeps a list of delegators for each DRep. We keep only where those lists differ from the accounts.
class DRepLists {
 public:
  explicit DRepLists(ledger::governance::DelegatorErrors& errors) : errors_(errors) {}

  void add(const Credential& drep, const Credential& account) { entries_.emplace_back(account, drep); }
  void close() { std::ranges::sort(entries_); }

  /// After `close`, for each account in rising order.
  void meet(const Credential& account, const std::optional<DRep>& choice) {
    const std::optional<Credential> drep = choice ? choice->credential() : std::nullopt;
    bool listed = false;
    for (; next_ < entries_.size() && entries_[next_].first <= account; ++next_) {
      if (entries_[next_].first == account && entries_[next_].second == drep) {
        listed = true;
      } else {
        linger();
      }
    }
    if (drep && !listed) errors_.unlisted.insert(account);
    expectFewErrors();
  }

  void finish() {
    for (; next_ < entries_.size(); ++next_) linger();
  }

 private:
  void linger() {
    errors_.lingering.insert({entries_[next_].second, entries_[next_].first});
    expectFewErrors();
  }
  void expectFewErrors() const {
    constexpr size_t kMost = 1'000'000;
    if (errors_.lingering.size() + errors_.unlisted.size() > kMost)
      throwContradiction("its DReps' lists of delegators do not agree with its accounts");
  }

  ledger::governance::DelegatorErrors& errors_;
  /// An account, and a DRep that lists it.
  std::vector<std::pair<Credential, Credential>> entries_;
  size_t next_ = 0;
};

/// From node 10.6, the pools and accounts of a genesis file hold deposits that nobody paid and that no pot has. In our
/// ledger they hold none, as in earlier nodes, so the reader takes those deposits away.
class UnpaidDeposits {
 public:
  /// For a layout from 10.6, once the pools have been read.
  explicit UnpaidDeposits(Reading& reading) : genesis_(reading.genesis) {
    auto& pools = reading.ledger.pools;
    const Lovelace unpaid = genesis_.shelleyParams.poolDeposit;
    std::vector<PoolId> ids;
    for (const PoolParams& params : genesis_.initialPools) {
      if (pools.contains(params.id)) ids.push_back(params.id);
    }
    // A ledger that began under an earlier node's rule has paid for each deposit that it holds.
    held_ = std::ranges::all_of(ids, [&](const PoolId& id) { return pools.at(id).deposit == unpaid; });
    if (!held_) return;
    for (const PoolId& id : ids) pools[id].deposit = {};
  }

  void takeFrom(const Credential& credential, ledger::Account& account) const {
    const bool isFromGenesis = !credential.isScript() && genesis_.initialStake.contains(credential.hash);
    if (held_ && isFromGenesis && account.deposit == genesis_.shelleyParams.keyDeposit) account.deposit = {};
  }

 private:
  const Genesis& genesis_;
  bool held_ = false;
};

void readVoters(Reading& reading, const std::shared_ptr<DRepLists>& lists) {
  ItemStream& stream = reading.stream;
  ledger::governance::State& governance = reading.ledger.governance;
  stream.place("DReps");
  stream.record(3);
  stream.entries(kByPool, [&governance, lists](Decoder& in) {
    const Credential credential = readCredential(in);
    ledger::governance::DRepState& drep = governance.dreps[credential];
    openRecord(in, 4);
    drep.expiry = in.epoch();
    drep.anchor = readMaybe(in, readAnchor);
    drep.deposit = in.lovelace();
    forEachInSet(in, [&] { lists->add(credential, readCredential(in)); });
  });
  stream.then([lists] { lists->close(); });
  stream.place("committee's keys");
  stream.entries(kByProposal, [&governance](Decoder& in) {
    std::optional<Credential>& hot = governance.hotCredentials[readCredential(in)];
    constexpr u8 kSizes[] = {2, 2};
    const bool resigned = in.choice("committee member", kSizes).kind == 1;
    if (!resigned) hot = readCredential(in);
  });
  stream.item([&governance](Decoder& in) { governance.dormantEpochs = in.uint(); });
}

/// From the pledge to the relays, which every layout has in the same order.
void readPoolTerms(Decoder& in, PoolParams& params) {
  params.pledge = in.lovelace();
  params.cost = in.lovelace();
  params.margin = readUnitRatio(in);
  params.rewardAccount =
      in.peek() == cbor::Type::ByteString ? readRewardAccount(in) : RewardAccount{.credential = readCredential(in)};
  forEachInSet(in, [&] { params.owners.insert(readHash28(in)); });
  in.skip();
}

void readPoolMetadata(Decoder& in, PoolParams& params) {
  openRecord(in, 2);
  params.metadataUrl = readName(in);
  params.metadataHash = copyOf(in.bytes());
}

/// A registration starts with the pool's id, and a pool's state with the longer hash of its VRF key.
bool isRegistration(Decoder ahead) {
  ahead.array();
  return ahead.bytes().size() == sizeof(PoolId);
}

/// From node 10.6. Node 10.7 added the delegators at the end, and a later ledger a BLS key.
ledger::Pool readPoolState(Decoder& in, const PoolId& id) {
  const bool hasBlsKey = openArray(in, 9, 11) == 11;
  ledger::Pool pool{.params = {id, readHash32(in)}};
  if (hasBlsKey) in.skip();
  readPoolTerms(in, pool.params);
  if (openArray(in, 0, 1) == 1) readPoolMetadata(in, pool.params);
  pool.deposit = in.lovelace();
  return pool;
}

/// Four maps. Up to node 10.5 they are pools, future parameters, retirements and deposits. From 10.6 they are VRF keys,
/// pools, future parameters and retirements.
void readPools(Reading& reading) {
  ItemStream& stream = reading.stream;
  ledger::State& ledger = reading.ledger;
  const auto known = [&ledger](Decoder& in) -> ledger::Pool& {
    const PoolId id = readHash28(in);
    if (!ledger.pools.contains(id)) throwContradiction(format("it has a change to pool {}, but not that pool", id));
    return ledger.pools[id];
  };
  const auto future = [known](Decoder& in) {
    ledger::Pool& pool = known(in);
    pool.futureParams = isRegistration(in) ? readPoolParams(in) : readPoolState(in, pool.params.id).params;
  };
  const auto retirement = [known](Decoder& in) {
    ledger::Pool& pool = known(in);
    pool.retiring = in.epoch();
  };

  stream.place("pools");
  stream.record(4);
  stream.entries(kByPool, [&ledger](Decoder& in) {
    const ByteView key = in.bytes();
    if (key.size() == sizeof(PoolId)) {
      ledger.pools[PoolId::from(key)].params = readPoolParams(in);
    } else {
      ledger.vrfKeyCounts[Hash32::from(key)] = in.uint();
    }
  });
  stream.then([&stream, &ledger, known, future, retirement] {
    // With no pool at all, the four maps are empty in either layout.
    const bool older = !ledger.pools.empty();
    if (!older) {
      stream.entries(kByPool, [&ledger](Decoder& in) {
        const PoolId id = readHash28(in);
        ledger.pools[id] = readPoolState(in, id);
      });
    }
    stream.entries(kByPool, future);
    stream.entries(kByPool, retirement);
    if (older) {
      stream.entries(kByPool, [known](Decoder& in) {
        ledger::Pool& pool = known(in);
        pool.deposit = in.lovelace();
      });
    }
  });
}

ledger::Account readAccount(Decoder& in) {
  openRecord(in, 4);
  ledger::Account account{.registered = true, .rewards = in.lovelace()};
  account.deposit = in.lovelace();
  account.pool = in.nullable(readHash28);
  account.drep = in.nullable(readDRep);
  return account;
}

/// Up to node 10.5.
ledger::Account readUnifiedAccount(Decoder& in) {
  openRecord(in, 4);
  ledger::Account account{.registered = openArray(in, 0, 1) == 1};
  if (account.registered) {
    openRecord(in, 2);
    account.rewards = in.lovelace();
    account.deposit = in.lovelace();
  }
  in.skip();  // Its pointers.
  account.pool = readMaybe(in, readHash28);
  account.drep = readMaybe(in, readDRep);
  return account;
}

void readAccounts(Reading& reading, const std::shared_ptr<DRepLists>& lists) {
  reading.stream.place("accounts");
  reading.stream.peek([&reading, lists](cbor::Type type) {
    const bool unified = type == cbor::Type::Array;
    if (unified) reading.stream.record(2);
    const auto unpaid = unified ? std::nullopt : std::optional<UnpaidDeposits>(reading);
    reading.stream.entries(kByAccount, [&reading, lists, unified, unpaid](Decoder& in) {
      const Credential credential = readCredential(in);
      ledger::Account account = unified ? readUnifiedAccount(in) : readAccount(in);
      if (unpaid) unpaid->takeFrom(credential, account);
      lists->meet(credential, account.drep);
      putAccount(reading.sink, Era::Conway, credential, account);
    });
    if (unified) reading.stream.entries(kByAccount);  // The accounts by pointer.
    reading.stream.then([lists] { lists->finish(); });
  });
}

GenesisDelegate readGenesisDelegate(Decoder& in) {
  openRecord(in, 2);
  return {readHash28(in), readHash32(in)};
}

void readGenesisKeys(Reading& reading) {
  ItemStream& stream = reading.stream;
  stream.place("genesis keys");
  stream.entries(kByProposal, [&reading](Decoder& in) {
    openRecord(in, 2);
    const std::pair<Slot, KeyHash> key{in.slot(), readHash28(in)};
    reading.ledger.futureDelegates[key] = readGenesisDelegate(in);
  });
  stream.entries(kByProposal, [&reading](Decoder& in) {
    const KeyHash key = readHash28(in);
    reading.ledger.delegates[key] = readGenesisDelegate(in);
  });
  // The delegates can change, but the keys never do, so they tell networks with the same calendar apart.
  stream.then([&reading] {
    const auto sameKey = [](const auto& a, const auto& b) { return a.first == b.first; };
    if (!std::ranges::equal(reading.ledger.delegates, reading.genesis.delegates, sameKey))
      throwOtherNetwork(reading.genesis, "it has other genesis keys");
  });
  stream.skipItem();  // Instant rewards, which Conway never pays.
}

}  // namespace

PoolParams readPoolParams(Decoder& in) {
  openRecord(in, 9);
  PoolParams params{readHash28(in), readHash32(in)};
  readPoolTerms(in, params);
  if (!in.null()) readPoolMetadata(in, params);
  return params;
}

void readCertificateState(Reading& reading) {
  const auto lists = std::make_shared<DRepLists>(reading.ledger.governance.delegatorErrors);
  reading.stream.record(3);
  readVoters(reading, lists);
  readPools(reading);
  reading.stream.record(4);
  readAccounts(reading, lists);
  readGenesisKeys(reading);
}

}  // namespace perdix::snapshot::node
