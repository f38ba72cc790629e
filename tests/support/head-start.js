// For tests of a store that begins at a snapshot: a true snapshot, and a mirror that holds back the chunks before it.
import { appendFile } from 'node:fs/promises';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { saveSnapshot } from '../../workers/client/snapshot.ts';
import { openClient } from '../../workers/platform/node/client.ts';
import { chunkFile, manifestOf } from './mirror.js';
import { scratch } from './scratch.js';
import { host, listen } from './server.js';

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

/** Writes a file into a folder of its own, and returns its path. */
export function fileOf(name, bytes) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

/** A source in front of a live one, such as the demo. Requests for blocks wait until `release`, and all others pass. */
export async function withholding({ url }) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  async function pass(request, response) {
    const { method } = request;
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
    if (method === 'OPTIONS') return response.end();
    if (request.url.startsWith('/chunks/')) await released;
    const sent = method === 'POST' && { body: await buffer(request), headers: { 'Content-Type': 'application/cbor' } };
    const answer = await fetch(url + request.url.slice(1), { method, ...sent });
    response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer()));
  }
  const server = await listen((request, response) => pass(request, response).catch(() => response.destroy()));
  return { ...server, release };
}
