// Amounts, epochs and times as the exports and the page state them.
import { PerdixError } from '../../client-api';
import type { ChainParameters } from '../../ledger-types';
import type { Amount } from '../../types';
import { momentOf } from '../calendar';
import type { Row } from '../wallet-api';

/** Times. `from` is included, and `to` is not. */
export interface ExportRange {
  from?: number;
  to?: number;
}

const DAY_MS = 86_400_000;

/** Exact, with all six decimals and no grouping. */
export function decimalAda(lovelace: Amount | bigint): string {
  const value = BigInt(lovelace);
  const digits = String(value < 0n ? -value : value).padStart(7, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -6)}.${digits.slice(-6)}`;
}

/** Only a staking reward has one. */
export const earnedEpoch = ({ credit }: Pick<Row, 'credit'>) =>
  credit?.kind === 'reward' ? credit.epoch - 2 : undefined;

export const tipTime = (parameters: ChainParameters) => momentOf(parameters.tip?.slot ?? 0, parameters).time;

function startOf(day: string): number {
  const time = Date.parse(`${day}T00:00:00Z`);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === day) return time;
  throw new PerdixError('input', `"${day}" is not a date like 2025-12-31.`);
}

/** From the start of one day in UTC to the end of another. Either may be left out. */
export function utcDays(first?: string, last?: string): ExportRange {
  return { from: first ? startOf(first) : undefined, to: last ? startOf(last) + DAY_MS : undefined };
}
