// Withdrawals, certificates, deposits and governance.
import { ADA } from '../../support/transactions.js';
import { action, ALWAYS_ABSTAIN, ANCHOR, certificate, VOTER } from '../certificates.js';
import { EPOCH } from '../ledgers.js';
import { DEPOSIT, LEAST_POOL_COST, RETIREMENT_EPOCHS } from '../parameters.js';
import { ACCOUNTS, DREP, MULTISIG, POOL, REWARDS } from '../state.js';
import { accepted, boundary, pair, refused } from './aim.js';

const { rewarded, empty, withoutDRep } = ACCOUNTS;
const offByOne = (s, spoiled) => (spoiled ? s.oneOf(-1, 1) : 0);

/** By any of the certificates that state a deposit. The ledger takes the right deposit, whatever is `stated`. */
function register(s, by, stated) {
  const drep = s.oneOf(ALWAYS_ABSTAIN, DREP.credential);
  const chosen = s.oneOf(
    certificate.register(by, stated),
    certificate.registerAndDelegate(by, POOL, stated),
    certificate.registerAndDelegateVote(by, drep, stated),
    certificate.registerAndDelegateBoth(by, POOL, drep, stated),
  );
  s.tx.certify(chosen, { by, deposit: DEPOSIT.key });
}

function deregister(s, by, refund = DEPOSIT.key) {
  s.tx.certify(s.oneOf(certificate.deregister(by), certificate.deregisterAsShelley(by)), { by, deposit: -refund });
}

function registerPool(s, terms, by = s.stranger()) {
  const deposit = by === POOL ? 0 : DEPOSIT.pool;
  s.tx.certify(certificate.registerPool(by, { account: empty.account(), ...terms }), { by, deposit });
  return by;
}

const retire = (s, by, epoch) => s.tx.certify(certificate.retirePool(by, epoch), { by });

const propose = (s, { deposit = DEPOSIT.proposal, account = empty.account(), proposed = action.inform() }) =>
  s.tx.propose(deposit, account, proposed, ANCHOR);

/** Each adds something that a key must sign, and returns the key. */
const SIGNED_ACTS = {
  'a withdrawal': (s) => (s.tx.withdraw(rewarded, REWARDS), rewarded),
  'a registration that states its deposit': (s, by = s.stranger()) => (register(s, by), by),
  'a deregistration': (s) => (deregister(s, empty), empty),
  'a delegation': (s) => (s.tx.certify(certificate.delegate(empty, POOL), { by: empty }), empty),
  "a pool's registration": (s) => registerPool(s, {}),
  "a pool's owner": (s, by = s.stranger()) => (registerPool(s, { owners: [by] }), s.tx.signers.add(by), by),
  "a DRep's update": (s) => (s.tx.certify(certificate.updateDRep(DREP), { by: DREP }), DREP),
  "a DRep's vote": (s) => (s.tx.vote(VOTER.drep, DREP, s.proposal, s.below(3)), DREP),
  "a pool's vote": (s) => (s.tx.vote(VOTER.pool, POOL, s.proposal, s.below(3)), POOL),
};

