// A store in OPFS that begins at a snapshot, through kills of the browser and forks at the tip. The figures for preview
// come from a replay that shares no code with ours.
import { cpSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { decompress } from 'fzstd';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../cli/browser/chromium.ts';
import { startServer } from '../../cli/serve/server.ts';
import { withEngine } from '../../workers/platform/node/client.ts';
import { forkOf, readBlocks, withInventedBlocks } from '../support/blocks.js';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { addChunk, publishInPieces } from '../support/forged.js';
import { PAYEE, streamOf, withForge } from '../support/forks.js';
import { fromGenesis, holdingHost, snapshotOf } from '../support/head-start.js';
import { killerOf } from '../support/killing.js';
import { chunkFile, editManifest, manifestOf } from '../support/mirror.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { EVENTUALLY, Tab, buildTabPage } from '../support/tabs.js';

let server;
beforeAll(async () => void (server = await startServer({ app: await buildTabPage(), port: 0 })));
afterAll(() => server?.close());

async function stopAfter(starting) {
  const started = await starting;
  onTestFinished(started.stop);
  return started;
}

const urlOf = async ({ path }) => (await stopAfter(host(dirname(path)))).url + basename(path);

/** One profile, in a browser that can be killed. */
class Visitor {
  #profile = scratch();
  #kill;

  async arrive() {
    const browser = (this.browser = await launchChromium(this.#profile));
    onTestFinished(() => browser.close());
    this.tab = await this.open(browser.pages()[0]);
    this.#kill = await killerOf(browser);
    return this;
  }

  async open(page) {
    const tab = new Tab(page);
    await page.goto(server.url);
    await tab.call('open', { store: 'chain', threads: 2 });
    return tab;
  }

  call = (...call) => this.tab.call(...call);
  status = () => expect.poll(() => this.call('status'), EVENTUALLY);

  /** Within so many milliseconds. Resolves with the status that the next launch finds. */
  async crash(withinMs) {
    await sleep(Math.random() * withinMs);
    await this.#kill();
    await this.arrive();
    const status = await this.call('status');
    expect(status?.damage ?? null).toBeNull();
    return status;
  }
}

describeWithData('preview from a snapshot in mid-epoch', () => {
  const SLOT = 900_000;
  const network = { name: 'preview' };
  let chain, wallets, mirror, snapshot;

  beforeAll(async () => {
    [chain, wallets] = ['chain', 'wallets'].map((name) => readJson(dataPath(`expected/preview-${name}.json`)));
    mirror = await publishInPieces(dataPath('chains/preview'), 8);
    snapshot = await fromGenesis({ network, sources: [mirror], validation: 'consensus', toSlot: SLOT }, snapshotOf);
  }, 600_000);

  /** Nobody has preview's keys, so this longer fork of the last blocks is one with bad signatures. */
  async function rivalMirror() {
    const folder = scratch();
    cpSync(mirror, folder, { recursive: true });
    const { chunks } = manifestOf(folder);
    const blocks = readBlocks(Buffer.from(decompress(readFileSync(chunkFile(folder, chunks.pop())))));
    const fork = streamOf(withInventedBlocks(forkOf(blocks, blocks.length - 3), 2));
    await withEngine((engine) => addChunk(engine, folder, chunks, fork), 1);
    editManifest(folder, (manifest) => Object.assign(manifest, { chunks }));
    return folder;
  }

  async function expectBalances(visitor) {
    const { tip, utxos, utxoLovelace } = chain;
    expect(await visitor.call('status')).toMatchObject({ tip, utxos, utxoLovelace });
    for (const [id, { lovelace, utxos, assets, rewardBalance }] of Object.entries(wallets)) {
      const found = await visitor.call('history', id);
      expect([found.lovelace, found.utxos, found.assets, found.rewardBalance], id).toEqual([
        lovelace,
        utxos,
        assets,
        rewardBalance,
      ]);
    }
  }

  async function expectEverything(visitor) {
    await expectBalances(visitor);
    const counts = { blocks: 59_315, transactions: 21_299, verified: { scripts: 3_361 } };
    expect(await visitor.call('status')).toMatchObject({ ...counts, validation: 'full', start: { state: 'proven' } });
    const epochs = await visitor.call('epochs');
    expect(epochs).toMatchObject(chain.epochs);
    expect(epochs.map(({ pools }) => pools)).toEqual(chain.epochs.map(({ pools }) => pools));
    for (const [id, { transactions, ...rest }] of Object.entries(wallets)) {
      const history = await visitor.call('history', id);
      expect(history).toMatchObject(rest);
      expect(history.missingBefore).toBeUndefined();
      // Ours also lists those that only carry the ID's certificate or withdrawal.
      const moving = new Set(transactions.map((transaction) => transaction.id));
      const moves = (entry) => moving.has(entry.id) || entry.lovelace !== '0' || !id.startsWith('stake');
      expect(history.transactions.filter(moves)).toMatchObject(transactions);
    }
  }

  test('has the balances before the proof, and everything after it', { timeout: 900_000 }, async () => {
    const [visitor, source] = await Promise.all([new Visitor().arrive(), stopAfter(holdingHost(mirror))]);
    // The file is picked in a tab that does not run the engine.
    const other = await visitor.open(await visitor.browser.newPage());
    await other.call('pick', await urlOf(snapshot));
    await other.call('begin', 'sync', { network, sources: [source.url], follow: true, prove: 'later' });
    const heard = (what) => expect.poll(async () => (await other.call('heard', 'sync'))[what], EVENTUALLY);
    const start = { state: 'provisional', digest: snapshot.digest, voucher: { kind: 'file', name: 'picked.snapshot' } };
    await heard('caughtUp').toMatchObject({ tip: chain.tip, start });
    await expectBalances(visitor);
    expect(Math.min(...source.asked())).toBeGreaterThanOrEqual(snapshot.slot);

    await visitor.call('pauseProof', false);
    await heard('progress').toMatchObject({ proof: { state: 'replaying' } });
    await expect
      .poll(async () => (await other.call('heard', 'sync')).caughtUp.start.state, { timeout: 600_000 })
      .toBe('proven');
    await expectEverything(visitor);
    expect(source.asked().toSorted((a, b) => a - b)).toEqual(manifestOf(mirror).chunks.map(({ lastSlot }) => lastSlot));
  });

  test('and so it has when killed in both phases, with a rival fork at the tip', { timeout: 1_800_000 }, async () => {
    const [visitor, source] = await Promise.all([new Visitor().arrive(), stopAfter(holdingHost(mirror))]);
    const options = { network, sources: [source.url], startFrom: { from: await urlOf(snapshot) }, follow: true };
    const reaches = (slotOf, slot) =>
      expect
        .poll(async () => slotOf(await visitor.call('status')) ?? 0, { ...EVENTUALLY, timeout: 600_000 })
        .toBeGreaterThan(slot);

    source.hold(0, Infinity);
    await visitor.call('begin', 'sync', options);
    await visitor.crash(500);

    // The source holds the rest back, so there is always work to lose.
    for (const limit of [1_100_000, 1_200_000]) {
      source.hold(limit, Infinity);
      await visitor.call('begin', 'sync', options);
      await reaches((status) => status?.tip.slot, limit - 190_000);
      expect(await visitor.crash(1000)).toMatchObject({ start: { state: 'provisional', provenToSlot: 0 } });
    }

    const rival = await stopAfter(holdingHost(await rivalMirror()));
    options.sources.push(rival.url);
    for (const limit of [300_000, 550_000, 800_000]) {
      for (const each of [source, rival]) each.hold(limit, snapshot.slot);
      await visitor.call('begin', 'sync', options);
      await reaches(({ start }) => start.provenToSlot, limit - 250_000);
      const { start } = await visitor.crash(2000);
      expect(start.state).toBe('provisional');
      expect(start.provenToSlot).toBeGreaterThan(limit - 250_000);
      await expectBalances(visitor);
    }

    // While the ledgers are compared, or the proof takes over.
    for (const each of [source, rival]) each.hold();
    await visitor.call('begin', 'sync', options);
    await reaches(({ start }) => start.provenToSlot, snapshot.slot - 1);
    await visitor.crash(1500);

    const result = await visitor.call('sync', { ...options, follow: false });
    expect(result).toMatchObject({ outcome: 'done', sources: [{ state: 'serving' }, { state: 'setAside' }] });
    await expectEverything(visitor);
  });
});

test('valid forks at the tip, and kills, during the proof', { timeout: 600_000 }, () =>
  withForge(async (forge) => {
    const { network } = forge;
    const at = await forge.grow(await forge.grow(forge.origin, 4), 240, { pay: 7_000_000 });
    let [base, shown] = [await forge.grow(at, 20), undefined];
    const live = await forge.liveMirror();
    await live.show((shown = await forge.grow(base, 3)));
    const snapshot = await fromGenesis({ network, sources: [live.folder], toSlot: at.tip.slot }, snapshotOf);
    const [visitor, source] = await Promise.all([new Visitor().arrive(), stopAfter(holdingHost(live.folder))]);
    const options = { network, sources: [source.url], startFrom: { from: await urlOf(snapshot) }, follow: true };

    async function switchFork(pay) {
      const fork = await forge.fork(base, shown, 5, { pay });
      await live.show(fork);
      await visitor.status().toMatchObject({ tip: fork.tip, rollback: { toSlot: base.tip.slot } });
      base = fork;
      await live.show((shown = await forge.grow(base, 3)));
      await visitor.status().toMatchObject({ tip: shown.tip });
    }

    source.hold(at.blocks[120].slot, snapshot.slot);
    for (const pay of [1_000_000, 2_000_000]) {
      await visitor.call('begin', 'sync', options);
      await visitor.status().toMatchObject({ tip: shown.tip });
      await switchFork(pay);
      expect(await visitor.crash(200)).toMatchObject({ tip: shown.tip, start: { state: 'provisional' } });
    }
    await visitor.call('begin', 'sync', options);
    source.hold();
    await switchFork(3_000_000);
    await visitor.status().toMatchObject({ tip: shown.tip, start: { state: 'proven' } });
    await switchFork(4_000_000);

    const answers = async (call) => [await call('history', PAYEE.address), await call('epochs')];
    const truth = await fromGenesis({ network, sources: [live.folder] }, (client) =>
      answers((method, ...args) => client[method](...args)),
    );
    expect(truth[0].lovelace).toBe('17000000');
    expect(await answers(visitor.call)).toEqual(truth);
    await live.mirror.close();
  }),
);
