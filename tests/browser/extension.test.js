// The built extension on the demo network, from its installation on. Each test goes on from where the last one left off.
/* global chrome */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import verifyDataSignature from '@cardano-foundation/cardano-verify-datasignature';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { unzipSync } from 'fflate';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { NO_DEFAULTS } from '../support/chromium.js';
import { startDemo } from '../support/demo.js';
import { EXTENSION, Extension, PLAIN_HOST, serveSite, Site } from '../support/extension.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { withHostSettings } from '../support/static-app.js';
import { SOON } from '../web/visitor.js';

const failure = (code) => ({ error: { code, info: expect.any(String) } });
const [INVALID, INTERNAL, REFUSED, ACCOUNT_CHANGE] = [-1, -2, -3, -4].map(failure);
const STRANGER = CSL.EnterpriseAddress.new(0, CSL.Credential.from_keyhash(CSL.Ed25519KeyHash.from_hex('ab'.repeat(28))))
  .to_address()
  .to_bech32();
const MESSAGE = 'Log in to the test site';
const PAYLOAD = Buffer.from(MESSAGE).toString('hex');

const profile = scratch();
let demo, host, otherHost, launch, extension, site, address;

beforeAll(async () => {
  const blank = listen((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('Another site'));
  const launched = blank.then(({ url }) => {
    const folder = withHostSettings('extension', NO_DEFAULTS);
    launch = () => Extension.launch(profile, { folder, settings: { publicSources: [`mithril:${url}{network}`] } });
    return launch();
  });
  [demo, host, otherHost, extension] = await Promise.all([startDemo({ behind: 9 }), serveSite(), blank, launched]);
});
afterEach(() => expect(extension.faults).toEqual([]));
afterAll(() => Promise.all([extension?.browser.close(), demo?.stop(), host?.stop(), otherHost?.stop()]));

const balance = async () =>
  BigInt(
    CSL.Value.from_hex((await site.call('getBalance')).result)
      .coin()
      .to_str(),
  );
const askToSign = () => extension.prompt(() => site.call('signData', address.to_hex(), PAYLOAD));

async function sign(prompt) {
  await prompt.type('Spending password', demo.password);
  return prompt.answer('Sign');
}

/** The service worker only listens to what the engine tells its tabs, and so does nothing to make it sync. */
async function expectSyncWithNoPage() {
  await extension.worker.evaluate(() => {
    globalThis.slot = 0;
    globalThis.channel = new BroadcastChannel('perdix-store:demo');
    globalThis.channel.onmessage = ({ data }) => data.type === 'committed' && (globalThis.slot = data.status.tip.slot);
  });
  const { tip } = await demo.advance(1);
  await expect.poll(() => extension.worker.evaluate(() => globalThis.slot), SOON).toBeGreaterThanOrEqual(tip.slot);
  expect(extension.pages()).toEqual([]);
}

test('the zip holds what the folder does, and the manifest asks for little', () => {
  const zipped = unzipSync(readFileSync(join(EXTENSION, '../perdix-extension.zip')));
  const entries = readdirSync(EXTENSION, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map((entry) => relative(EXTENSION, join(entry.parentPath, entry.name)));
  expect(Object.keys(zipped)).toEqual(names.sort());
  for (const name of names) expect(readFileSync(join(EXTENSION, name)).equals(zipped[name]), name).toBe(true);
  const manifest = JSON.parse(readFileSync(join(EXTENSION, 'manifest.json'), 'utf8'));
  expect(manifest.permissions).toEqual(['offscreen', 'unlimitedStorage', 'alarms']);
  expect(Object.keys(manifest).filter((key) => /permissions|web_accessible/.test(key))).toEqual(['permissions']);
});

test('opens its set-up when installed, joins the demo, and leaves the engine to the offscreen document', async () => {
  await expect.poll(() => extension.pages('index.html'), SOON).toHaveLength(1);
  const visitor = extension.visit(extension.pages()[0]);
  // The page may have read its settings before the test's were in place.
  await visitor.page.reload();
  const offered = () => visitor.page.getByLabel('Mirror address').inputValue();
  await visitor.choose('Preview');
  await expect.poll(offered, SOON).toBe(`mithril:${otherHost.url}preview`);
  const empty = await extension.open('popup.html');
  await empty.sees('No network yet');
  await empty.page.close();

  await visitor.choose('Demo');
  await visitor.type('The demo’s address', demo.url);
  await visitor.press('Open the demo');
  await visitor.reaches('Demo wallet');
  await visitor.sees('Synced with sources');
  const { held } = await visitor.page.evaluate(() => navigator.locks.request('own', () => navigator.locks.query()));
  const holderOf = (lock) => held.find(({ name }) => name === lock).clientId;
  expect(holderOf('perdix-store:demo')).not.toBe(holderOf('own'));
  await visitor.page.close();
});

test('syncs with no page open, and again after the browser restarts', async () => {
  await expectSyncWithNoPage();
  await extension.browser.close();
  extension = await launch();
  await expectSyncWithNoPage();
});

test('shows a site its name beside other wallets, and nothing more until the user agrees', async () => {
  site = await Site.at(extension.browser, host.url);
  expect(await site.page.evaluate(() => JSON.parse(JSON.stringify(window.cardano)))).toEqual({
    other: {},
    perdix: {
      name: 'Perdix',
      icon: expect.stringMatching(/^data:image\/svg\+xml;base64,/),
      apiVersion: '1',
      supportedExtensions: [{ cip: 95 }, { cip: 103 }],
    },
  });
  expect(await site.isEnabled()).toBe(false);

  const many = () => Promise.allSettled(Array.from({ length: 50 }, () => window.cardano.perdix.enable()));
  const prompt = await extension.prompt(() => site.run(many));
  await prompt.reaches('Connect this site?');
  await prompt.sees(site.origin);
  expect(await prompt.violations()).toEqual([]);
  expect(extension.pages()).toHaveLength(1);
  const { result } = await prompt.answer('Decline');
  expect(result.map(({ reason }) => ({ error: reason }))).toEqual(Array(50).fill(REFUSED));
  expect(await site.isEnabled()).toBe(false);
});

test('warns of an old tip, and tells a site no balance while the sync is unfinished', async () => {
  const badge = () => extension.worker.evaluate(() => chrome.action.getBadgeText({}));
  const other = await Site.at(extension.browser, host.url.replace('127.0.0.1', 'localhost'));
  const prompt = await extension.prompt(() => other.enable());
  await prompt.sees(/The newest block is \d+ minutes old/);
  await prompt.answer('Connect');
  expect(await other.call('getBalance')).toHaveProperty('result');
  expect(await badge()).toBe('!');

  const visitor = await extension.open('index.html#/chain');
  await visitor.press('Pause');
  await expect.poll(() => other.call('getBalance'), SOON).toEqual(INTERNAL);
  expect(await other.call('getNetworkId')).toEqual({ result: 0 });
  await demo.advance(6);
  await visitor.press('Resume');
  await expect.poll(badge, SOON).toBe('');
  expect(await other.call('getBalance')).toHaveProperty('result');
  await Promise.all([visitor.page.close(), other.page.close()]);
});

test('Lucid connects, reads the balance, and makes a payment that is confirmed', async () => {
  const { protocolParams } = JSON.parse(readFileSync(join(dirname(demo.config), 'shelley-genesis.json'), 'utf8'));
  const connect = `async (rules) => void (window.lucid = await (await import('/lucid.js')).connect(rules))`;
  expect(await (await extension.prompt(() => site.run(connect, protocolParams))).answer('Connect')).toEqual({});
  expect(await site.isEnabled()).toBe(true);
  await site.enable();
  const held = async () => {
    const amounts = await site.page.evaluate(async () =>
      (await window.lucid.wallet().getUtxos()).map((it) => it.assets),
    );
    return amounts.reduce((sum, { lovelace }) => sum + lovelace, 0n);
  };
  address = CSL.Address.from_bech32(await site.page.evaluate(() => window.lucid.wallet().address()));
  const before = (await held()) + 7_000_000n;
  await demo.pay(address.to_bech32(), 7_000_000);
  await expect.poll(held, SOON).toBe(before);
  expect(await balance()).toBe(before);

  const pay = async (to) => {
    const built = await window.lucid.newTx().pay.ToAddress(to, { lovelace: 12_345_678n }).complete();
    const signed = await built.sign.withWallet().complete();
    return { id: await signed.submit(), cbor: signed.toCBOR() };
  };
  const prompt = await extension.prompt(() => site.run(pay, STRANGER));
  await prompt.reaches('Sign this transaction?');
  await prompt.sees('12.345678');
  expect(await prompt.violations()).toEqual([]);
  const { id, cbor } = (await sign(prompt)).result;
  const transaction = CSL.FixedTransaction.from_hex(cbor);
  expect(id).toBe(transaction.transaction_hash().to_hex());

  // The popup's rows come from validated blocks alone.
  const popup = await extension.open('popup.html');
  await popup.card('Recent activity').locator(`a[href*="${id}"]`).waitFor();
  const after = before - 12_345_678n - BigInt(transaction.body().fee().to_str());
  const shown = BigInt(await popup.figure('Spendable')) + BigInt(await popup.figure('Held with your tokens'));
  // The site is not told of the 5 ada that are kept aside as collateral.
  expect([await held(), shown]).toEqual([after, after + 5_000_000n]);
  expect(await popup.violations()).toEqual([]);
  const opened = extension.browser.waitForEvent('page');
  await popup.follow('Receive ada');
  await extension.visit(await opened).sees('Your address');
  await Promise.all(extension.pages().map((page) => page.close()));

  const draft = async (to) =>
    (await window.lucid.newTx().pay.ToAddress(to, { lovelace: 2_000_000n }).complete()).toCBOR();
  const unsigned = await site.page.evaluate(draft, STRANGER);
  expect(await site.call('submitTx', unsigned)).toEqual(failure(2));
  const closed = await extension.prompt(() => site.call('signTx', unsigned));
  await closed.reaches('Sign this transaction?');
  await closed.page.close();
  expect(await closed.outcome).toEqual(failure(2));
});

test('signs data that another library verifies, in a prompt that outlives the service worker', async () => {
  const prompt = await askToSign();
  await prompt.sees(MESSAGE);
  expect(await prompt.violations()).toEqual([]);
  const session = await extension.browser.newCDPSession(prompt.page);
  await prompt.sees('Synced with sources');
  const stopped = new Promise((resolve) =>
    session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
      if (versions.some(({ runningStatus }) => runningStatus === 'stopped')) resolve();
    }),
  );
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await stopped;

  const { signature, key } = (await sign(prompt)).result;
  expect(verifyDataSignature(signature, key, MESSAGE, address.to_bech32())).toBe(true);
  expect(verifyDataSignature(signature, key, `${MESSAGE}!`, address.to_bech32())).toBe(false);
  expect(await (await askToSign()).answer('Decline')).toEqual(failure(3));
});

