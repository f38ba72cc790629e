// What each event meant to an account. Rewards are income when they are paid, so a withdrawal only moves the account's
// own money. Fees and deposits are what the ledger charged, never a guess from a difference.
import type { AccountChanges, AccountTransaction, DepositPurpose, StakeState } from '../protocol/account-types';
import type { Change } from '../protocol/ledger-types';
import type { Amount, Assets } from '../protocol/types';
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
  if (transaction.certificates.length > 0) return 'delegation';
  if (transaction.votes) return 'vote';
  return transaction.drepCertificates ? 'drepUpdate' : 'own';
}

/** `net` is exactly `amount − fee − deposit + refund`. */
export type Figures = Pick<Row, 'net' | 'amount' | 'fee' | 'deposit' | 'refund' | 'withdrawn' | 'assets'>;

/** For a transaction that is in the chain or pending, or that is yet to be signed. `fee` is that of all of it. */
export function figuresOf(change: Change & { fee: Amount | null }): Figures {
  const { assets, withdrawn, deposit, refund } = change;
  const fee = change.funding === 'own' ? (change.fee ?? '0') : '0';
  const net = BigInt(change.lovelace) - BigInt(withdrawn);
  const amount = net + BigInt(fee) + BigInt(deposit) - BigInt(refund);
  return { net: String(net), amount: String(amount), fee, deposit, refund, withdrawn, assets };
}

/** `unpaid` is the part of its refund for which the account's history has no deposit. */
export function transactionEvent(transaction: AccountTransaction, unpaid = 0n): Event {
  const { id, slot, time, epoch } = transaction;
  const figures = figuresOf({ ...transaction, refund: String(BigInt(transaction.refund) - unpaid) });
  const kind = kindOf(transaction, BigInt(figures.amount), BigInt(figures.deposit) - BigInt(figures.refund));
  return { id, kind, slot, time, epoch, ...figures, transaction };
}

type Credit = StakeState['credits'][number];

const REFUNDED: Partial<Record<Credit['kind'], DepositPurpose>> = {
  poolDepositRefund: 'pool',
  proposalRefund: 'proposal',
};

export function creditEvent(credit: Credit, unpaid = 0n): Event {
  const { slot, time, epoch, lovelace: net } = credit;
  const refund = REFUNDED[credit.kind] ? BigInt(net) - unpaid : 0n;
  const amount = BigInt(net) - refund;
  const isReward = credit.kind === 'reward' || credit.kind === 'instantReward';
  const kind = isReward ? 'reward' : amount > 0n ? 'received' : 'refund';
  const figures = { net, amount: String(amount), refund: String(refund) };
  return { ...NOTHING, id: `${credit.kind}-${epoch}`, kind, slot, time, epoch, ...figures, credit };
}

export function reclaimedEvent({ lovelace, ...when }: NonNullable<AccountChanges['reclaimed']>): Event {
  return { ...NOTHING, id: 'reclaimed', kind: 'sent', ...when, net: `-${lovelace}`, amount: `-${lovelace}` };
}

export function openingEvent(when: Pick<Row, 'slot' | 'time' | 'epoch'>, lovelace: Amount, assets: Assets): Event {
  return { ...NOTHING, id: 'opening', kind: 'opening', ...when, net: lovelace, amount: lovelace, assets };
}

function lockedBy({ transaction, credit }: Event): [purpose: string, change: Amount][] {
  const purpose = credit && REFUNDED[credit.kind];
  return purpose ? [[purpose, `-${credit.lovelace}`]] : transaction?.locked ? Object.entries(transaction.locked) : [];
}

/** By purpose, the deposits that the account has paid and not had back. */
type Locked = Record<string, bigint>;

/** What the rows so far have left. `locked` is null unless the history is whole: only then does it show every deposit. */
export interface Running {
  balance: bigint;
  locked: Locked | null;
}

/**
 * A stranger can pay a deposit that returns to the account. What comes back was then never the account's before. This
 * updates `locked`.
 */
function matchRefund(event: Event, locked: Locked): Event {
  let unpaid = 0n;
  for (const [purpose, change] of lockedBy(event)) {
    const left = (locked[purpose] ?? 0n) + BigInt(change);
    if (left < 0n) unpaid -= left;
    locked[purpose] = left < 0n ? 0n : left;
  }
  if (unpaid === 0n) return event;
  return event.credit ? creditEvent(event.credit, unpaid) : transactionEvent(event.transaction!, unpaid);
}

/** Events of one slot keep their order. */
const bySlot = (events: Event[]) => events.toSorted((left, right) => left.slot - right.slot);

export function lockedAfter(events: Event[], before: Locked): Locked {
  const locked = { ...before };
  for (const event of bySlot(events)) matchRefund(event, locked);
  return locked;
}

/** Oldest first. */
export function inOrder(events: Event[], before: Running = { balance: 0n, locked: null }): Row[] {
  let { balance } = before;
  const locked = before.locked && { ...before.locked };
  return bySlot(events).map((event) => ({
    ...(locked ? matchRefund(event, locked) : event),
    balance: String((balance += BigInt(event.net))),
  }));
}
