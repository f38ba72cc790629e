// A store in OPFS loses nothing when its browser is killed or its quota runs out: it ends as an undisturbed sync does.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../cli/browser/chromium.ts';
import { startServer } from '../../cli/serve/server.ts';
import { forgeShortEpochs, gatedHost, publishInPieces, stateOf, undisturbedState } from '../support/forged.js';
import { killerOf } from '../support/killing.js';
import { scratch } from '../support/scratch.js';
import { buildTabPage, Tab } from '../support/tabs.js';

const KILLS = 20;
/** Each is a chunk, a window, and so a commit. */
const EPOCHS = 120;
/** How many chunks past its last commit the engine needs to be sure of making another. */
const AHEAD = 11;
/** Chromium charges each file that is being written for at least this much. */
const QUOTA_STEP = 1024 * 1024;

let server, chain, mirror, undisturbed;

beforeAll(async () => {
  const app = buildTabPage();
  chain = await forgeShortEpochs(EPOCHS);
  mirror = await publishInPieces(chain.node, 1);
  undisturbed = await undisturbedState(chain, mirror);
  server = await startServer({ app: await app, port: 0 });
});

afterAll(() => server?.close());

async function visit(profile) {
  const browser = await launchChromium(profile);
  onTestFinished(() => browser.close());
  const tab = new Tab(browser.pages()[0]);
  await tab.page.goto(server.url);
  return { browser, tab };
}

async function hostChain() {
  const source = await gatedHost(mirror);
  onTestFinished(source.stop);
  return { source, options: { sources: [source.url], network: chain.network } };
}

const open = (tab) => tab.call('open', { store: 'chain', threads: 2 });
const stateIn = (tab) => stateOf((...call) => tab.call(...call), chain);

test(`${KILLS} kills of the browser in mid-sync`, { timeout: 900_000 }, async () => {
  const profile = scratch();
  const { source, options } = await hostChain();
  let { browser, tab } = await visit(profile);
  let [height, epoch] = [-1, 0];

  await open(tab);
  for (let round = 0; round < KILLS; round++) {
    const kill = await killerOf(browser);
    // The source holds the rest back, so no sync can finish however fast it is.
    const released = epoch + AHEAD;
    expect(released).toBeLessThan(source.chunks.length);
    source.release(released);
    await tab.call('begin', 'sync', options);
    const seen = await tab.call('commitAbove', height);
    expect(await tab.call('heard', 'sync')).toMatchObject({ ended: false });
    // So that the kills do not all fall at one point of a commit.
    await sleep((round * 7) % 20);
    await kill();

    ({ browser, tab } = await visit(profile));
    await open(tab);
    const status = await tab.call('status');
    expect(status.damage).toBeNull();
    expect(seen.height).toBeGreaterThan(height);
    expect(status.tip.height).toBeGreaterThanOrEqual(seen.height);
    [height, epoch] = [status.tip.height, status.epoch];
    // There was still work to lose.
    expect(status.tip.slot).toBeLessThan(source.chunks[released - 1].lastSlot);
  }

  source.release();
  expect(await tab.call('sync', options)).toMatchObject({ outcome: 'done' });
  expect(await stateIn(tab)).toEqual(undisturbed);
});

test('a quota that runs out, again and again', async () => {
  const { source, options } = await hostChain();
  const { browser, tab } = await visit(scratch());
  const session = await browser.newCDPSession(tab.page);
  const origin = new URL(server.url).origin;
  const allow = (quotaSize) => session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
  const full = { kind: 'storage', trouble: 'full', message: expect.stringContaining('quota is full') };
  source.release();

  const { transactions } = undisturbed.histories[chain.stakeAddress];

  async function expectAnswers(tip) {
    expect(await tab.call('status')).toMatchObject({ tip, damage: null });
    const past = transactions.filter(({ slot }) => slot <= tip.slot);
    expect((await tab.call('history', chain.stakeAddress)).transactions).toEqual(past);
  }

  // From too little for the genesis files, a step at a time, so that it runs out at many points of a sync.
  const stops = new Set();
  let tip;
  await open(tab);
  for (let quota = 2000; stops.size < 4; quota += QUOTA_STEP) {
    await allow(quota);
    await expect(tab.call('sync', options)).rejects.toMatchObject(full);
    tip = (await tab.call('status'))?.tip;
    if (!tip) continue;
    stops.add(tip.height);
    await expectAnswers(tip);
  }

  // The store opens and answers with no room at all.
  await allow(1);
  await tab.page.reload();
  await open(tab);
  await expectAnswers(tip);
  await expect(tab.call('sync', options)).rejects.toMatchObject(full);

  await allow(undefined);
  expect(await tab.call('sync', options)).toMatchObject({ outcome: 'done' });
  expect(await stateIn(tab)).toEqual(undisturbed);
});
