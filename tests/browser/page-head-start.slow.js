// The head start as a user has it: a snapshot is saved in one browser, and others begin at it. The tests run in order.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { links } from '../../web/lib/route.ts';
import * as tx from '../dapp/site.js';
import { gateTo } from '../spending/gate.js';
import { ADA, strangerAddress } from '../spending/imagined.js';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { Extension, Site } from '../support/extension.js';
import { editedSnapshot, plainOutputs } from '../support/false-snapshots.js';
import { fileOf, withholding } from '../support/head-start.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { walletsOn } from '../support/wallets.js';
import { PATIENCE, SOON, Visitor } from '../web/visitor.js';

const NOTE = /These figures are provisional: .* on the word of whoever/;
/** What must not be claimed for anything that rests on the snapshot. */
const CLAIMS = /verified|from genesis|checked in full|the chain is checked|immutable|rescan/i;

let demo, app, judge, account, saved;

beforeAll(async () => {
  [demo, app] = await Promise.all([startDemo(), serve()]);
  judge = await walletsOn(demo);
  account = await judge.restore(demo.phrase);
});
afterAll(() => Promise.all([judge?.close(), demo?.stop(), app?.stop()]));

async function arrive() {
  const visitor = await Visitor.arrive();
  onTestFinished(async () => {
    await visitor.leave();
    expect(visitor.faults).toEqual([]);
  });
  await visitor.page.goto(app.url);
  return visitor;
}

async function sourceWithheld(behind = demo) {
  const source = await withholding(behind);
  onTestFinished(source.stop);
  return source;
}

const isAccessible = async (visitor) => expect(await visitor.violations()).toEqual([]);

const mark = (visitor) => visitor.card('Provisional');
const pick = (visitor, path) => visitor.page.getByLabel('Choose the snapshot file').setInputFiles(path);

async function chooseSnapshot(visitor, source, path) {
  await visitor.fillInPrivate(dirname(demo.config), { source: source.url });
  expect(await visitor.page.getByRole('radio', { name: 'From genesis' }).isChecked()).toBe(true);
  await visitor.choose('Head start');
  await pick(visitor, path);
}

/** Leaves the visitor at the tip, with the proof paused and the demo's wallet on screen. */
async function pauseAndRestore(visitor, source) {
  await visitor.card('Proving the snapshot').waitFor(PATIENCE);
  await visitor.press('Pause the proof');
  await visitor.sees('The proof is paused');
  source.release();
  await visitor.reaches('At the tip, with a head start');
  await visitor.restoreWallet({ name: 'Payer', phrase: demo.phrase, password: demo.password });
}

async function pay(visitor, payee) {
  await visitor.turnTo('Send');
  await visitor.type('Address', strangerAddress(payee));
  await visitor.type('Amount', '10');
  await visitor.press('Review');
  await visitor.page.getByRole('dialog').getByText(NOTE).waitFor();
  await isAccessible(visitor);
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await visitor.page.getByRole('dialog', { name: 'Your transaction' }).waitFor();
  await visitor.page.keyboard.press('Escape');
}

async function showsTrueTotal(visitor) {
  await judge.sync();
  await visitor.openWallet('Payer');
  await expect.poll(() => visitor.figure('Total'), SOON).toBe(account.summary().total);
}

async function downloaded(visitor, button) {
  const [download] = await Promise.all([visitor.page.waitForEvent('download'), button.click()]);
  return fileOf(download.suggestedFilename(), readFileSync(await download.path()));
}

test('a browser that has the whole chain saves a snapshot, and shows its digest', async () => {
  const visitor = await arrive();
  await visitor.setUpPrivate(dirname(demo.config), { source: demo.url });
  await visitor.reaches('The chain is checked');
  await visitor.follow('Storage');
  const path = await downloaded(visitor, visitor.page.getByRole('button', { name: 'Save a snapshot' }));
  saved = { path, digest: await visitor.card('Save a snapshot').locator('code').innerText() };
  expect(saved.digest).toBe((await editedSnapshot(readFileSync(path), () => {})).digest);
  await isAccessible(visitor);
});

