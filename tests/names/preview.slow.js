// Returns and links on the real preview chain. The rewards come from a replay that shares no code with the product.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { linksInMirror } from '../../cli/names/links.ts';
import { readPoolId } from '../../workers/wallet/delegate-ids.ts';
import { perdix, publish, succeed } from '../support/command.js';
import { dataPath, describeWithData, readJson, unpack } from '../support/data.js';
import { scratch } from '../support/scratch.js';
import { walletsOn } from '../support/wallets.js';
import { poolDocument } from './documents.js';

const EPOCH_SLOTS = 86_400;
/** Pools' reward accounts, which get the cost and the margin. */
const LEADERS = [
  'stake_test1uruf9dc3kf35aqnng5wz38kt03h9jk6y5gdszy69nppkylqdk8agr',
  'stake_test1uz3s7gd3rhe9ptechqj7z2r7l6l2gr42rv3lvu4grsdnapg88utxm',
];

describeWithData('preview', () => {
  const node = dataPath('chains/preview');
  let mirror, user;
  beforeAll(async () => {
    mirror = await publish(node);
    user = await walletsOn({ url: mirror, config: join(node, 'config.json') }, { validation: 'consensus' });
  });
  afterAll(() => user?.close());

  test("a pool's rate gives each member's reward from its stake", async () => {
    const wallets = Object.entries(readJson(dataPath('expected/preview-wallets.json')));
    let checked = 0;
    for (const [id, { transactions, rewards = [] }] of wallets.filter(([id]) => !LEADERS.includes(id))) {
      for (const { earnedEpoch, lovelace } of rewards) {
        const held = transactions.filter(({ slot }) => slot < (earnedEpoch - 1) * EPOCH_SLOTS);
        const stake = held.reduce((sum, entry) => sum + Number(entry.lovelace), 0);
        const history = await user.client.poolHistory(readPoolId((await user.client.balance(id)).pool).hash);
        const row = history.find(({ epoch }) => epoch === earnedEpoch);
        // The ledger rounds each reward down.
        expect(Math.floor(row.rate * stake + 0.001), id).toBe(Number(lovelace));
        checked++;
      }
    }
    expect(checked).toBe(8);
  });

  test('the mean is of the epochs that each pool lists, and each pool that had stake lists its epoch', async () => {
    const { epochs, pools } = await user.client.poolReturns();
    expect(epochs[0]).toBe(12);
    for (const { id, rate, epochs: count } of pools) {
      const rates = (await user.client.poolHistory(readPoolId(id).hash)).flatMap((row) => row.rate ?? []);
      expect(rates).toHaveLength(count);
      expect(rate).toBeCloseTo(rates.reduce((sum, it) => sum + it) / count, 11);
    }
    for (const [hash, stake] of Object.entries(readJson(dataPath('expected/preview-chain.json')).epochs[12].pools)) {
      const [{ epoch, memberStake }] = await user.client.poolHistory(hash);
      expect([epoch, BigInt(memberStake) <= BigInt(stake)]).toEqual([12, true]);
    }
  });

  test("the links in a mirror's blocks are those of the ledger, and a second look reads nothing", async () => {
    const [find, { signal }] = [linksInMirror(mirror, 4320), new AbortController()];
    const links = await find({ list: [] }, signal);
    const stated = (await user.client.pools()).flatMap(({ id, metadata }) =>
      metadata ? { kind: 'pools', id, ...metadata } : [],
    );
    expect(stated.length).toBeGreaterThan(20);
    expect(links.list).toEqual(expect.arrayContaining(stated));
    expect(await find(links, signal)).toBe(links);
  });

  test('publish --names takes registry entries, and no document that the chain does not name', async () => {
    const given = join(unpack('wallet/cip26.tar.zst'), 'cip26');
    writeFileSync(join(given, 'pool.json'), poolDocument('FAKE'));
    const { names } = await succeed('publish', node, '--out', mirror, '--names', given);
    expect(names).toMatchObject({ pools: 0, registry: 61 });
    await user.wallets.names.download({ sources: [mirror] });
    const policy = '16fdd33c86af604e837ae57d79d5f0f1156406086db5f16afb3fcf51';
    const { logo, ...entry } = readJson(join(given, `${policy}44474f4c44.json`));
    expect([user.wallets.names.registryEntry(`${policy}.44474f4c44`), typeof logo]).toEqual([entry, 'object']);
    expect((await perdix('publish', node, '--out', mirror, '--names', join(scratch(), 'none'))).code).toBe(2);
  });
});