test('has the whole API, with CIP-95 for a site that asks for it', async () => {
  expect(await site.call('getExtensions')).toEqual({ result: [] });
  await site.enable({ extensions: [{ cip: 95 }, { cip: 9999 }] });
  expect(await site.call('getExtensions')).toEqual({ result: [{ cip: 95 }] });
  expect(await site.call('getNetworkId')).toEqual({ result: 0 });
  const [stakeKey] = (await site.call('cip95.getRegisteredPubStakeKeys')).result;
  const stake = CSL.RewardAddress.new(0, CSL.Credential.from_keyhash(CSL.PublicKey.from_hex(stakeKey).hash()));
  expect(stake.to_address().to_bech32()).toBe(demo.stakeAddress);
  expect(await site.call('getRewardAddresses')).toEqual({ result: [stake.to_address().to_hex()] });
  const lists = [
    'getUnusedAddresses',
    'getCollateral',
    'experimental.getCollateral',
    'cip95.getUnregisteredPubStakeKeys',
  ];
  for (const name of lists) expect(await site.call(name), name).toEqual({ result: expect.any(Array) });
  for (const name of ['getChangeAddress', 'cip95.getPubDRepKey']) {
    expect(await site.call(name), name).toEqual({ result: expect.stringMatching(/^[0-9a-f]{64,}$/) });
  }
  const { length } = (await site.call('getUtxos')).result;
  expect(await site.call('getUtxos', undefined, { page: 999, limit: 1 })).toEqual({ error: { maxSize: length } });
  expect(await site.call('signTx', 'not hex')).toEqual(INVALID);
  expect(await site.call('submitTx', '00'.repeat(1 << 20))).toEqual(INVALID);
});

