// The app in a real Firefox, which allows one handle on a file, and has its own locks, quota and service workers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../cli/serve/server.ts';
import { launchFirefox } from '../support/browsers.js';
import { built } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { editedSnapshot } from '../support/false-snapshots.js';
import { forgeShortEpochs, gatedHost, publishInPieces, stateOf, undisturbedState } from '../support/forged.js';
import { PAYEE } from '../support/forks.js';
import { plainHost } from '../support/plain-host.js';
import { scratch } from '../support/scratch.js';
import { buildTabPage, EVENTUALLY, Tab } from '../support/tabs.js';
import { digitsOf, networkFiles } from '../web/visitor.js';

const profile = scratch();
let browser, chain, mirror, undisturbed;

beforeAll(async () => {
  [browser, chain] = await Promise.all([launchFirefox({ profile }), forgeShortEpochs(13)]);
  mirror = await publishInPieces(chain.node, 1);
  undisturbed = await undisturbedState(chain, mirror);
});

afterAll(() => browser?.close());

async function restart(folder, preferences) {
  await browser.close();
  browser = await launchFirefox({ profile: folder, preferences });
}

describe('the page', () => {
  /** Asks again if the page is replaced meanwhile. */
  const eventually = (look) => expect.poll(() => look().catch(String), EVENTUALLY);
  const sees = (page, text) => eventually(() => page.evaluate(() => document.body.innerText)).toContain(text);
  const find = (page, path) => page.waitForSelector(`xpath/${path}`, { timeout: EVENTUALLY.timeout });

  async function setUp(page, source) {
    await sees(page, 'Choose a network');
    await (await find(page, '//label[contains(., "Private")]')).click();
    await (await find(page, '//input[@type="file"]')).uploadFile(...networkFiles(chain.node));
    await sees(page, 'conway-genesis.json');
    const address = await find(
      page,
      '//input[@id=//label[contains(., "Mirror address")]/@for] | //label[contains(., "Mirror address")]//input',
    );
    await address.evaluate((input) => input.select());
    await address.type(source);
    await (await find(page, '//button[normalize-space(.)="Start"]')).click();
    // The page scrolls to its top just now, so a click at the link's coordinates could miss it.
    await (await find(page, '//nav/a[.="Chain"]')).evaluate((link) => link.click());
  }

  test('syncs, and after a restart looks an account up with no server at all', async () => {
    const [app, source] = await Promise.all([
      startServer({ app: built('app'), port: 0 }),
      startServer({ mirror, port: 0 }),
    ]);
    const stop = () => Promise.all([app.close(), source.close()]);
    onTestFinished(stop);
    let page = await browser.newPage();
    await page.goto(app.url);
    await sees(page, 'Ready to work offline');
    await setUp(page, source.url);
    await sees(page, 'The chain is checked');
    await find(page, `//*[@title="${chain.tip.hash}"]`);

    await stop();
    await restart(profile);
    page = await browser.newPage();
    await page.goto(app.url);
    await (await find(page, '//input[@type="search"]')).type(`${chain.stakeAddress}\n`);
    const { lovelace, transactions } = undisturbed.histories[chain.stakeAddress];
    const balance = await find(page, '//dt[normalize-space()="Balance"]/following-sibling::dd');
    expect(digitsOf(await balance.evaluate((element) => element.innerText))).toBe(lovelace);
    await find(page, `//a[contains(@href, "${transactions.at(-1).id}")]`);
    await page.close();
  });

  test('saves a snapshot', async () => {
    const folder = scratch();
    await restart(scratch(), { 'browser.download.folderList': 2, 'browser.download.dir': folder });
    const [app, source] = await Promise.all([
      startServer({ app: built('app'), port: 0 }),
      startServer({ mirror, port: 0 }),
    ]);
    onTestFinished(() => Promise.all([app.close(), source.close()]));
    const page = await browser.newPage();
    await page.goto(app.url);
    await setUp(page, source.url);
    await sees(page, 'The chain is checked');
    await (await find(page, '//nav/a[.="Storage"]')).click();
    await (await find(page, '//button[normalize-space(.)="Save a snapshot"]')).click();
    const shown = await (await find(page, '//*[@role="status"]//code')).evaluate((code) => code.innerText);
    const saved = () => readFileSync(join(folder, readdirSync(folder)[0]));
    await eventually(async () => (await editedSnapshot(saved(), () => {})).digest).toBe(shown);
    await page.close();
  });

  test('syncs from under a path of a host that sets no headers', async () => {
    const [app, source] = await Promise.all([plainHost(built('app'), '/perdix/'), startServer({ mirror, port: 0 })]);
    onTestFinished(() => Promise.all([app.stop(), source.close()]));
    const page = await browser.newPage();
    await page.evaluate((url) => void setTimeout(() => location.assign(url)), app.url);
    await setUp(page, source.url);
    await sees(page, 'The chain is checked');
    await page.close();
  });

  test('signs and sends a payment from the demo wallet', async () => {
    const demo = await startDemo();
    onTestFinished(demo.stop);
    const page = await browser.newPage();
    const click = async (name) =>
      (await find(page, `//*[self::a or self::button][normalize-space()="${name}"]`)).click();
    const type = async (label, text) =>
      (await find(page, `//*[@id=//label[normalize-space()="${label}"]/@for]`)).type(text);
    await page.goto(demo.url);
    await sees(page, 'Synced with sources');
    await click('Send ada');
    await type('Address', PAYEE.address);
    await type('Amount', '12');
    await click('Review');
    await type('Spending password', demo.password);
    await click('Sign and send');
    await sees(page, 'Confirmed');
    await page.close();
  });
});

