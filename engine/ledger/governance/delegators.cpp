#include "ledger/governance/delegators.hpp"

#include "ledger/governance/actions.hpp"

namespace perdix::ledger::governance {
namespace {

using AccountsByDRep = std::map<Credential, std::set<Credential>>;

/// None for the two predefined DReps, which keep no list.
std::optional<Credential> credentialOf(const std::optional<DRep>& drep) {
  return drep ? drep->credential() : std::nullopt;
}

void remove(AccountsByDRep& lists, const Credential& drep, const Credential& account) {
  const auto list = lists.find(drep);
  if (list == lists.end()) return;
  list->second.erase(account);
  if (list->second.empty()) lists.erase(list);
}

std::set<Credential> copyOfList(const AccountsByDRep& lists, const Credential& drep) {
  const auto list = lists.find(drep);
  return list == lists.end() ? std::set<Credential>() : list->second;
}

const AccountsByDRep& delegatorIndex(ledger::State& state) {
  std::optional<AccountsByDRep>& index = state.governance.delegatorIndex;
  if (index) return *index;
  index.emplace();
  for (size_t partition = 0; partition < Accounts::kPartitions; ++partition) {
    for (const auto& [credential, account] : state.accounts.partition(partition)) {
      if (const auto drep = credentialOf(account.drep)) (*index)[*drep].insert(credential);
    }
  }
  return *index;
}

/// What becomes of an account's place on the list of the DRep that it leaves.
enum class OldEntry : u8 { Removed, Lingers };

void move(ledger::State& state, const Credential& account, const std::optional<DRep>& drep, OldEntry oldEntry) {
  State& governance = state.governance;
  DelegatorErrors& errors = governance.delegatorErrors;
  if (const auto from = credentialOf(std::exchange(state.accounts.edit(account).drep, drep))) {
    const bool wasListed = errors.unlisted.erase(account) == 0;
    if (wasListed && oldEntry == OldEntry::Lingers) errors.lingering[*from].insert(account);
    if (governance.delegatorIndex) remove(*governance.delegatorIndex, *from, account);
  }
  if (const auto to = credentialOf(drep)) {
    remove(errors.lingering, *to, account);
    if (!governance.dreps.contains(*to)) errors.unlisted.insert(account);
    if (governance.delegatorIndex) (*governance.delegatorIndex)[*to].insert(account);
  }
}

}  // namespace

void setDRep(ledger::State& state, const Credential& account, const std::optional<DRep>& drep) {
  const bool lingers = isBootstrap(state.params) && credentialOf(drep);
  move(state, account, drep, lingers ? OldEntry::Lingers : OldEntry::Removed);
}

void releaseDelegators(ledger::State& state, const Credential& drep) {
  DelegatorErrors& errors = state.governance.delegatorErrors;
  for (const Credential& account : copyOfList(delegatorIndex(state), drep)) {
    if (!errors.unlisted.contains(account)) move(state, account, std::nullopt, OldEntry::Removed);
  }
  // These lose whichever DRep they have now, and that DRep's list is not told.
  for (const Credential& account : copyOfList(errors.lingering, drep)) {
    if (state.accounts.registered(account)) move(state, account, std::nullopt, OldEntry::Lingers);
  }
  errors.lingering.erase(drep);
}

void repairDelegations(ledger::State& state) {
  std::vector<Credential> dangling;
  for (const auto& [drep, accounts] : delegatorIndex(state)) {
    if (!state.governance.dreps.contains(drep)) dangling.insert(dangling.end(), accounts.begin(), accounts.end());
  }
  for (const Credential& account : dangling) move(state, account, std::nullopt, OldEntry::Removed);
  state.governance.delegatorErrors = {};
}

}  // namespace perdix::ledger::governance