export default [
  ...Object.entries(SIGNED_ACTS).flatMap(([name, act]) =>
    pair('MissingVKeyWitnessesUTXOW', `the signature for ${name}`, (s, spoiled) => {
      const signer = act(s);
      if (spoiled) s.tx.signers.delete(signer);
    }),
  ),
  accepted("Shelley's registration, which needs no witness", (s) =>
    s.tx.certify(certificate.registerAsShelley(s.stranger()), { deposit: DEPOSIT.key }),
  ),

  ...pair('WithdrawalsNotInRewardsCERTS', 'the amount withdrawn', (s, spoiled) =>
    s.tx.withdraw(rewarded, REWARDS + offByOne(s, spoiled)),
  ),
  ...boundary('WithdrawalsNotInRewardsCERTS', 'withdrawing from an empty account', (s, past) =>
    s.tx.withdraw(empty, past),
  ),
  refused('WithdrawalsNotInRewardsCERTS', "withdrawing from a script's account on another network", (s) => {
    s.tx.withdraw(MULTISIG, 0, 1);
    s.signMultisig(2);
  }),
  refused('ConwayWdrlNotDelegatedToDRep', 'withdrawing without a DRep', (s) => s.tx.withdraw(withoutDRep, 0)),
  refused('WithdrawalsNotInRewardsCERTS', 'withdrawing from no account', (s) => s.tx.withdraw(s.stranger(), 0)),

  ...pair('IncorrectDepositDELEG', 'the stated deposit', (s, spoiled) =>
    register(s, s.stranger(), DEPOSIT.key + offByOne(s, spoiled)),
  ),
  ...pair('IncorrectDepositDELEG', 'the stated refund', (s, spoiled) =>
    s.tx.certify(certificate.deregister(empty, DEPOSIT.key + offByOne(s, spoiled)), {
      by: empty,
      deposit: -DEPOSIT.key,
    }),
  ),
  refused('ValueNotConservedUTxO', 'a deposit or a refund is miscounted', (s) => {
    s.oneOf(
      () => register(s, s.stranger()),
      () => deregister(s, empty),
      () => registerPool(s, {}),
      () => propose(s, {}),
    )();
    s.tx.deposits += offByOne(s, true);
  }),
  refused('AccountAlreadyRegistered', 'registering again', (s) => register(s, empty)),
  refused('AccountAlreadyRegistered', 'registering twice at once', (s) => {
    const by = s.stranger();
    s.tx.certify(certificate.registerAsShelley(by), { deposit: DEPOSIT.key });
    register(s, by);
  }),
  accepted('registering and deregistering at once', (s) => {
    const by = s.stranger();
    register(s, by);
    deregister(s, by);
  }),
  accepted('deregistering and registering at once', (s) => {
    deregister(s, empty);
    register(s, empty);
  }),
  refused('StakeKeyNotRegisteredDELEG', 'deregistering no account', (s) => deregister(s, s.stranger(), 0)),
  refused('StakeKeyNotRegisteredDELEG', 'delegating no account', (s) => {
    const by = s.stranger();
    s.tx.certify(s.oneOf(certificate.delegate(by, POOL), certificate.delegateVote(by, ALWAYS_ABSTAIN)), { by });
  }),
  refused('StakeKeyNotRegisteredDELEG', 'delegating after deregistering', (s) => {
    deregister(s, empty);
    s.tx.certify(certificate.delegate(empty, POOL));
  }),
  ...pair('StakeKeyHasNonZeroAccountBalanceDELEG', 'withdrawing the rewards to deregister', (s, spoiled) => {
    deregister(s, rewarded);
    if (!spoiled) s.tx.withdraw(rewarded, REWARDS);
  }),
  ...pair('DelegateeStakePoolNotRegisteredDELEG', 'the pool delegated to', (s, spoiled) =>
    s.tx.certify(certificate.delegate(empty, spoiled ? s.stranger() : registerPool(s, {})), { by: empty }),
  ),
  ...pair('DelegateeDRepNotRegisteredDELEG', 'the DRep delegated to', (s, spoiled) =>
    s.tx.certify(certificate.delegateVote(empty, (spoiled ? s.stranger() : DREP).credential), { by: empty }),
  ),

  ...boundary('StakePoolCostTooLowPOOL', "a pool's cost", (s, past) =>
    registerPool(s, { cost: LEAST_POOL_COST - past }),
  ),
  ...pair('WrongNetworkPOOL', "a pool's reward account", (s, spoiled) =>
    registerPool(s, { account: empty.account(+spoiled) }),
  ),
  ...pair('ValueNotConservedUTxO', 'no deposit for a pool that registers again', (s, spoiled) => {
    registerPool(s, {}, POOL);
    if (spoiled) s.tx.deposits += DEPOSIT.pool;
  }),
  accepted('one deposit for a pool that registers twice at once', (s) => {
    registerPool(s, { cost: 2 * LEAST_POOL_COST }, registerPool(s, {}));
    s.tx.deposits -= DEPOSIT.pool;
  }),
  refused('StakePoolNotRegisteredOnKeyPOOL', 'retiring no pool', (s) => retire(s, s.stranger(), EPOCH + 1)),
  ...boundary('StakePoolRetirementWrongEpochPOOL', 'the earliest retirement', (s, past) =>
    retire(s, POOL, EPOCH + 1 - past),
  ),
  ...boundary('StakePoolRetirementWrongEpochPOOL', 'the latest retirement', (s, past) =>
    retire(s, POOL, EPOCH + RETIREMENT_EPOCHS + past),
  ),

  ...pair('ConwayDRepIncorrectDeposit', "a DRep's stated deposit", (s, spoiled) => {
    const by = s.stranger();
    s.tx.certify(certificate.registerDRep(by, DEPOSIT.drep + offByOne(s, spoiled)), { by, deposit: DEPOSIT.drep });
  }),
  ...pair('ConwayDRepIncorrectRefund', "a DRep's stated refund", (s, spoiled) => {
    const refund = DEPOSIT.drep + offByOne(s, spoiled);
    s.tx.certify(certificate.deregisterDRep(DREP, refund), { by: DREP, deposit: -refund });
  }),
  refused('ConwayDRepAlreadyRegistered', 'a DRep registers again', (s) =>
    s.tx.certify(certificate.registerDRep(DREP), { by: DREP, deposit: DEPOSIT.drep }),
  ),
  refused('ConwayDRepNotRegistered', 'no DRep is updated', (s, by = s.stranger()) =>
    s.tx.certify(certificate.updateDRep(by), { by }),
  ),
  refused('ConwayCommitteeIsUnknown', 'a stranger authorizes a hot key', (s, by = s.stranger()) =>
    s.tx.certify(certificate.authorizeHotKey(by, s.stranger()), { by }),
  ),
  refused('VotersDoNotExist', 'a stranger votes', (s) =>
    s.tx.vote(s.oneOf(VOTER.drep, VOTER.pool), s.stranger(), s.proposal, 1),
  ),
  refused('GovActionsDoNotExist', 'a vote on nothing', (s) => s.tx.vote(VOTER.drep, DREP, [s.bytes(32), 0], 1)),
  ...pair('ProposalDepositIncorrect', "a proposal's deposit", (s, spoiled) =>
    propose(s, { deposit: DEPOSIT.proposal + offByOne(s, spoiled) }),
  ),
  refused('ProposalReturnAccountDoesNotExist', 'a deposit would return to no account', (s) =>
    propose(s, { account: s.stranger().account() }),
  ),
  refused('ProposalProcedureNetworkIdMismatch', 'a deposit would return to another network', (s) =>
    propose(s, { account: empty.account(1) }),
  ),
  ...pair('ZeroTreasuryWithdrawals', 'a proposal to pay from the treasury', (s, spoiled) =>
    propose(s, { proposed: action.payFromTreasury([[empty.account(), spoiled ? 0 : ADA]]) }),
  ),
  refused('ConwayTreasuryValueMismatch', 'the treasury is misstated', (s) => (s.tx.fields.treasury = 1 + s.below(ADA))),
];