test('a snapshot that cannot be used leaves a way on, also after a reload', async () => {
  const visitor = await arrive();
  await visitor.fillInPrivate(dirname(demo.config), { source: demo.url });
  await visitor.choose('Head start');
  await visitor.pressStart();
  expect(await visitor.alert()).toBe('Choose the snapshot first.');
  await pick(visitor, fileOf('cut.snapshot', readFileSync(saved.path).subarray(0, -100)));
  await visitor.pressStart();
  expect(await visitor.alert()).toMatch(/The snapshot could not be used.*cut short/s);
  await isAccessible(visitor);

  await visitor.press('Choose another snapshot');
  await pick(visitor, saved.path);
  await visitor.type('Digest, if you have it', 'ab'.repeat(32));
  await isAccessible(visitor);
  await visitor.press('Start');
  await expect.poll(visitor.alert, SOON).toMatch(/The snapshot could not be used.*digest/s);

  await visitor.page.reload();
  await visitor.sees('Choose the snapshot again');
  await isAccessible(visitor);
  await pick(visitor, saved.path);
  // The digest that was pasted before the reload still counts.
  await expect.poll(visitor.alert, SOON).toMatch(/The snapshot could not be used.*digest/s);
  await visitor.press('Start from genesis');
  await visitor.follow('Chain');
  await visitor.reaches('The chain is checked');
  expect(await mark(visitor).count()).toBe(0);
});

test('another browser begins at it, pays at once, and marks every screen until it is proven', async () => {
  const [visitor, source] = [await arrive(), await sourceWithheld()];
  await chooseSnapshot(visitor, source, saved.path);
  await visitor.type('Digest, if you have it', ` ${saved.digest.toUpperCase()} `);
  await isAccessible(visitor);
  await visitor.startChecking();
  await pauseAndRestore(visitor, source);
  await showsTrueTotal(visitor);
  await pay(visitor, 1);
  await expect
    .poll(() => judge.sync().then(() => judge.client.balance(strangerAddress(1))), SOON)
    .toMatchObject({
      lovelace: String(10n * ADA),
    });
  await showsTrueTotal(visitor);

  const [{ tip, epoch }, [pool], [drep]] = await Promise.all(
    ['status', 'pools', 'dreps'].map((ask) => judge.client[ask]()),
  );
  const wallet = new URL(visitor.page.url()).hash.replace(/\/overview$/, '');
  const subjects = {
    search: 'nothing',
    owner: { id: demo.stakeAddress },
    transaction: account.rows({ kinds: ['sent'] }).rows[0].id,
    block: tip.hash,
    pool: pool.id,
    drep: drep.id,
    token: Object.keys(account.summary().assets)[0],
    epoch,
  };
  const tabs = ['overview', 'send', 'receive', 'history', 'tokens', 'stake', 'outputs', 'settings'];
  const screens = Object.entries(links).flatMap(([name, link]) => {
    if (name === 'wallet') return tabs.map((tab) => [tab, `${wallet}/${tab}`]);
    return [[name, typeof link === 'string' ? link : link(subjects[name] ?? 'nothing')]];
  });
  for (const [name, hash] of screens) {
    await visitor.page.goto(app.url + hash);
    await mark(visitor).getByText(NOTE).waitFor();
    await expect
      .poll(() => visitor.page.getByRole('main').innerText(), SOON)
      .not.toMatch(/(Reading|Finding|Opening).*…/);
    const text = await visitor.page.locator('body').innerText();
    // The set-up is about another network.
    if (name !== 'setup') expect(text, name).not.toMatch(CLAIMS);
    if (name === 'receive') expect(text).toContain('A payment shown as received is not certain yet');
    if (name === 'history') expect(text).toContain('Earlier history arrives with the proof');
    if (name === 'stake') expect(text).toContain('Earned since the snapshot');
    if (['overview', 'owner'].includes(name)) expect(text).not.toMatch(/ADA\s+in all/);
    if (name === 'storage') expect(text).toContain('This can be done once the proof has ended');
    if (['chain', 'overview', 'receive', 'history'].includes(name)) await isAccessible(visitor);
    expect(await visitor.page.getByRole('alert').allInnerTexts(), name).toEqual([]);
  }

  await visitor.follow('Chain');
  await visitor.page.reload();
  const second = await visitor.openTab();
  for (const tab of [visitor, second]) await Promise.all([tab.sees('The proof is paused'), mark(tab).waitFor()]);
  await second.press('Resume the proof');
  for (const tab of [visitor, second]) {
    await tab.page.getByText('The snapshot is proven').waitFor(PATIENCE);
    await tab.reaches('The chain is checked');
    expect(await tab.page.locator('body').innerText()).not.toMatch(/provisional/i);
  }
  await isAccessible(second);
  await second.press('Dismiss');
  await visitor.page.getByText('The snapshot is proven').waitFor({ state: 'detached' });

  await showsTrueTotal(visitor);
  await visitor.turnTo('History');
  const shown = await visitor.history();
  expect(shown.map(({ lovelace }) => lovelace)).toEqual(
    account.rows({ limit: shown.length }).rows.map(({ net }) => net),
  );
  expect(shown.length).toBeGreaterThan(5);
});

