// Amounts, epochs and times as the exports and the page state them.
import type { ChainParameters } from '../../ledger-types';
import type { Amount } from '../../types';
import { momentOf } from '../calendar';
import type { Row } from '../wallet-api';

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
