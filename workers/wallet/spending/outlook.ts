// An account as it will be once its pending transactions are in the chain.
import type { OwnOutput, StakeState } from '../../account-types';
import type { Sent } from '../spending-api';
import type { Account } from '../wallet-api';
import { placeOf } from './reading';
import type { SentEntry } from './sent-records';
import { without } from './without';

/** Undefined if the ledger would refuse it: a withdrawal must take the whole balance, and a deregistration leave none. */
function stakeAfter(before: StakeState, { withdrawn, stakeChanges }: SentEntry): StakeState | undefined {
  const takesAll = withdrawn !== '0' || stakeChanges.some(({ registered }) => registered === false);
  if (takesAll && withdrawn !== before.rewardBalance) return undefined;
  let stake = takesAll ? { ...before, rewardBalance: '0' } : before;
  for (const change of stakeChanges) {
    stake = { ...(change.registered === false ? without(stake, 'pool', 'drep') : stake), ...change };
  }
  return stake;
}

export class Outlook {
  /** The pending transactions that could enter the next block, in order. */
  readonly ready: SentEntry[] = [];
  /** The others, by id. They hold their inputs, and nothing else of them counts. */
  readonly blocked = new Map<string, Sent['blocked']>();
  readonly #account: Account;
  readonly #spent = new Set<string>();
  readonly #made = new Map<string, OwnOutput>();
  #stake: StakeState | null;

  constructor(account: Account, sent: SentEntry[]) {
    this.#account = account;
    this.#stake = account.stake;
    const exists = (place: string) => account.outputs().has(place) || this.#made.has(place);
    for (const entry of sent) {
      if (entry.state !== 'pending' || account.transaction(entry.id)) continue;
      for (const { place } of entry.spends) this.#spent.add(place);
      const hasInputs = entry.spends.every(({ place, whose }) => whose === 'foreign' || exists(place));
      const stake: StakeState | null | undefined = this.#stake && stakeAfter(this.#stake, entry);
      if (!hasInputs || stake === undefined) {
        this.blocked.set(entry.id, hasInputs ? 'rewardsChanged' : 'inputMissing');
        continue;
      }
      this.#stake = stake;
      this.ready.push(entry);
      for (const output of entry.makes) this.#made.set(placeOf(output), output);
    }
  }

  available(): OwnOutput[] {
    const outputs = this.#account.outputs();
    if (this.#spent.size === 0) return [...outputs.values()];
    const spent = new Set([...this.#spent].map((place) => this.output(place)));
    return [...outputs.values(), ...this.#made.values()].filter((output) => !spent.has(output));
  }

  /** Whether or not a pending transaction spends it. */
  output(place: string): OwnOutput | undefined {
    return this.#account.outputs().get(place) ?? this.#made.get(place);
  }

  isPending({ tx }: { tx: string }): boolean {
    return this.ready.some(({ id }) => id === tx);
  }

  stake(): StakeState | null {
    return this.#stake;
  }

  /** The first fresh one that no pending transaction pays. Beyond the gap, where none would be found, the last. */
  changeAddress(): string {
    const paid = new Set([...this.#made.values()].map(({ address }) => address));
    for (let skip = 0; ; skip++) {
      const { address } = this.#account.freshAddress({ role: 1, skip });
      if (!paid.has(address) || skip >= this.#account.info.gap - 1) return address;
    }
  }
}