test('gives nothing to other origins, frames and forged messages', async () => {
  /** Makes a call as the injected script does, with whatever else the page likes to add. */
  const forge = (call) =>
    new Promise((resolve) => {
      addEventListener('perdix:reply', ({ detail }) => resolve(JSON.parse(detail)), { once: true });
      dispatchEvent(new CustomEvent('perdix:call', { detail: JSON.stringify({ id: -1, params: [], ...call }) }));
    });
  const { result: connection } = await site.page.evaluate(forge, { method: 'enable' });
  const stolen = { method: 'getBalance', connection, origin: site.origin, sender: { origin: site.origin } };
  expect(await site.page.evaluate(forge, stolen)).toHaveProperty('result');

  const other = await Site.at(extension.browser, otherHost.url);
  expect(await other.isEnabled()).toBe(false);
  expect(await other.page.evaluate(forge, stolen)).toMatchObject(REFUSED);
  const privileged = `Promise.all([
    chrome.runtime.sendMessage({ type: 'prompt', id: 'x' }),
    new Promise((end) => {
      const port = chrome.runtime.connect({ name: 'store:{"store":"demo"}' });
      port.onMessage.addListener(end);
      port.onDisconnect.addListener(() => end('cut off'));
    }),
    typeof chrome.storage,
    indexedDB.databases(),
    fetch(chrome.runtime.getURL('prompt.html')).then(() => 'read', () => 'hidden'),
  ])`;
  expect(await other.asContentScript(privileged)).toEqual([
    expect.stringMatching(/^Only/),
    'cut off',
    'undefined',
    [],
    'hidden',
  ]);

  // The approved origin in a frame, of another site and of its own.
  for (const { page } of [other, site]) {
    const embed = (src) =>
      new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src, onload })));
    await page.evaluate(embed, host.url);
    expect(await page.frames()[1].evaluate(() => Object.keys(window.cardano))).toEqual(['other']);
  }

  await other.page.goto(`${host.url}sandboxed`);
  expect(await other.enable()).toEqual(REFUSED);
  expect(await other.page.evaluate(forge, stolen)).toMatchObject(REFUSED);
  await other.page.goto(host.url.replace('127.0.0.1', PLAIN_HOST));
  expect(await other.page.evaluate(() => Object.keys(window.cardano))).toEqual(['other']);
  expect(extension.pages()).toEqual([]);
  await other.page.close();
});

