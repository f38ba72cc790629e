// For tests of a store that begins at a snapshot: a true snapshot, and a mirror that holds back the chunks before it.
import { appendFile } from 'node:fs/promises';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveSnapshot } from '../../workers/client/snapshot.ts';
import { openClient } from '../../workers/platform/node/client.ts';
import { chunkFile, manifestOf } from './mirror.js';
import { scratch } from './scratch.js';
import { host } from './server.js';

/** The snapshot at a store's tip: its `path`, `slot`, `hash` and `digest`. */
export async function snapshotOf(client) {
  const path = join(scratch(), 'ledger.snapshot');
  return { path, ...(await saveSnapshot(client, (bytes) => appendFile(path, bytes))) };
}

/** Syncs a store from genesis with these options, and resolves with what `use` makes of it. */
export async function fromGenesis(options, use) {
  const client = await openClient({ store: scratch(), threads: 2 });
  try {
    await client.sync(options);
    return await use(client);
  } finally {
    await client.close();
  }
}

/**
 * Hosts a mirror. A request for a chunk that ends in the slots given to `hold` waits until a later `hold` leaves it out.
 * `asked` lists the last slot of each chunk that was asked for.
 */
export async function holdingHost(mirror) {
  const chunkAt = (path) => manifestOf(mirror).chunks.find(({ hash }) => path === `/chunks/${hash}.zst`);
  let isHeld = () => false;
  let waiting = [];
  const server = await host(mirror, (request, response) => {
    const chunk = chunkAt(request.url);
    if (!chunk || !isHeld(chunk)) return false;
    waiting.push({ chunk, response });
    return true;
  });
  return {
    ...server,
    asked: () => server.requests.flatMap((path) => chunkAt(path)?.lastSlot ?? []),
    isBefore: (path, slot) => chunkAt(path)?.lastSlot < slot,
    waiting: () => waiting.filter(({ response }) => !response.destroyed).length,
    /** From the first slot to before the second. Without them, nothing is held. */
    hold(from, before) {
      isHeld = ({ lastSlot }) => from <= lastSlot && lastSlot < before;
      const free = waiting.filter(({ chunk }) => !isHeld(chunk));
      waiting = waiting.filter(({ chunk }) => isHeld(chunk));
      for (const { chunk, response } of free) response.end(readFileSync(chunkFile(mirror, chunk)));
    },
  };
}
