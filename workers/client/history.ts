// A whole history, which the engine gives in steps, so that its memory does not grow with the history's length.
import type { Engine } from '../engine/engine';
import type { History, HistoryEntry } from '../protocol/types';

/** In transactions. */
const STEP = 5000;

/** It holds for the state of the store that the last step saw. */
export async function wholeHistory(engine: Engine, id: string, gap?: number): Promise<History> {
  const transactions: HistoryEntry[] = [];
  for (let since: string | undefined; ;) {
    const { kept = 0, ...step } = await engine.call('history', { id, gap, since, limit: STEP });
    transactions.length = kept;
    for (const transaction of step.transactions) transactions.push(transaction);
    if (!('next' in step)) return { ...step, transactions };
    since = step.next;
  }
}
