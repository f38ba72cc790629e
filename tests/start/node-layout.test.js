// Snapshots in the node's layout that have what the real ones in the shared data lack: transactions, tokens, datums,
// scripts, proposals of every kind, and rewards in mid-epoch.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openClient } from '../../workers/platform/node/client.ts';
import { ancillaryHost, nodeSnapshotOf } from '../support/node-snapshot.js';
import { forgeRichChain } from '../support/rich-chain.js';
import { scratch } from '../support/scratch.js';

let chain;
beforeAll(async () => {
  chain = await forgeRichChain();
});

async function startFrom(from) {
  const client = await openClient({ store: scratch(), threads: 1 });
  onTestFinished(() => client.close());
  return client.sync({ sources: [chain.source], network: chain.network, startFrom: from });
}

test.for(['bootstrap', 'early', 'conway'])("%s: the node's folder has our digest, and is proven", async (name) => {
  const { file, digest } = chain.snapshots[name];
  const result = await startFrom({ from: await nodeSnapshotOf(file, chain.network) });
  expect(result).toMatchObject({ tip: chain.tip, start: { state: 'proven', digest, voucher: { kind: 'node' } } });
});

test('so is the same folder in a signed ancillary archive', async () => {
  const { file, digest, slot } = chain.snapshots.conway;
  const { from, ancillaryKey, stop } = await ancillaryHost(await nodeSnapshotOf(file, chain.network), slot);
  onTestFinished(stop);
  const result = await startFrom({ from, ancillaryKey });
  expect(result).toMatchObject({ tip: chain.tip, start: { state: 'proven', digest, voucher: { kind: 'mithril' } } });
});

test('a ledger from before Conway cannot be written', async () => {
  await expect(nodeSnapshotOf(chain.snapshots.alonzo.file, chain.network)).rejects.toThrow('the Alonzo era');
});
