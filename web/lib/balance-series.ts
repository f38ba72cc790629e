// The points of a balance chart. Each is a balance that the account really had, from its time until the next point's.
import type { AccountHistory, Row } from '../../workers/wallet';

export type BalancePoint = Pick<Row, 'time' | 'balance'>;

/** Of the changes in each such part of the span, only the last is drawn. */
const PARTS = 160;

/** The points are oldest first, from `from` or the first row, and end at `to`. It reads only the rows that it draws. */
export function balanceSeries(history: Pick<AccountHistory, 'rows'>, from: number, to: number): BalancePoint[] {
  const lastBefore = (time: number) => {
    const [row] = history.rows({ to: time });
    return row;
  };
  const [newest, [oldest]] = [lastBefore(Infinity), history.rows({ oldestFirst: true })];
  if (!newest || !oldest) return [];
  const start = Math.max(from, oldest.time);
  const end = Math.max(to, newest.time);
  const points = [{ time: end, balance: newest.balance }];
  const span = (end - start) / PARTS;
  // Times are whole milliseconds, so one more takes in a row at the start itself.
  for (let row = lastBefore(Math.max(end, start + 1)); row;) {
    points.push({ time: Math.max(row.time, start), balance: row.balance });
    if (row.time <= start) break;
    const partStart = start + Math.floor((row.time - start) / span) * span;
    row = lastBefore(Math.max(Math.min(partStart, row.time), start + 1));
  }
  return points.reverse();
}