test('a false snapshot is dropped with a report, and a label and a pending payment stay', async () => {
  const gate = await gateTo(demo);
  onTestFinished(gate.stop);
  gate.mode = 'losing';
  // It gives the wallet one small output that is a stranger's, with no stake either way.
  const ours = `60${tx.hexOf(CSL.Address.from_bech32(account.addresses({ role: 0, limit: 1 }).addresses[0].address).to_bytes()).slice(2, 58)}`;
  const { file } = await editedSnapshot(readFileSync(saved.path), (ledger) => {
    const output = plainOutputs(ledger).findLast(
      ({ address, lovelace }) => address.startsWith('60') && lovelace > 9n * ADA,
    );
    output.put({ lovelace: output.lovelace - 3n * ADA });
    output.put({ key: `${'ab'.repeat(32)}0000`, address: ours, lovelace: 3n * ADA });
  });
  const [visitor, source] = [await arrive(), await sourceWithheld(gate)];
  await chooseSnapshot(visitor, source, fileOf('<b>false.snapshot', file));
  await visitor.choose('Wallets only');
  await visitor.startChecking();
  await pauseAndRestore(visitor, source);
  await judge.sync();
  await expect.poll(() => visitor.figure('Total'), SOON).toBe(String(BigInt(account.summary().total) + 3n * ADA));

  await demo.pay(await visitor.freshAddress(), 4n * ADA, { message: 'For March' });
  await visitor.turnTo('History');
  const paid = visitor.card('History').getByRole('listitem').filter({ hasText: 'For March' });
  await paid.getByRole('button', { name: /^Add a label/ }).click();
  await visitor.type('Label', 'The rent');
  await visitor.page.keyboard.press('Enter');
  await visitor.sees('The rent');
  // The wallet was added after the snapshot, and the notice must say where its history really starts.
  const opening = visitor.card('History').getByRole('listitem').filter({ hasText: 'Opening balance' });
  await visitor.sees(`Transactions before ${await opening.locator('time').innerText()} appear`);
  await visitor.page.getByRole('button', { name: /^Add a label: Opening balance/ }).click();
  await visitor.type('Label', 'My savings');
  await visitor.page.keyboard.press('Enter');
  await visitor.sees('My savings');
  await pay(visitor, 2);
  await visitor.sees('1 transaction pending');

  await visitor.follow('Chain');
  await visitor.press('Resume the proof');
  await visitor.page.getByText('The snapshot was false').waitFor(PATIENCE);
  expect(await visitor.alert()).toMatch(
    /<b>false\.snapshot.*wallets, labels and pending payments stay.*proven so far/s,
  );
  await visitor.reaches('The chain is checked');
  expect(await mark(visitor).count()).toBe(0);
  expect(await visitor.card('What differed in the snapshot').innerText()).toMatch(/outputs.*(ab){32}.*No such entry/s);
  await isAccessible(visitor);
  const path = await downloaded(visitor, visitor.page.getByRole('alert').getByRole('button', { name: 'Save report' }));
  const { start } = JSON.parse(readFileSync(path, 'utf8'));
  expect(start).toMatchObject({
    state: 'disproven',
    report: { reason: 'ledger', parts: [{ part: 'outputs', count: 2 }] },
  });

  await visitor.page.reload();
  await visitor.sees('The snapshot was false');
  await showsTrueTotal(visitor);
  await visitor.sees('1 transaction pending');
  await visitor.turnTo('History');
  await visitor.card('History').getByText('The rent').waitFor();
  // The true history has taken the place of the opening balance.
  const rowless = visitor.card('Labels without a row');
  await rowless.getByText('My savings').waitFor();
  await isAccessible(visitor);
  await visitor.press('Delete the label My savings');
  await rowless.waitFor({ state: 'detached' });
});

