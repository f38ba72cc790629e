// A process that only reads, beside a sync that proves the store's snapshot and deletes its front.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openReader } from '../../workers/platform/node/client.ts';
import { storeFor, succeed } from '../support/command.js';
import { forgeShortEpochs, publishInPieces } from '../support/forged.js';
import { scratch } from '../support/scratch.js';

test('a reader has one whole state before, during and after the takeover', async () => {
  const { node, tip, stakeAddress } = await forgeShortEpochs(6);
  const mirror = await publishInPieces(node, 1);
  const [ordinary, started, file] = [storeFor(node), storeFor(node), join(scratch(), 'ledger.snapshot')];
  await succeed(...ordinary.syncArgs(mirror, '--to-slot', Math.floor(tip.slot / 2)));
  await succeed('snapshot', '--data', ordinary.data, '--out', file);
  await succeed(...ordinary.syncArgs(mirror));
  await succeed(...started.syncArgs(mirror, '--start-from', file, '--prove', 'later'));

  async function read(store, use) {
    const reader = await openReader({ store: store.data, threads: 1 });
    return use(reader).finally(reader.close);
  }
  const balance = await read(ordinary, (reader) => reader.balance(stakeAddress));
  async function stateOf(reader) {
    const status = await reader.status();
    expect(status).toMatchObject({ tip, damage: null });
    expect((await reader.balance(stakeAddress)).lovelace).toBe(balance.lovelace);
    return status.start.state;
  }

  await read(started, async (early) => {
    let done = false;
    const proving = started.sync(mirror).finally(() => (done = true));
    while (!done) expect(await read(started, stateOf)).toMatch(/^(provisional|proven)$/);
    expect((await proving).code).toBe(0);
    expect(readdirSync(started.data).filter((name) => name.startsWith('front-'))).toEqual([]);
    expect(await stateOf(early)).toBe('provisional');
  });
  expect(await read(started, stateOf)).toBe('proven');
});
