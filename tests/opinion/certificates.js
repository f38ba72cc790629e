// Certificates and governance items as the Conway CDDL spells them.
import { Tagged } from 'cborg';
import { ADA } from '../support/transactions.js';
import { hash256 } from './owners.js';
import { DEPOSIT, LEAST_POOL_COST } from './parameters.js';

export const ANCHOR = ['https://example.invalid/anchor', Buffer.alloc(32, 1)];
export const ALWAYS_ABSTAIN = [2];
export const VOTER = { drep: 2, scriptDRep: 3, pool: 4 };

/** None follows an earlier action, and the constitution has no script. */
export const action = {
  changeParameters: (changes) => [0, null, changes, null],
  payFromTreasury: (payments) => [2, new Map(payments), null],
  noConfidence: () => [3, null],
  updateCommittee: (removed, added, threshold) => [4, null, removed, new Map(added), threshold],
  newConstitution: (script) => [5, null, [ANCHOR, script]],
  inform: () => [6],
};

export const certificate = {
  registerAsShelley: (who) => [0, who.credential],
  deregisterAsShelley: (who) => [1, who.credential],
  delegate: (who, pool) => [2, who.credential, pool.hash],
  registerPool: (pool, { account, cost = LEAST_POOL_COST, owners = [] }) => [
    3,
    pool.hash,
    hash256(pool.hash),
    ADA,
    cost,
    new Tagged(30, [1, 20]),
    account,
    owners.map(({ hash }) => hash),
    [],
    null,
  ],
  retirePool: (pool, epoch) => [4, pool.hash, epoch],
  register: (who, deposit = DEPOSIT.key) => [7, who.credential, deposit],
  deregister: (who, refund = DEPOSIT.key) => [8, who.credential, refund],
  delegateVote: (who, drep) => [9, who.credential, drep],
  delegateBoth: (who, pool, drep) => [10, who.credential, pool.hash, drep],
  registerAndDelegate: (who, pool, deposit = DEPOSIT.key) => [11, who.credential, pool.hash, deposit],
  registerAndDelegateVote: (who, drep, deposit = DEPOSIT.key) => [12, who.credential, drep, deposit],
  registerAndDelegateBoth: (who, pool, drep, deposit = DEPOSIT.key) => [13, who.credential, pool.hash, drep, deposit],
  authorizeHotKey: (cold, hot) => [14, cold.credential, hot.credential],
  registerDRep: (who, deposit = DEPOSIT.drep) => [16, who.credential, deposit, null],
  deregisterDRep: (who, refund = DEPOSIT.drep) => [17, who.credential, refund],
  updateDRep: (who) => [18, who.credential, ANCHOR],
};
