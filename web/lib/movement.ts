// What a transaction meant to one owner. Rewards were income when they were earned, so a withdrawal only moves the
// owner's own money: it is taken out of the change to their outputs.
import type { HistoryEntry, Transaction } from '../../workers/types';

export const DIRECTIONS = {
  received: 'Received',
  sent: 'Sent',
  both: 'Sent and received',
  withdrawal: 'Reward withdrawal',
  own: 'Own transfer',
  deposit: 'Deposit paid',
  refund: 'Deposit refunded',
  collateralLost: 'Collateral lost',
  collateralReturned: 'Collateral returned',
  none: 'No change',
} as const;

export type Direction = keyof typeof DIRECTIONS;

export interface Movement {
  direction: Direction;
  /** The change to the owner's outputs and reward account together. */
  net: bigint;
  withdrawn: bigint;
}

/** A failed transaction withdraws nothing, whatever it asked for. */
export function movementOf(entry: HistoryEntry): Movement {
  const withdrawn = entry.valid ? BigInt(entry.withdrawn) : 0n;
  const net = BigInt(entry.lovelace) - withdrawn;
  return { direction: directionOf(entry, net), net, withdrawn };
}

function directionOf(entry: HistoryEntry, net: bigint): Direction {
  if (!entry.valid) return net < 0n ? 'collateralLost' : net > 0n ? 'collateralReturned' : 'none';
  // The entry alone cannot tell a fee from a payment, but rewards that stayed in the owner's outputs show as a gain.
  if (net <= 0n && BigInt(entry.lovelace) > 0n) return 'withdrawal';
  const changes = [net, ...Object.values(entry.assets).map(BigInt)];
  const gained = changes.some((change) => change > 0n);
  const lost = changes.some((change) => change < 0n);
  if (gained) return lost ? 'both' : 'received';
  return lost ? 'sent' : 'none';
}

/** Who put the money in. The fee is known to be the viewer's only if it was the `viewer` alone. */
export function fundedBy(transaction: Transaction): 'viewer' | 'shared' | 'others' {
  const own = transaction.inputs.filter((input) => input.own).length;
  const all = transaction.inputs.length + (transaction.unknownInputs?.length ?? 0);
  return own === 0 ? 'others' : own === all ? 'viewer' : 'shared';
}

/** With the whole transaction at hand, a payment to others can be told from one that stayed at home. */
export function movementIn(transaction: Transaction, change: HistoryEntry): Movement {
  const movement = movementOf(change);
  if (!transaction.valid || fundedBy(transaction) !== 'viewer') return movement;
  const paidOthers = BigInt(transaction.donation) > 0n || transaction.outputs.some((output) => !output.own);
  if (paidOthers) return movement.direction === 'withdrawal' ? { ...movement, direction: 'sent' } : movement;
  return { ...movement, direction: directionAtHome(transaction, movement) };
}

function directionAtHome({ deposits, refunds }: Transaction, { direction, net, withdrawn }: Movement): Direction {
  if (BigInt(deposits) !== BigInt(refunds)) return BigInt(deposits) > BigInt(refunds) ? 'deposit' : 'refund';
  if (withdrawn > 0n) return 'withdrawal';
  // A gain came from a reward account that is not the viewer's.
  return net > 0n ? direction : 'own';
}
