// Names on the demo's chain, through the wallet API.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { withEngine } from '../../workers/platform/node/client.ts';
import { describeWithData, unpack } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { listen } from '../support/server.js';
import { walletsOn } from '../support/wallets.js';

let demo;
beforeAll(async () => void (demo = await startDemo()));
afterAll(() => demo?.stop());

/** A user whose source is a relay of the demo that notes each request. */
async function user(phrase, keeping) {
  const source = await listen(async (request, response) => {
    const answer = await fetch(demo.url + request.url.slice(1));
    response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer()));
  });
  const opened = await walletsOn({ ...demo, url: source.url }, { keeping });
  onTestFinished(() => opened.close().then(source.stop));
  const account = await opened.restore(phrase);
  source.requests.length = 0;
  await opened.wallets.names.keepUp({ sources: opened.sources });
  return { ...opened, account, requests: source.requests };
}

test('two wallets with different holdings make the same requests, in either kind of store', async () => {
  const [rich, empty] = [await user(demo.phrase, 'archive'), await user(`${'abandon '.repeat(11)}about`, 'wallet')];
  const { names } = rich.wallets;
  const { pool, drep } = rich.account.stake;
  expect([names.pool(pool).ticker, names.drep(drep).name]).toEqual(['COVEY', 'Alice Hawthorn']);
  expect(empty.wallets.names.pool(pool)).toEqual(names.pool(pool));
  expect([rich.account.summary().total === '0', empty.account.summary().total]).toEqual([false, '0']);
  for (const text of ['covey', 'Covey Pool', 'hawthorn']) {
    expect(
      rich.account.rows({ text }).rows.map(({ kind }) => kind),
      text,
    ).toEqual(['deposit']);
  }
  expect(rich.account.rows({ text: 'beekeeper' }).total).toBe(0);
  expect(rich.requests[0]).toBe('/names/index.json');
  expect(rich.requests).toEqual(empty.requests);

  // The links that a publisher finds in the blocks are those that the ledger has.
  const read = (path) => readFileSync(join(dirname(demo.config), path));
  const chunks = ['manifest.json', 'tip.json'].flatMap((file) => JSON.parse(read(file)).chunks);
  const stream = Buffer.concat(chunks.map(({ hash }) => read(`chunks/${hash}.zst`)));
  const links = await withEngine((engine) => engine.call('listLinks', { byronEpochSlots: 50 }, stream), 1);
  const stated = (await rich.client.dreps()).flatMap(({ id, anchor }) =>
    anchor ? { kind: 'dreps', id, ...anchor } : [],
  );
  expect(stated.length).toBeGreaterThanOrEqual(2);
  expect(links).toEqual(expect.arrayContaining(stated));

  const [ofRich, ofEmpty] = await Promise.all([rich, empty].map(({ client }) => client.poolReturns()));
  expect(ofRich.pools.find(({ id }) => id === pool).rate).toBeGreaterThan(0);
  expect(ofEmpty.epochs.at(-1)).toBe(ofRich.epochs.at(-1));
});

describeWithData('a mainnet block with a proposal', () => {
  test('gives the anchor that a plain CBOR decoder finds in it', async () => {
    const stream = readFileSync(
      join(unpack('other-blocks/real-blocks.tar.zst'), 'real-blocks/mainnet-151351599-b9011d09.blocks'),
    );
    const links = await withEngine((engine) => engine.call('listLinks', { byronEpochSlots: 21_600 }, stream), 1);
    expect(links.filter(({ kind }) => kind === 'proposals')).toEqual([
      {
        kind: 'proposals',
        id: expect.stringMatching(/^[0-9a-f]{64}#0$/),
        url: 'ipfs://bafkreiaqno22swabd3kcqt2awtgwaucdzaagacoemxwadm3exrchhnfite',
        hash: '973452e7c4d204c883c6a9e4c311f72ad6237e827ce05e141f3374c8a04f01bc',
      },
    ]);
  });
});
