// Checks a transaction by the ledger's rules, in the light of those that the account has already sent.
import type { Client } from '../../client/client-api';
import type { TransactionCheck } from '../../protocol/ledger-types';
import type { CheckOptions } from '../../protocol/types';
import { WalletError } from '../../base/wallet-errors';
import type { Account } from '../wallet-api';
import { PendingState } from './pending-state';
import { payoutsOf } from './payouts';
import { placeOf } from './places';
import { Conflicts, twinsOf } from './repeats';
import type { SentEntry } from './sent-records';

/** A check that had the account as its viewer. */
export type AccountCheck = TransactionCheck & Required<Pick<TransactionCheck, 'effect'>>;

export interface Checked {
  check: AccountCheck;
  /** A twin is an earlier transaction that makes the same payment. These conflict with it, so only one is paid. */
  repeated: SentEntry[];
  /** The twins that could be paid as well. */
  paidAgain: SentEntry[];
  /** The account as the check saw it: after the pending transactions that it does not repeat. */
  pendingState: PendingState;
}

const REWARDS_CHANGED = 'It must withdraw exactly all of the rewards, and they have changed.';

/** The ledger's own words name slots and hashes. These are the rules that a sound draft can come to break by waiting. */
const PLAIN_REASONS: Record<string, string> = {
  BadInputsUTxO: 'An output that it spends is gone, or is held by a pending transaction.',
  OutsideValidityIntervalUTxO: 'It has expired, or is not valid yet.',
  WithdrawalsNotInRewardsCERTS: REWARDS_CHANGED,
  ShelleyIncompleteWithdrawals: REWARDS_CHANGED,
  ConwayIncompleteWithdrawals: REWARDS_CHANGED,
  StakeKeyNonZeroAccountBalanceDELEG: REWARDS_CHANGED,
  StakeKeyHasNonZeroAccountBalanceDELEG: REWARDS_CHANGED,
};

export function refusalOf({ rule, message }: NonNullable<TransactionCheck['violation']>): WalletError {
  const reason = PLAIN_REASONS[rule];
  const text = reason ? `. ${reason} (${rule})` : ` (${rule}): ${message}`;
  return new WalletError('ruleBroken', `The network would refuse this transaction${text}`, { rule });
}

interface Options extends Pick<CheckOptions, 'after' | 'afterUnsigned' | 'unsigned'> {
  /** The ids of drafts that were meant as separate payments. Such a one never takes the place of a twin. */
  separate: ReadonlySet<string>;
}

export async function checkAmongSent(
  cbor: string,
  sent: SentEntry[],
  account: Account,
  client: Client,
  { after = [], afterUnsigned, unsigned, separate }: Options,
): Promise<Checked> {
  const { owner: viewer, gap } = account.info;
  const checkAfter = async ({ ready }: PendingState) => {
    const options = { after: [...ready.map((entry) => entry.cbor), ...after], afterUnsigned, unsigned, viewer, gap };
    return (await client.checkTransaction(cbor, options)) as AccountCheck;
  };
  const pendingState = new PendingState(account, sent);
  const check = await checkAfter(pendingState);

  // An input that a pending transaction holds is among the unknown ones.
  const spent = [...check.inputs, ...check.unknownInputs].map(placeOf);
  const payouts = spent.some((place) => pendingState.output(place)) ? payoutsOf(check, account) : [];
  const twins = twinsOf(payouts, sent).filter(({ id }) => id !== check.id);
  if (separate.has(check.id)) return { check, repeated: [], paidAgain: twins, pendingState };

  const [repeated, paidAgain]: [SentEntry[], SentEntry[]] = [[], []];
  const conflicts = new Conflicts(sent, account, client);
  for (const twin of twins) {
    const places = await conflicts.with(twin);
    (!places || spent.some((place) => places.has(place)) ? repeated : paidAgain).push(twin);
  }
  if (!repeated.some((twin) => pendingState.ready.includes(twin))) return { check, repeated, paidAgain, pendingState };

  const instead = new PendingState(account, sent, repeated);
  return { check: await checkAfter(instead), repeated, paidAgain, pendingState: instead };
}
