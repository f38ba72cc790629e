// The orders in which unspent outputs are listed.
import type { OwnOutput } from '../../workers/account-types';
import type { Account } from '../../workers/wallet/wallet-api';

export const ORDERS = { newest: 'Newest', oldest: 'Oldest', largest: 'Largest', smallest: 'Smallest' };

/** Amounts have no leading zeros, so they compare as they are: making two BigInts for each step would be slow. */
function byAmount({ lovelace: left }: OwnOutput, { lovelace: right }: OwnOutput): number {
  return left.length - right.length || (left < right ? -1 : left > right ? 1 : 0);
}

/** An output of the genesis files, or of a missing part of the history, is older than any other. */
function byAge(account: Pick<Account, 'outputs' | 'transaction'>): OwnOutput[] {
  return [...account.outputs().values()]
    .map((output) => ({ output, slot: account.transaction(output.tx)?.slot ?? -1 }))
    .sort((left, right) => left.slot - right.slot)
    .map(({ output }) => output);
}

export function ordered(account: Pick<Account, 'outputs' | 'transaction'>, order: keyof typeof ORDERS): OwnOutput[] {
  const list =
    order === 'newest' || order === 'oldest' ? byAge(account) : [...account.outputs().values()].sort(byAmount);
  return order === 'newest' || order === 'largest' ? list.reverse() : list;
}
