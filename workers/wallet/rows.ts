// What each event meant to an account. Rewards are income when they are paid, so a withdrawal only moves the account's
// own money. Fees and deposits are what the ledger charged, never a guess from a difference.
import type { AccountTransaction, StakeState } from '../account-types';
import type { Amount, Assets } from '../types';
import type { Row, RowKind } from './wallet-api';

/** A row before its place in a history is known. */
export type Event = Omit<Row, 'balance'>;

const NOTHING = { fee: '0', deposit: '0', refund: '0', withdrawn: '0', assets: {} } satisfies Partial<Row>;

function kindOf(transaction: AccountTransaction, amount: bigint, locked: bigint): RowKind {
  const { valid, funding, assets, mint } = transaction;
  if (!valid) return funding === 'foreign' ? 'received' : 'collateralLost';

  // Tokens that somebody else's transaction minted for the account were simply received.
  const minted = funding === 'foreign' ? [] : Object.entries(mint);
  const matched = minted.filter(([asset, quantity]) => BigInt(assets[asset] ?? 0) * BigInt(quantity) > 0n);
  if (matched.length > 0) return matched.some(([, quantity]) => BigInt(quantity) > 0n) ? 'mint' : 'burn';

  const flows = [amount, ...Object.values(assets).map(BigInt)];
  const [gave, got] = [flows.some((flow) => flow < 0n), flows.some((flow) => flow > 0n)];
  if (gave) return got ? 'traded' : 'sent';
  if (got) return 'received';
  if (locked !== 0n) return locked > 0n ? 'deposit' : 'refund';
  if (BigInt(transaction.withdrawn) > 0n) return 'withdrawal';
  return transaction.certificates.length > 0 ? 'delegation' : 'own';
}

export function transactionEvent(transaction: AccountTransaction): Event {
  const { id, slot, time, epoch, assets, withdrawn, funding } = transaction;
  const fee = funding === 'own' ? (transaction.fee ?? '0') : '0';
  // Anybody can pay for a certificate about the account's stake key.
  const { deposit, refund } = funding === 'foreign' ? NOTHING : transaction;
  const locked = BigInt(deposit) - BigInt(refund);
  const net = BigInt(transaction.lovelace) - BigInt(withdrawn);
  const amount = net + BigInt(fee) + locked;
  const figures = { net: String(net), amount: String(amount), fee, deposit, refund, withdrawn, assets };
  return { id, kind: kindOf(transaction, amount, locked), slot, time, epoch, ...figures, transaction };
}

const CREDIT_KINDS = {
  reward: 'reward',
  instantReward: 'reward',
  treasuryWithdrawal: 'received',
  poolDepositRefund: 'refund',
  proposalRefund: 'refund',
} as const;

export function creditEvent(credit: StakeState['credits'][number]): Event {
  const { slot, time, epoch, lovelace } = credit;
  const kind = CREDIT_KINDS[credit.kind];
  const figures = kind === 'refund' ? { amount: '0', refund: lovelace } : { amount: lovelace };
  return { ...NOTHING, id: `${credit.kind}-${epoch}`, kind, slot, time, epoch, net: lovelace, ...figures, credit };
}

export function openingEvent(when: Pick<Row, 'slot' | 'time' | 'epoch'>, lovelace: Amount, assets: Assets): Event {
  return { ...NOTHING, id: 'opening', kind: 'opening', ...when, net: lovelace, amount: lovelace, assets };
}

/** Oldest first. Events of one slot keep their order. */
export function inOrder(events: Event[]): Row[] {
  let balance = 0n;
  return events
    .toSorted((left, right) => left.slot - right.slot)
    .map((event) => ({ ...event, balance: String((balance += BigInt(event.net))) }));
}
