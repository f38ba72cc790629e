// A wallet as cardano-wallet describes it: its balances, its delegation, and how far it has synced.
import type { StakeState } from '../../workers/protocol';
import { Holdings, type Account } from '../../workers/wallet';
import type { Backend } from './backend';
import { assetList, blockReference, epochInfo, lovelace, timeText } from './shapes';

type Delegation = Pick<StakeState, 'pool' | 'drep'>;

/** cardano-wallet's names for the two standing votes. */
export const STANDING_VOTES = new Map([
  ['alwaysAbstain', 'abstain'],
  ['alwaysNoConfidence', 'no_confidence'],
]);

/** A delegation counts from the start of the second epoch after its certificate. */
const DELEGATION_DELAY = 2;

/** Neither spent by a pending transaction, nor made by one. */
export function settledOutputs(account: Account) {
  return account.spending.available().filter(({ tx, index }) => account.outputs().has(`${tx}#${index}`));
}

function describeStatus({ pool, drep }: Delegation) {
  const status = pool ? (drep ? 'delegating_and_voting' : 'delegating') : drep ? 'voting' : 'not_delegating';
  return { status, target: pool, voting: drep && (STANDING_VOTES.get(drep) ?? drep) };
}

export function describeDelegation(account: Account) {
  const { parameters } = account;
  const byEpoch = new Map<number, Delegation>();
  let chosen: Delegation = {};
  for (const { epoch, certificates } of account.history().staking()) {
    for (const { action, pool = chosen.pool, drep = chosen.drep } of certificates) {
      byEpoch.set(epoch, (chosen = action === 'Deregister stake' ? {} : { pool, drep }));
    }
  }
  // The ledger has the last word: a pool or a DRep may have retired, and the genesis files can delegate too.
  byEpoch.set([...byEpoch.keys()].at(-1) ?? -Infinity, account.stake ?? {});

  const changes = [...byEpoch].map(([epoch, to]) => ({ from: epoch + DELEGATION_DELAY, to }));
  const isActive = ({ from }: { from: number }) => from <= parameters.epoch.number;
  return {
    active: describeStatus(changes.findLast(isActive)?.to ?? {}),
    next: changes
      .filter((change) => !isActive(change))
      .map(({ from, to }) => ({ ...describeStatus(to), changes_at: epochInfo(from, parameters) })),
  };
}

export function describeWallet(account: Account, backend: Backend) {
  const { wallet, info, parameters, spending } = account;
  const [available, expected] = [new Holdings(), new Holdings()];
  for (const output of settledOutputs(account)) available.add(output);
  for (const output of spending.available()) expected.add(output);
  const { rewardBalance, missingBefore } = account.summary();
  return {
    id: wallet.id,
    address_pool_gap: info.gap,
    balance: {
      available: lovelace(available.lovelace),
      reward: lovelace(rewardBalance),
      // What a pending transaction withdraws is in its change already.
      total: lovelace(expected.lovelace + BigInt(spending.stake()?.rewardBalance ?? 0)),
    },
    assets: { available: assetList(available.assets), total: assetList(expected.assets) },
    delegation: describeDelegation(account),
    name: wallet.name,
    ...(wallet.keys && { passphrase: { last_updated_at: timeText(wallet.keys.passwordChangedAt) } }),
    // Clients wait for `ready` before they pay, and a provisional store can pay long before it has the history.
    state: backend.state(parameters, account.provisional ? null : missingBefore),
    tip: blockReference(parameters.tip, parameters),
  };
}