describe('the client API', () => {
  let server;

  beforeAll(async () => (server = await startServer({ app: await buildTabPage(), port: 0 })));
  afterAll(() => server?.close());

  async function openTab(store, url = server.url) {
    const tab = await Tab.at(browser, url);
    await tab.call('open', { store, threads: 2 });
    return tab;
  }

  async function hostChain() {
    const source = await gatedHost(mirror);
    onTestFinished(source.stop);
    return { source, options: { sources: [source.url], network: chain.network } };
  }

  const stateIn = (tab) => stateOf((...call) => tab.call(...call), chain);

  test('carries a sync on when the leading tab closes, and deletes a store that is open', async () => {
    const { source, options } = await hostChain();
    const [first, second] = [await openTab('shared'), await openTab('shared')];
    source.release(source.chunks.length - 1);
    await first.call('begin', 'sync', options);
    await second.call('begin', 'sync', options);
    await second.call('commitAbove', 0);
    await first.page.close();
    source.release();
    expect(await second.call('end', 'sync')).toMatchObject({ outcome: 'done' });
    expect(await stateIn(second)).toEqual(undisturbed);
    expect((await second.call('storeState', 'shared')).bytes).toBeGreaterThan(0);

    await second.call('deleteStore', 'shared');
    expect(await second.call('status')).toBeNull();
  });

  test('reports an eviction and a full quota, answers meanwhile, and loses nothing', async () => {
    const { source, options } = await hostChain();
    source.release();
    const cramped = scratch();
    /** For all origins together. */
    const limitTo = (kibibytes) => restart(cramped, { 'dom.quotaManager.temporaryStorage.fixedLimit': kibibytes });
    const otherOrigin = server.url.replace('127.0.0.1', 'localhost');

    await limitTo(700);
    const idle = await openTab('idle', otherOrigin);
    await idle.call('sync', { ...options, toSlot: 100 });
    await idle.call('close');
    await idle.page.close();

    // Firefox makes what room it can, by deleting the origin that is not in use.
    let tab = await openTab('cramped');
    await expect(tab.call('sync', options)).rejects.toMatchObject({ kind: 'storage', trouble: 'full' });
    expect((await tab.call('epochs')).length).toBeLessThan(undisturbed.epochs.length);

    await limitTo(-1);
    const evicted = await openTab('idle', otherOrigin);
    expect(await evicted.call('evictedStores')).toEqual(['idle']);
    await expect(evicted.call('status')).rejects.toMatchObject({ trouble: 'evicted' });
    tab = await openTab('cramped');
    await tab.call('sync', options);
    expect(await stateIn(tab)).toEqual(undisturbed);
  });
});
