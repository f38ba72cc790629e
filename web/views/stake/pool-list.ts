// Finding and ordering pools.
import type { PoolRow, Ratio } from '../../../workers/protocol';
import { readPoolId, tidy } from '../../../workers/wallet';
import { descending } from '../../lib/amounts';
import { idsFor, namedFirst, type Finder } from './delegates';

/** With its mean return for an epoch, if any is recorded. */
export type RatedPool = PoolRow & { returns?: { rate: number; epochs: number } };

const byMargin = ({ margin: a }: PoolRow, { margin: b }: PoolRow) =>
  descending(BigInt(b.numerator) * BigInt(a.denominator), BigInt(a.numerator) * BigInt(b.denominator));

export const ORDERS = {
  stake: { title: 'Most stake', compare: (a, b) => descending(a.stake, b.stake) },
  returns: { title: 'Best past return', compare: (a, b) => (b.returns?.rate ?? -1) - (a.returns?.rate ?? -1) },
  saturation: { title: 'Least saturated', compare: (a, b) => a.saturation - b.saturation },
  margin: { title: 'Lowest margin', compare: (a, b) => byMargin(a, b) || descending(b.cost, a.cost) },
  cost: { title: 'Lowest cost', compare: (a, b) => descending(b.cost, a.cost) || byMargin(a, b) },
  pledge: { title: 'Highest pledge', compare: (a, b) => descending(a.pledge, b.pledge) },
  blocks: { title: 'Most blocks', compare: (a, b) => b.blocks.lastEpoch - a.blocks.lastEpoch },
} satisfies Record<string, { title: string; compare(a: RatedPool, b: RatedPool): number }>;

export type Order = keyof typeof ORDERS;

/** Why delegating to it would earn less, or nothing. */
export function flawsOf({ retiring, pledge, ownerStake, saturation }: PoolRow): { title: string; text: string }[] {
  return [
    retiring !== null && {
      title: `Retires in epoch ${retiring}`,
      text: 'From then on it earns nothing, and you must choose another.',
    },
    BigInt(ownerStake) < BigInt(pledge) && {
      title: 'Pledge not met',
      text: 'At the last epoch boundary its owners held less than they pledged. While they do, it earns nothing.',
    },
    saturation > 1 && {
      title: 'Saturated',
      text: 'It has more stake than earns rewards, so each delegator gets less.',
    },
  ].filter((flaw) => flaw !== false);
}

/** A shorter text turns up by chance in the middle of an id. */
const SHORTEST_ID_PART = 6;

/** By its ticker or name, by a link, by a part of its id or of its metadata's address, or by its whole id in hex. */
export function poolsMatching<Pool extends PoolRow>(pools: Pool[], text: string, names?: Finder): Pool[] {
  const typed = tidy(text).toLowerCase();
  const sought = /^[0-9a-f]{56}$/.test(typed) ? readPoolId(typed).id : typed;
  const named = names ? idsFor(text, names).pools : [];
  const inId = (id: string) => (named.length === 0 || sought.length >= SHORTEST_ID_PART) && id.includes(sought);
  return namedFirst(
    pools,
    named,
    ({ id, metadata }) => inId(id) || Boolean(metadata?.url.toLowerCase().includes(sought)),
  );
}

/** Rounded up, so that a pool which takes anything does not seem to take nothing. */
export function marginText({ numerator, denominator }: Ratio): string {
  const hundredths = (BigInt(numerator) * 10_000n + BigInt(denominator) - 1n) / BigInt(denominator);
  return `${Number(hundredths) / 100}%`;
}
