// The command's ways to keep a store: following, wallet stores and their rescans, and mending.
import { once } from 'node:events';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { perdix, perdixText, start, storeFor, succeed } from '../support/command.js';
import { PAYEE, withForge } from '../support/forks.js';
import { withDamagedChunks } from '../support/hosts.js';
import { ifSlow } from '../support/slow.js';

let node, chain, rival;

beforeAll(() =>
  withForge(async (forge) => {
    const early = await forge.grow(forge.origin, 10);
    node = forge.node;
    chain = await forge.mirror(await forge.grow(early, 320, { pay: 7_000_000 }));
    rival = await forge.mirror(await forge.fork(early, chain, 30));
  }),
);

test.each([[[]], ...ifSlow([['--browser']])])(
  'sync --follow %j tells of blocks and forks, and ends well at Ctrl-C',
  (flags) =>
    withForge(async (forge) => {
      const { folder, mirror, show } = await forge.liveMirror();
      const base = await forge.grow(forge.origin, 20);
      const first = await forge.grow(base, 2);
      await show(first);
      const child = start([...storeFor(forge.node, ...flags).syncArgs(folder, '--follow'), '--json']);
      onTestFinished(() => child.kill());
      let log = '';
      child.stderr.on('data', (piece) => (log += piece));
      const stdout = text(child.stdout);
      const says = (words) => vi.waitFor(() => expect(log).toContain(words), { timeout: 120_000 });
      await says(first.tip.hash);

      const fork = await forge.fork(base, first, 3);
      await show(fork);
      await says(fork.tip.hash);
      child.kill('SIGINT');
      const [code] = await once(child, 'close');
      expect({ code, ...JSON.parse(await stdout) }).toMatchObject({ code: 0, tip: fork.tip });
      expect(log).toContain(`rolled back 2 blocks, to slot ${base.tip.slot}`);
      expect(log.match(/The newest block is \d+ days old/g)).toHaveLength(1);
      await mirror.close();
    }),
);

test("a sync tells people each source's state, and what the chain cannot show", async () => {
  const damaged = withDamagedChunks(chain.folder);
  const { stdout } = await perdixText(...storeFor(node).syncArgs([damaged, rival.folder, chain.folder]));
  expect(stdout).toMatch(/set aside\. chunks\/\w+\.zst is damaged.*\n.*outweighed.*\n.*serving/);
  expect(stdout).toMatch(
    new RegExp(`Core tip +slot.*\nImmutable tip +slot [\\d,]+, height ${chain.tip.height - 10}\n`),
  );
  expect(stdout).toMatch(/Warning: The newest block is \d+ days old/);
});

const historyIn = async ({ data }) => (await succeed('history', PAYEE.address, '--data', data))[PAYEE.address];
const paid = () => ({ lovelace: '7000000', transactions: [{ id: chain.payment.id }] });

test('a wallet store has the whole history of an ID that it watches from the start', async () => {
  const store = storeFor(node);
  const { json } = await store.sync(chain.folder, '--keep', 'wallet', '--watch', PAYEE.address, '--memory', 256);
  expect(json).toMatchObject({ tip: chain.tip, keeping: 'wallet' });
  expect(await historyIn(store)).toMatchObject(paid());
  expect(await store.sync(chain.folder)).toMatchObject({ code: 0 });
  expect(await store.sync(chain.folder, '--keep', 'archive')).toMatchObject({ code: 2 });
});

test('a rescan finds the history of an ID that was added later, past sources that lack it', async () => {
  const store = storeFor(node);
  await store.sync(chain.folder, '--keep', 'wallet');
  const rescan = (...sources) =>
    perdix('rescan', '--data', store.data, '--watch', PAYEE.address, ...sources.flatMap((each) => ['--source', each]));
  expect(await rescan(rival.folder)).toMatchObject({ code: 1 });
  expect((await perdixText('history', PAYEE.address, '--data', store.data)).stdout).toMatch(/Warning.*rescan/);

  expect(await rescan(rival.folder, withDamagedChunks(chain.folder), chain.folder)).toMatchObject({
    code: 0,
    json: { watched: [{ missingBefore: null }] },
  });
  expect(await historyIn(store)).toMatchObject(paid());
});

test('damaged blocks are found by mend, and fetched again by it or by the next sync', async () => {
  const store = storeFor(node);
  await store.sync(chain.folder);
  const mend = (...more) => perdix('mend', '--data', store.data, ...more);
  expect(await mend()).toMatchObject({ code: 0, json: { found: null } });

  function damage() {
    for (const name of readdirSync(store.data).filter((each) => each.startsWith('chain'))) {
      const bytes = readFileSync(join(store.data, name));
      bytes[Math.floor(bytes.length / 30)] ^= 1;
      writeFileSync(join(store.data, name), bytes);
    }
  }
  const whole = { code: 0, json: { tip: chain.tip, damage: null } };
  damage();
  expect(await mend()).toMatchObject({ code: 1, json: { found: expect.any(String), damage: expect.any(String) } });
  expect(await store.sync(chain.folder)).toMatchObject(whole);
  damage();
  expect(await mend('--source', rival.folder, '--source', chain.folder)).toMatchObject(whole);
  expect(await mend()).toMatchObject({ code: 0, json: { found: null } });
  expect(await historyIn(store)).toMatchObject(paid());
});
