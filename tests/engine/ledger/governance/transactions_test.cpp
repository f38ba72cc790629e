// The rules on certificates, proposals and votes that the Haskell ledger's vectors leave out.
#include "base/codec.hpp"
#include "ledger/governance/fixture.hpp"

namespace perdix::ledger::governance {
namespace {

const Credential kAlice = key(1);
const Credential kFirst = key(2);
const Credential kSecond = key(3);

TEST_CASE("a transaction that states the treasury's value states it exactly") {
  Fixture f(9);
  f.state.pots.treasury = 70;
  f.state.pots.donations = 1;
  CHECK_NOTHROW(f.submit({.currentTreasury = 70}));
  CHECK_BREAKS("ConwayTreasuryValueMismatch", f.submit({.currentTreasury = 71}));
}

TEST_CASE("from protocol 10 a key withdraws only once it has delegated its vote") {
  const Credential script{Credential::Kind::Script, kAlice.hash};
  for (const u32 protocol : {9, 10, 11}) {
    Fixture f(protocol);
    f.addAccount(kAlice);
    f.addAccount(script);
    const Tx withdrawal{.withdrawals = {{{0, kAlice}, 0}}};
    CHECK_BREAKS((protocol == 9 ? "" : "ConwayWdrlNotDelegatedToDRep"), f.submit(withdrawal));
    CHECK_NOTHROW(f.submit({.withdrawals = {{{0, script}, 0}}}));
    delegateVote(f.state, kAlice, DRep{DRep::Kind::AlwaysAbstain});
    CHECK_NOTHROW(f.submit(withdrawal));
  }
}

TEST_CASE("a DRep is refunded what it paid, and only a registered one can update") {
  Fixture f(10);
  CHECK_BREAKS("ConwayDRepNotRegistered", f.certify(cert::UpdateDRep{kFirst}));
  f.registerDRep(kFirst);
  f.state.params.drepDeposit = 900;
  CHECK_BREAKS("ConwayDRepIncorrectRefund", f.certify(cert::DeregisterDRep{kFirst, 900}));
  f.deregisterDRep(kFirst);
  CHECK(f.state.pots.deposits == 0);
}

TEST_CASE("at protocol 9 a new DRep gains the dormant epochs that went before it") {
  for (const u32 protocol : {9, 10}) {
    Fixture f(protocol);
    f.passEpochs(3);
    f.registerDRep(kFirst);
    f.propose(action::Info{});
    CHECK(f.state.governance.dreps.at(kFirst).expiry == (protocol == 9 ? 126 : 123));
  }
}

TEST_CASE("a DRep that leaves takes its delegations with it, and at protocol 9 those of its former delegators") {
  for (const u32 protocol : {9, 10}) {
    Fixture f(protocol);
    f.addDRep(kFirst, 0);
    f.registerDRep(kSecond);
    f.addAccount(kAlice);
    delegateVote(f.state, kAlice, drepOf(kFirst));
    delegateVote(f.state, kAlice, drepOf(kSecond));
    f.state.governance = codec::decode<State>(codec::encode(f.state.governance));
    f.deregisterDRep(kFirst);
    CHECK_FALSE(f.account(kFirst).drep);
    CHECK(f.account(kAlice).drep.has_value() == (protocol == 10));

    // She is still on the second one's list, whichever way she lost or kept him.
    delegateVote(f.state, kAlice, protocol == 9 ? DRep{DRep::Kind::AlwaysAbstain} : drepOf(kSecond));
    f.deregisterDRep(kSecond);
    CHECK_FALSE(f.account(kAlice).drep);
  }
}

TEST_CASE("at protocol 9 a move to a predefined DRep does leave the old one's list") {
  Fixture f(9);
  f.addDRep(kFirst, 0);
  delegateVote(f.state, kFirst, DRep{DRep::Kind::AlwaysNoConfidence});
  f.deregisterDRep(kFirst);
  CHECK(f.account(kFirst).drep == DRep{DRep::Kind::AlwaysNoConfidence});
}

TEST_CASE("at protocol 9 a delegation made before its DRep registered outlives that DRep") {
  Fixture f(9);
  f.addAccount(kAlice);
  delegateVote(f.state, kAlice, drepOf(kFirst));
  f.registerDRep(kFirst);
  f.deregisterDRep(kFirst);
  CHECK(f.account(kAlice).drep == drepOf(kFirst));
}

TEST_CASE("protocol 10 repairs the lists of delegators, and ends delegations to nobody") {
  Fixture f(9);
  const Credential dangling = key(4);
  const Credential early = key(5);
  for (const Credential& account : {kAlice, dangling, early}) f.addAccount(account);
  delegateVote(f.state, dangling, drepOf(key(9)));
  delegateVote(f.state, early, drepOf(kFirst));
  f.registerDRep(kFirst);
  f.registerDRep(kSecond);
  delegateVote(f.state, kAlice, drepOf(kFirst));
  delegateVote(f.state, kAlice, drepOf(kSecond));

  f.enact(action::HardFork{{10, 0}});
  REQUIRE(f.state.protocol() == 10);
  CHECK_FALSE(f.account(dangling).drep);
  CHECK(f.account(early).drep == drepOf(kFirst));
  f.deregisterDRep(kFirst);
  CHECK_FALSE(f.account(early).drep);
  CHECK(f.account(kAlice).drep == drepOf(kSecond));
}

TEST_CASE("from protocol 11 a candidate for the committee cannot vote") {
  for (const u32 protocol : {10, 11}) {
    Fixture f(protocol);
    f.propose(action::UpdateCommittee{.added = {{kFirst, 120}}});
    f.certify(cert::AuthorizeHotKey{kFirst, kSecond});
    const ActionId id = f.propose(action::Info{});
    CHECK_NOTHROW(f.vote(asMember(Fixture::kHot), id));
    CHECK_BREAKS((protocol == 11 ? "UnelectedCommitteeVoters" : ""), f.vote(asMember(kSecond), id));
  }
}

TEST_CASE("the parameters that may not be zero grow with the protocol") {
  for (const u32 protocol : {9, 10, 11}) {
    Fixture f(protocol);
    CHECK_BREAKS((protocol >= 10 ? "MalformedProposal" : ""),
                 f.propose(changeOf(ParamKey::CoinsPerUtxoUnit, &ProtocolParams::coinsPerUtxoUnit, 0)));
    CHECK_BREAKS((protocol >= 11 ? "MalformedProposal" : ""),
                 f.propose(changeOf(ParamKey::OptimalPoolCount, &ProtocolParams::optimalPoolCount, 0)));
  }
}

TEST_CASE("a chain of hard forks cannot reach past the next major version") {
  Fixture f(10);
  const ActionId next = f.propose(action::HardFork{{11, 0}});
  CHECK_NOTHROW(f.propose(action::HardFork{{11, 1}}, next));
  CHECK_BREAKS("ProposalCantFollow", f.propose(action::HardFork{{12, 0}}, next));
  CHECK_BREAKS("InvalidPrevGovActionId", f.propose(action::HardFork{{11, 1}}, f.propose(action::Info{})));
}

TEST_CASE("a proposal's accounts are on this network") {
  Fixture f(10);
  const RewardAccount foreign{1, Fixture::kProposer};
  CHECK_BREAKS("ProposalProcedureNetworkIdMismatch",
               f.submit({.proposals = {{Fixture::kProposalDeposit, foreign, action::Info{}}}}));
  CHECK_BREAKS("TreasuryWithdrawalsNetworkIdMismatch", f.propose(action::TreasuryWithdrawals{{{foreign, 1}}}));
}

TEST_CASE("protocol 9 has only parameter changes, hard forks and information, and any return account") {
  Fixture f(9);
  for (const Action& later :
       {Action(action::NoConfidence{}), Action(action::UpdateCommittee{}), Action(action::NewConstitution{}),
        Action(action::TreasuryWithdrawals{{{{0, kAlice}, 1}}})}) {
    CHECK_BREAKS("DisallowedProposalDuringBootstrap", f.propose(later));
  }
  CHECK_NOTHROW(f.submit({.proposals = {{Fixture::kProposalDeposit, {0, kAlice}, action::Info{}}}}));
}

TEST_CASE("a vote renews a DRep") {
  Fixture f(10);
  f.registerDRep(kFirst);
  const ActionId id = f.propose(action::Info{});
  f.passEpochs(2);
  CHECK(f.state.governance.dreps.at(kFirst).expiry == 120);
  f.vote(asDRep(kFirst), id, Vote::Abstain);
  CHECK(f.state.governance.dreps.at(kFirst).expiry == 122);
}

TEST_CASE("pools vote on neither the constitution, nor withdrawals, nor parameters outside the security group") {
  Fixture f(10);
  f.addPool(kFirst, 1);
  const auto voteOn = [&f](const Action& action) { f.vote(asPool(kFirst), f.propose(action)); };
  CHECK_BREAKS("DisallowedVoters", voteOn(action::NewConstitution{}));
  CHECK_BREAKS("DisallowedVoters", voteOn(action::TreasuryWithdrawals{{{{0, kFirst}, 1}}}));
  CHECK_BREAKS("DisallowedVoters", voteOn(changeOf(ParamKey::KeyDeposit, &ProtocolParams::keyDeposit, 1)));
  CHECK_NOTHROW(voteOn(changeOf(ParamKey::MinFeeA, &ProtocolParams::minFeeA, 1)));
}

TEST_CASE("at protocol 9 DReps vote only on information") {
  Fixture f(9);
  f.registerDRep(kFirst);
  CHECK_NOTHROW(f.vote(asDRep(kFirst), f.propose(action::Info{})));
  CHECK_BREAKS("DisallowedVotesDuringBootstrap", f.vote(asDRep(kFirst), f.propose(action::HardFork{{10, 0}})));
}

TEST_CASE("a DRep that leaves and returns in one transaction loses the votes that it casts in it") {
  Fixture f(10);
  f.registerDRep(kFirst);
  const ActionId id = f.propose(action::Info{});
  f.submit({.certificates = {cert::DeregisterDRep{kFirst, Fixture::kDRepDeposit},
                             cert::RegisterDRep{kFirst, Fixture::kDRepDeposit}},
            .votes = {{asDRep(kFirst), {{id, Vote::Yes}}}}});
  CHECK(f.state.governance.proposals.at(id).votes.empty());
}

}  // namespace
}  // namespace perdix::ledger::governance
