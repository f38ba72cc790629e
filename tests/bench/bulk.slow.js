// The bulk forger's chains, at a two-hundredth of their size. The forger counts without the ledger, so a sync that
// agrees with it checks both.
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bulkChain, shapeOf, walletAccount } from '../../tools/bench/command/bulk.ts';
import { serveBenchmark } from '../../tools/bench/command/server.ts';
import { Tail } from '../../tools/bench/command/tail.ts';
import { buildEngine } from '../../tools/scripts/engine.mjs';
import { WALLET_PHRASE } from '../../tools/bench/page/plan.ts';
import { built, storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData } from '../support/data.js';
import { scratch } from '../support/scratch.js';
import { walletsOn } from '../support/wallets.js';

let forger;
beforeAll(() => {
  forger = join(buildEngine('wasm', ['bulk']), 'bulk.cjs');
});

const forge = (name, more) =>
  bulkChain(name, 1 / 200, { command: built('cli/perdix.js'), cache: scratch(), buildForger: () => forger }, more);

function expectAt({ code, json, stderr }, { slot, hash, blocks, transactions, rawSize, utxos, utxoLovelace }) {
  expect(code, stderr).toBe(0);
  const counts = { blocks, transactions, chainBytes: rawSize, utxos, utxoLovelace };
  expect(json).toMatchObject({ validation: 'full', tip: { slot, hash }, ...counts });
}

describe("the report's state", () => {
  let chain, store;
  beforeAll(() => {
    chain = forge('report');
    store = storeFor(chain.folder);
  });

  test('syncs in full, and pays its accounts', async () => {
    const { end, stakeAddresses } = chain.facts;
    // Besides the promised ones, each of the five pools has an owner with an output, and there is the faucet.
    expect(end).toMatchObject({ utxos: 20_000 + 5 + 1, accounts: 5000 + 5 });
    expectAt(await store.sync(chain.mirror), end);
    const sample = stakeAddresses.filter((_, index) => index % 50 === 0);
    const histories = Object.values(await succeed('history', ...sample, '--data', store.data));
    expect(histories.map(({ rewards }) => rewards.map(({ earnedEpoch }) => earnedEpoch))).toEqual(
      sample.map(() => [2]),
    );
  });

  test('gains its tail of full blocks one at a time', async () => {
    const { end, afterTail } = chain.facts;
    expect((afterTail.rawSize - end.rawSize) / (afterTail.blocks - end.blocks)).toBeGreaterThan(88 * 1024);
    const tail = await Tail.after(chain.mirror, join(chain.folder, 'tail'));
    const site = { mirrors: new Map([['m/', chain.mirror]]), tails: new Map([['m/', tail]]) };
    const server = await serveBenchmark(site, 0);
    onTestFinished(server.close);
    let synced;
    for (let blocks = end.blocks + 1; blocks <= afterTail.blocks; blocks++) {
      const [held, syncing] = [tail.hold(), store.sync(`${server.url}m/`)];
      const hash = await Promise.race([held, syncing]);
      tail.release();
      synced = await syncing;
      expect(synced.json).toMatchObject({ blocks, tip: { hash } });
    }
    expectAt(synced, afterTail);
  });

  test('has the bytes that caches hold, unless its seed changes', () => {
    expect(chain.facts.afterTail.hash).toBe('d678d8bff0053d7449c679391165e9f7df2b2bf44a83f1bbc63be290b88c8d09');
  });
});

describe.each([
  ['long', '9f9a051898e84a06e1a1885aa3927b8e3a706bbb47a493f25dd2e75cc0a372e3'],
  ['lifelike', '6febcb9305cc030be35fe75a88e31696f081fde48b83c03cbb38795faed6e0b9'],
])('the mainnet-shaped chain of the suite %s', (name, hash) => {
  let chain;
  beforeAll(() => {
    chain = forge(name);
  });

  test('syncs in full, with scripts, and its busiest addresses have the histories that were counted', async () => {
    const store = storeFor(chain.folder);
    const synced = await store.sync(chain.mirror);
    expectAt(synced, chain.facts.end);
    expect(synced.json.chainBytes).toBeGreaterThanOrEqual(25e6);
    expect(synced.json.verified.scripts).toBeGreaterThan(1000);
    for (const { address, transactions } of chain.facts.busy) {
      expect((await succeed('history', address, '--data', store.data))[address].transactions).toHaveLength(
        transactions,
      );
    }
  });

  test('has the bytes that caches hold, unless its seed changes', () => {
    expect(chain.facts.end.hash).toBe(hash);
  });
});

describe("the large wallet's chain", () => {
  test('syncs in full, and its phrase restores a wallet with the counts that were promised', async () => {
    const chain = forge('wallet', await walletAccount());
    const site = { mirrors: new Map([['m/', chain.mirror]]), tails: new Map() };
    const server = await serveBenchmark(site, 0);
    onTestFinished(server.close);
    const source = { url: `${server.url}m/`, config: join(chain.folder, 'config.json') };
    const { client, restore, close } = await walletsOn(source, { validation: 'full' });
    onTestFinished(close);

    const { hash, wallet } = chain.facts.end;
    expect(await client.status()).toMatchObject({ validation: 'full', tip: { hash } });
    expect(wallet).toMatchObject({ usedAddresses: 80_000 / 200, transactions: 3000 / 200, utxos: 25_000 / 200 });
    expect((await restore(WALLET_PHRASE)).summary()).toMatchObject({ ...wallet, unknownAddresses: 0 });
  });
});

describeWithData('the shape of a run', () => {
  test("has the run's published counts", () => {
    const totals = shapeOf([[dataPath('mainnet/allegra.blocks.zst')]], forger);
    expect(totals).toMatchObject({ blocks: 1500, transactions: 4267, redeemers: 0, tokens: 0 });
  });
});
