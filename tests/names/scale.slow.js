// Names at mainnet's scale fit their files, and are all found again. It prints the figures of docs/reference/names.md.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NamesFolder } from '../../cli/names/names-folder.ts';
import { entryIn } from '../../cli/names/registry.ts';
import { openNames } from '../../workers/names/names.ts';
import { recordsIn } from '../../workers/platform/node/records.ts';
import { filesAt } from '../../workers/platform/node/sources.ts';
import { scratch } from '../support/scratch.js';
import { anchorDocument, hashOf, poolDocument } from './documents.js';

const hex = (bytes) => randomBytes(bytes).toString('hex');
const many = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const byHash = (texts) => new Map(texts.map((text) => [hashOf(text), text]));

function registryEntry() {
  const publicKey = hex(32);
  const signed = (value) => ({ sequenceNumber: 0, value, signatures: [{ signature: hex(64), publicKey }] });
  const properties = {
    name: signed(hex(8)),
    ticker: signed(hex(2)),
    url: signed(hex(16)),
    description: signed(hex(60)),
  };
  return entryIn(JSON.stringify({ subject: hex(34), policy: hex(42), ...properties, decimals: signed(6) }));
}

test('3,000 pools, 1,500 DReps, 150 proposals and 8,000 tokens', async () => {
  const documents = {
    pools: byHash(many(3000, (number) => poolDocument(`P${number}`, { description: hex(80) }))),
    dreps: byHash(
      many(1500, (number) => anchorDocument({ givenName: `D${number}`, objectives: hex(500), more: hex(1500) })),
    ),
    proposals: byHash(many(150, (number) => anchorDocument({ title: `A${number}`, rationale: hex(10_000) }))),
    registry: new Map(many(8000, registryEntry)),
  };
  const [mirror, records] = [scratch(), recordsIn(scratch())];
  writeFileSync(join(mirror, 'manifest.json'), '');
  await new NamesFolder(mirror, false).write(documents);
  const stated = (kind) => [...documents[kind].keys()].map((hash) => ({ id: hash, hash }));
  const client = {
    status: async () => ({}),
    governanceActions: async () => [],
    documentHashes: async () => ({ pools: stated('pools'), dreps: stated('dreps') }),
  };
  const [first, later] = many(2, () =>
    openNames({ client, records, network: '', filesAt, closing: new AbortController().signal }),
  );

  async function cpuMs(work) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    return Math.round((user + system) / 1000);
  }
  const index = JSON.parse(readFileSync(join(mirror, 'names/index.json')));
  console.log({
    bytes: Object.keys(documents).map((kind) => `${kind} ${index[kind].reduce((sum, { size }) => sum + size, 0)}`),
    downloadMs: await cpuMs(() => first.download({ sources: [mirror] })),
    launchMs: await cpuMs(() => later.refresh()),
    findMs: await cpuMs(() => later.find('p29')),
  });
  const lookUps = { pools: later.pool, dreps: later.drep, proposals: later.anchor, registry: later.registryEntry };
  for (const [kind, lookUp] of Object.entries(lookUps)) {
    expect(
      [...documents[kind].keys()].filter((key) => !lookUp(key)),
      kind,
    ).toEqual([]);
  }
});
