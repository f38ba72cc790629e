// What outlives a removed wallet: its payments that could still enter a block. People remove and restore a wallet whose
// payment seems stuck, and then pay again, so the restored wallet must still know of the first one.
import type { OpenRecords } from '../../records/records';
import { unlessFault } from '../../records/table';
import { couldEnter } from './repeats';
import { sentIn, type SentRecord } from './sent-records';

const DAY_MS = 86_400_000;
/** A rollback reaches back 36 hours at most on the public networks. */
const AFTER_EXPIRY_MS = 2 * DAY_MS;
const WITHOUT_EXPIRY_MS = 30 * DAY_MS;

/** Undefined if nothing need be kept. What is kept is neither listed nor offered. */
export function leftoverOf(record: SentRecord): SentRecord | undefined {
  if (!record.sent.some(couldEnter)) return undefined;
  const recent = record.sent.filter(({ final }) => !final);
  const ends = recent.map(({ expiresAt }) => (expiresAt ?? Date.now() + WITHOUT_EXPIRY_MS) + AFTER_EXPIRY_MS);
  return { ...record, sent: recent.map((entry) => ({ ...entry, forgotten: true })), keepUntil: Math.max(...ends) };
}

/** Deletes the leftovers whose time is up. */
export async function sweepLeftovers(records: OpenRecords): Promise<void> {
  const payments = sentIn(records);
  const isOver = (record?: SentRecord) => (record?.keepUntil ?? Infinity) < Date.now();
  for (const { scope } of (await payments.all()).filter(isOver)) {
    await payments.change(scope, (record) => (isOver(record) ? undefined : record)).catch(unlessFault);
  }
}
