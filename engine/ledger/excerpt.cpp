#include "ledger/excerpt.hpp"

namespace perdix::ledger {
namespace {

/// The keys under which a transaction's rules look into the state's maps.
struct Names {
  std::set<Credential> accounts;
  std::set<PoolId> pools;
  std::set<Hash32> vrfKeys;
  std::set<Credential> dreps;
  std::set<Credential> instantRewards;
  /// A proposal's rules follow its parents, and a committee's certificates search them all.
  bool proposals = false;

  void operator()(const cert::Stake& c) {
    accounts.insert(c.account);
    if (c.pool) pools.insert(*c.pool);
    if (const auto drep = c.drep ? c.drep->credential() : std::nullopt) dreps.insert(*drep);
  }
  void operator()(const cert::Deregister& c) { accounts.insert(c.account); }
  void operator()(const cert::RegisterPool& c) {
    pools.insert(c.params.id);
    vrfKeys.insert(c.params.vrfKeyHash);
  }
  void operator()(const cert::RetirePool& c) { pools.insert(c.pool); }
  void operator()(const cert::GenesisDelegation&) {}
  void operator()(const cert::InstantRewards& c) {
    for (const auto& [account, amount] : c.rewards) instantRewards.insert(account);
  }
  void operator()(const cert::AuthorizeHotKey&) { proposals = true; }
  void operator()(const cert::ResignCommittee&) { proposals = true; }
  void operator()(const cert::RegisterDRep& c) { dreps.insert(c.drep); }
  void operator()(const cert::DeregisterDRep& c) { dreps.insert(c.drep); }
  void operator()(const cert::UpdateDRep& c) { dreps.insert(c.drep); }

  void add(const Tx& tx) {
    for (const Withdrawal& withdrawal : tx.withdrawals) accounts.insert(withdrawal.account.credential);
    for (const Certificate& certificate : tx.certificates) std::visit(*this, certificate);
    for (const auto& [voter, votes] : tx.votes) {
      if (voter.role == Voter::Role::Pool) pools.insert(voter.credential.hash);
      if (voter.role == Voter::Role::DRep) dreps.insert(voter.credential);
    }
    for (const Proposal& proposal : tx.proposals) {
      accounts.insert(proposal.returnAccount.credential);
      if (const auto* paid = std::get_if<action::TreasuryWithdrawals>(&proposal.action)) {
        for (const auto& [account, amount] : paid->amounts) accounts.insert(account.credential);
      }
    }
    proposals |= !tx.votes.empty() || !tx.proposals.empty();
  }
};

}  // namespace

void restoreNamedBy(std::span<const Tx> txs, State& state, const Records& records,
                    const std::function<Account(const Credential&)>& savedAccount) {
  Names names;
  for (const Tx& tx : txs) names.add(tx);
  const auto restore = [&records](RecordKind kind, auto& map, const auto& keys) {
    for (const auto& key : keys) restoreEntry(kind, map, key, records);
  };

  governance::State& governance = state.governance;
  for (const Credential& account : names.accounts) state.accounts.put(account, savedAccount(account));
  restore(RecordKind::Pool, state.pools, names.pools);
  restore(RecordKind::VrfKey, state.vrfKeyCounts, names.vrfKeys);
  restore(RecordKind::RewardFromReserves, state.instantRewards.reserves.rewards, names.instantRewards);
  restore(RecordKind::RewardFromTreasury, state.instantRewards.treasury.rewards, names.instantRewards);
  restore(RecordKind::DRep, governance.dreps, names.dreps);
  if (names.proposals) restoreEntries(RecordKind::Proposal, governance.proposals, records);
  // Who loses a DRep that leaves decides who may withdraw only from protocol 10, when `delegatorErrors` are empty.
}

}  // namespace perdix::ledger
