// When a pending transaction is offered to the sources again. Offering the same bytes twice is always safe.
import type { SentEntry } from './sent-records';

/** The last time that this tab offered a transaction. `count` says how often it has done so. */
export interface Attempt {
  time: number;
  height: number;
  count: number;
}

export interface Moment {
  time: number;
  /** Of the verified tip. */
  height: number;
  tipIsStale: boolean;
}

const FIRST_PAUSE_MS = 3000;
const LONGEST_PAUSE_MS = 60_000;

/** After so many blocks without it, a source that took a transaction has probably lost it. */
export const OVERDUE_BLOCKS = 5;

/** How many milliseconds to wait before offering it. Infinity if that depends on further blocks. */
export function waitBeforeOffer(entry: SentEntry, last: Attempt | undefined, now: Moment): number {
  const { time, height, count } = last ?? { time: entry.sentAt, height: entry.sentAfter.height, count: 1 };
  if (!entry.offerTo) return Infinity;
  // Where the tip is recent, the chain decides when it is too late.
  if (now.tipIsStale && entry.expiresAt !== null && now.time >= entry.expiresAt) return Infinity;
  if (entry.takenBy.length > 0 && now.height - height < OVERDUE_BLOCKS) return Infinity;
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS);
  // A clock that was set back must not hold it up.
  return now.time < time ? 0 : Math.max(time + pause - now.time, 0);
}