test('fails what waited when the offscreen document ends, and starts another', async () => {
  const prompt = await askToSign();
  await prompt.sees(MESSAGE);
  await prompt.page.evaluate(() => void chrome.offscreen.closeDocument());
  expect(await prompt.outcome).toEqual(INTERNAL);
  const before = await balance();
  await demo.pay(address.to_bech32(), 3_000_000);
  await expect.poll(balance, SOON).toBe(before + 3_000_000n);
});

test('tells a site that its account has changed, and cuts it off at once when it is disconnected', async () => {
  const visitor = await extension.open('index.html');
  await visitor.createWallet({ name: 'Savings', password: demo.password });
  await visitor.follow('Sites');
  const row = visitor.row(site.origin);
  await row.getByRole('combobox').selectOption('Savings');
  await expect.poll(() => site.call('getBalance'), SOON).toEqual(ACCOUNT_CHANGE);
  expect(await site.enable()).toEqual({});
  expect(await balance()).toBe(0n);
  expect(await visitor.violations()).toEqual([]);

  address = CSL.Address.from_hex((await site.call('getChangeAddress')).result);
  const prompt = await askToSign();
  await prompt.sees(MESSAGE);
  await row.getByRole('button', { name: 'Disconnect' }).click();
  expect(await prompt.outcome).toEqual(REFUSED);
  expect(await site.call('getBalance')).toEqual(REFUSED);
  expect(await site.isEnabled()).toBe(false);
  await row.waitFor({ state: 'detached' });
  await visitor.page.close();
});

test('asks again on another network, and forgets the sites of a wallet that is removed', async () => {
  await (await extension.prompt(() => site.enable())).answer('Connect');
  const visitor = await extension.open('index.html#/setup');
  // Like Mithril's bucket, this source has no CORS headers.
  const source = await listen(async ({ url }, response) => {
    const passed = await fetch(new URL(url, demo.url));
    response.writeHead(passed.status).end(Buffer.from(await passed.arrayBuffer()));
  });
  onTestFinished(source.stop);
  await visitor.fillInPrivate(dirname(demo.config), { source: source.url });
  await visitor.pressStart();
  await expect.poll(() => site.call('getBalance'), SOON).toEqual(ACCOUNT_CHANGE);
  expect(await site.isEnabled()).toBe(false);
  const prompt = await extension.prompt(() => site.enable());
  await prompt.sees('Account on Private');
  await prompt.answer('Connect');
  await expect.poll(() => site.call('getBalance'), SOON).toEqual({ result: '00' });

  await visitor.openWallet('Savings');
  await visitor.turnTo('Manage');
  await visitor.press('Remove the wallet');
  await visitor.page.getByLabel('To confirm').fill('Savings');
  await visitor.press('Remove it');
  await expect.poll(() => site.call('getBalance'), SOON).toEqual(REFUSED);
  await visitor.follow('Sites');
  await visitor.row(host.url.replace('127.0.0.1', 'localhost').slice(0, -1)).waitFor();
  await visitor.row(site.origin).waitFor({ state: 'detached' });
  await visitor.page.close();
});
