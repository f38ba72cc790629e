// The part that all trials share: a sync from nothing, which must end in the state that the forger counted.
import { runTask } from '../../worker/run-task';
import type { Client } from '../../../../workers/client';
import { deleteStore, openClient } from '../../../../workers/platform/browser';
import type { Status } from '../../../../workers/protocol';
import type { SyncOptions } from '../../../../workers/sync';
import { mirrorUrl } from '../bench';
import type { Milestone } from '../plan';

const STORE = 'bench-trial';

export type Choices = Pick<SyncOptions, 'validation' | 'keeping' | 'watch'>;

export function checkMilestone(status: Status | null, milestone: Milestone) {
  const found = { ...status, hash: status?.tip?.hash };
  for (const key of ['hash', 'blocks', 'transactions', 'utxos', 'utxoLovelace'] as const) {
    if (found[key] === milestone[key]) continue;
    throw new Error(`The store's ${key} is ${found[key]}, and the forger's is ${milestone[key]}.`);
  }
}

/** Then opens the store again, through the app's own client, for `ask`. */
export async function syncTo<Answers>(
  chain: { path: string },
  milestone: Milestone,
  choices: Choices,
  ask: (client: Client) => Promise<Answers>,
) {
  await deleteStore(STORE);
  const place = { mirror: mirrorUrl(chain), store: STORE, threads: navigator.hardwareConcurrency };
  const synced = await runTask('sync', { ...place, ...choices, toSlot: milestone.slot });
  checkMilestone(synced, milestone);
  const residentBytes = await globalThis.perdixPeakMemory?.();
  const client = await openClient({ store: STORE });
  try {
    return { ...synced, residentBytes, answers: await ask(client) };
  } finally {
    await client.close();
    await deleteStore(STORE);
  }
}
