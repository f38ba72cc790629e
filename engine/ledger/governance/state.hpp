// Conway's governance state. It is saved whole at each commit, so whom an account delegates to is kept in the account.
#pragma once

#include "chain/governance.hpp"

namespace perdix::ledger::governance {

using namespace chain;

struct DRepState {
  /// The last epoch in which it counts, before `State::dormantEpochs` are added.
  Epoch expiry = 0;
  Lovelace deposit = 0;
  std::optional<Anchor> anchor;

  static auto fields(auto& self) { return std::tie(self.expiry, self.deposit, self.anchor); }
  bool operator==(const DRepState&) const = default;
};

/// A proposal that is open to votes.
struct ActionState {
  Proposal proposal;
  Epoch proposedIn = 0;
  Epoch expiresAfter = 0;
  /// Rises with each proposal submitted. Of two rivals that both pass, the earlier is enacted.
  u64 order = 0;
  std::map<Voter, Vote> votes;

  static auto fields(auto& a) { return std::tie(a.proposal, a.proposedIn, a.expiresAfter, a.order, a.votes); }
  bool operator==(const ActionState&) const = default;
};

/// Actions of one purpose form a chain, in which each names the one before. In the order of their CBOR.
enum class ActionPurpose : u8 { Parameters, HardFork, Committee, Constitution };

/// The last action enacted for each purpose. The open proposals of a purpose are a tree that grows from it.
struct Roots {
  std::array<std::optional<ActionId>, 4> ids;

  std::optional<ActionId>& operator[](ActionPurpose purpose) { return ids[static_cast<size_t>(purpose)]; }
  const std::optional<ActionId>& operator[](ActionPurpose purpose) const { return ids[static_cast<size_t>(purpose)]; }
  static auto fields(auto& self) { return std::tie(self.ids); }
  bool operator==(const Roots&) const = default;
};

/// What was decided as this epoch opened, and takes effect as it closes.
struct Ratification {
  std::vector<ActionId> enacted;  ///< In the order of enactment.
  std::set<ActionId> expired;

  static auto fields(auto& self) { return std::tie(self.enacted, self.expired); }
  bool operator==(const Ratification&) const = default;
};

/// A DRep that deregisters ends the delegations of the accounts on its list. At protocol 9 that list is not quite
/// its delegators, and these are the differences. Empty from protocol 10.
struct DelegatorErrors {
  /// By DRep: accounts that have gone elsewhere, but are still on its list.
  std::map<Credential, std::set<Credential>> lingering;
  /// Accounts that are not on their DRep's list, because they chose it before it registered.
  std::set<Credential> unlisted;

  static auto fields(auto& self) { return std::tie(self.lingering, self.unlisted); }
  bool operator==(const DelegatorErrors&) const = default;
};

struct State {
  std::map<Credential, DRepState> dreps;
  /// Epochs that have opened with nothing to vote on since the last proposal.
  u64 dormantEpochs = 0;
  DelegatorErrors delegatorErrors;

  /// Empty after a motion of no confidence.
  std::optional<Committee> committee;
  /// By cold credential, for members and candidates: the hot credential, or none if it has resigned.
  std::map<Credential, std::optional<Credential>> hotCredentials;
  Constitution constitution;

  std::map<ActionId, ActionState> proposals;
  u64 nextOrder = 0;
  Roots roots;
  Ratification ratification;

  /// Each DRep's delegators. Not saved: it is built from the accounts when it is first needed.
  std::optional<std::map<Credential, std::set<Credential>>> delegatorIndex;

  static auto fields(auto& s) {
    return std::tie(s.dreps, s.dormantEpochs, s.delegatorErrors, s.committee, s.hotCredentials, s.constitution,
                    s.proposals, s.nextOrder, s.roots, s.ratification);
  }
};

}  // namespace perdix::ledger::governance