test('the extension begins at it, and its popup and prompts have the mark', async () => {
  const blank = listen((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('A site'));
  const [host, extension, source] = await Promise.all([blank, Extension.launch(scratch()), sourceWithheld()]);
  onTestFinished(() => Promise.all([extension.browser.close(), host.stop()]));
  const visitor = await extension.open('index.html');
  await chooseSnapshot(visitor, source, saved.path);
  await visitor.startChecking();
  await pauseAndRestore(visitor, source);
  await showsTrueTotal(visitor);

  const popup = await extension.open('popup.html');
  await Promise.all([mark(popup).getByText(NOTE).waitFor(), popup.sees('Recent activity')]);
  await isAccessible(popup);
  const site = await Site.at(extension.browser, host.url);
  const connecting = await extension.prompt(() => site.enable());
  await mark(connecting).getByText(NOTE).waitFor();
  await connecting.answer('Connect');

  const change = tx.bytes((await site.call('getChangeAddress')).result);
  const coin = account.spending.available().find(({ assets }) => Object.keys(assets).length === 0);
  const spending = (inputs, lovelace) => tx.transaction({ inputs, outputs: [[change, lovelace - tx.FEE]] });
  const own = await extension.prompt(() => site.call('signTx', spending([coin], BigInt(coin.lovelace))));
  await Promise.all([mark(own).getByText(NOTE).waitFor(), own.sees('against provisional figures')]);
  await isAccessible(own);
  await own.type('Spending password', demo.password);
  expect(
    CSL.TransactionWitnessSet.from_hex((await own.answer('Sign')).result)
      .vkeys()
      .len(),
  ).toBe(1);

  let foreign;
  await editedSnapshot(readFileSync(saved.path), (ledger) => {
    const { key, lovelace } = plainOutputs(ledger).findLast(({ address }) => address.startsWith('60'));
    foreign = { tx: key.slice(0, 64), index: parseInt(key.slice(64), 16), lovelace };
  });
  const joint = spending([coin, foreign], BigInt(coin.lovelace) + foreign.lovelace);
  const refused = await extension.prompt(() => site.call('signTx', joint, true));
  await refused.sees('This cannot be signed until the proof ends');
  expect(await refused.page.getByLabel('Spending password').count()).toBe(0);
  await isAccessible(refused);
  expect((await refused.answer('Close')).error).toMatchObject({ code: 1 });

  await visitor.follow('Chain');
  await visitor.press('Resume the proof');
  await popup.page.getByText('The snapshot is proven').waitFor(PATIENCE);
  expect(await mark(popup).count()).toBe(0);
  expect(extension.faults).toEqual([]);
});
