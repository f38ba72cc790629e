// The screens for a Ledger, for files and for old Daedalus funds, in the page and in the extension. The Ledger is the
// stand-in, behind the maker's own WebHID transport. The tests run in order.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { entropyToMnemonic } from '@scure/bip39';
import { wordlist as japanese } from '@scure/bip39/wordlists/japanese.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as dapp from '../dapp/site.js';
import { strangerAddress } from '../spending/imagined.js';
import { NO_DEFAULTS } from '../support/chromium.js';
import { DAEDALUS_PHRASE, daedalusAddresses, inHex, PAPER_PHRASE } from '../support/daedalus.js';
import { readJson } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { Extension, Site } from '../support/extension.js';
import { LEDGER_PHRASE, StandInLedger } from '../support/ledger/device.js';
import { ledgerRoot } from '../support/ledger/keys.js';
import { plugIn } from '../support/ledger/webhid.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { withHostSettings } from '../support/static-app.js';
import { keyOf, rootOf } from '../vault/reference.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

const { ADA, FEE, hashOf, hexOf, textOf, transaction } = dapp;
const addressOf = (root, role, index) =>
  dapp.baseAddress(
    ...[
      { role, index },
      { role: 2, index: 0 },
    ].map((path) => hashOf(keyOf(root, 0, { purpose: 1852, ...path }))),
  );
const own = (role, index) => addressOf(ledgerRoot(LEDGER_PHRASE), role, index);
const [BOB, FRIEND] = [strangerAddress('bob'), rootOf(new Uint8Array(16).fill(9))];

const ledger = new StandInLedger();
let demo, visitor, page, dialog, port;

const says = (locator, text) => expect.poll(async () => (await locator.allInnerTexts()).join(), SOON).toMatch(text);
const audit = async (name, who = visitor) => expect(await faultsOn(who, name)).toEqual([]);
const envelope = (type, cborHex) => ({
  name: 'tx',
  mimeType: 'application/json',
  buffer: Buffer.from(JSON.stringify({ type, cborHex })),
});

async function confirmed() {
  await says(dialog.getByRole('status'), 'Confirmed');
  await visitor.press('Done');
}

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  await demo.pay(textOf(own(0, 0)), 500n * ADA);
  ({ page } = visitor);
  dialog = page.getByRole('dialog');
  port = await plugIn(visitor.browser, ledger);
  await visitor.openDemo(demo.url);
}, 300_000);

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop()]);
  expect(visitor.faults).toEqual([]);
});

test('a Ledger is added, after each thing that is in the way has been named', async () => {
  await visitor.follow('Wallets');
  await audit('keys-ways');
  await visitor.follow('Connect a Ledger');
  await audit('keys-ledger');
  port.plugged = false;
  await visitor.press('Connect');
  await says(page.getByRole('alert'), 'No Ledger was found');
  [port.plugged, ledger.refusal] = [true, 0x5515];
  await visitor.press('Connect');
  await says(page.getByRole('alert'), 'The Ledger is locked');
  ledger.refusal = null;
  await visitor.press('Connect');
  await visitor.reaches('My Ledger');
  await expect.poll(() => visitor.figure('Total'), SOON).toBe(`${500n * ADA}`);
  await audit('keys-overview');
  await visitor.turnTo('Manage');
  await visitor.press('Add an account');
  await visitor.sees('Get your Ledger ready');
  await audit('keys-account');
  await visitor.press('Cancel');
});

test('it shows an address', async () => {
  await visitor.turnTo('Receive');
  await visitor.press('Verify on the Ledger');
  await visitor.sees('You confirmed it on the Ledger');
  expect(ledger.asked.at(-1)).toEqual({ address: hexOf(own(0, 1)) });
  expect(await dialog.locator('code').innerText()).toBe(textOf(own(0, 1)));
  await audit('keys-verify');
  await visitor.press('Done');
});

test('it pays, after a pulled cable and a wrong signature', async () => {
  await visitor.turnTo('Send');
  await visitor.type('Address', BOB);
  await visitor.type('Amount', '12');
  await visitor.press('Review');
  let release;
  [port.held, ledger.user] = [new Promise((resolve) => (release = resolve)), 'unplug'];
  await visitor.press('Sign and send');
  await visitor.sees('Look at your Ledger');
  await audit('keys-sign');
  release();
  await says(dialog.getByRole('alert'), 'was disconnected');
  [ledger.user, ledger.fault] = ['confirm', 'signature'];
  await visitor.press('Sign and send');
  await says(dialog.getByRole('alert'), 'does not verify');
  ledger.fault = null;
  await visitor.press('Sign and send');
  await confirmed();
});

test('it co-signs a file, and sends it once the other witness is added', async () => {
  const { id } = await demo.pay(textOf(own(0, 5)), 8n * ADA);
  await visitor.turnTo('History');
  await expect.poll(async () => (await visitor.history()).map((row) => row.id), SOON).toContain(id);
  await visitor.turnTo('Send');
  const outputs = [[CSL.Address.from_bech32(BOB).to_bytes(), 8n * ADA - FEE]];
  const cbor = transaction({ inputs: [{ tx: id, index: 0 }], outputs, fields: { 14: [hashOf(FRIEND)] } });
  await page.getByLabel('A transaction in cardano-cli').setInputFiles(envelope('Tx ConwayEra', cbor));
  expect(await visitor.figure('Goes to others')).toBe(`${8n * ADA - FEE}`);
  expect(await visitor.fact('Your keys')).toBe('Receiving key 6');
  await audit('keys-file');
  await visitor.press('Sign');
  await visitor.sees('It still lacks 1 signature');
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Save my witness')]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).type).toBe('TxWitness ConwayEra');
  await audit('keys-file-signed');
  const witness = CSL.make_vkey_witness(CSL.TransactionHash.from_hex(dapp.idOf(cbor)), FRIEND.to_raw_key());
  await page.getByLabel('Add witness files').setInputFiles(envelope('TxWitness ConwayEra', `8200${witness.to_hex()}`));
  await visitor.press('Send');
  await confirmed();
});

test('12 words of an old Daedalus wallet lead to its funds, which move into a wallet that is made on the way', async () => {
  const { networkMagic } = readJson(join(dirname(demo.config), readJson(demo.config).ShelleyGenesisFile));
  const addressAt = daedalusAddresses(DAEDALUS_PHRASE, networkMagic);
  for (const index of [1, 2]) await demo.pay(inHex(addressAt([2 ** 31, 2 ** 31 + index])), 600n * ADA);
  const { id } = await demo.pay(textOf(own(0, 6)), 2n * ADA);
  await visitor.turnTo('History');
  await expect.poll(async () => (await visitor.history()).map((row) => row.id), SOON).toContain(id);

  await visitor.follow('Wallets');
  await visitor.follow('Move old Daedalus funds');
  await visitor.type('Recovery phrase', PAPER_PHRASE);
  await audit('keys-sweep-phrase');
  await visitor.press('Find its funds');
  expect(await visitor.figure('Found in a Daedalus wallet of the Byron era')).toBe(`${1200n * ADA}`);

  await visitor.follow('Wallets');
  await visitor.follow('Restore a wallet');
  await visitor.type('Recovery phrase', DAEDALUS_PHRASE);
  await visitor.press('Continue');
  await visitor.sees('Choose where they go');
  await audit('keys-sweep-found');
  await visitor.press('Create a new wallet');
  const phrase = await visitor.shownPhrase();
  await visitor.press('I have written it down');
  await visitor.type('Recovery phrase', phrase);
  await visitor.press('Continue');
  await visitor.type('Wallet name', 'Fresh');
  for (const label of ['Spending password', 'Repeat the password']) await visitor.type(label, demo.password);
  await visitor.press('Create the wallet');
  await visitor.press('Review');
  const arrives = await visitor.figure('Arrives in Fresh');
  expect(BigInt(arrives) + BigInt(await visitor.figure('Fee'))).toBe(1200n * ADA);
  await audit('keys-sweep-review');
  await visitor.press('Move the funds');
  await visitor.reaches('Fresh');
  await expect.poll(() => visitor.figure('Total'), SOON).toBe(arrives);
});

test('12 words that show nothing are not left unexplained, and a Japanese phrase is restored', async () => {
  await visitor.restoreWallet({ name: 'Emptied', phrase: DAEDALUS_PHRASE, password: demo.password });
  await visitor.sees('Are these 12 words from an old Daedalus wallet?');
  await audit('keys-maybe');
  await visitor.follow('Look for Daedalus funds');
  await visitor.type('Recovery phrase', DAEDALUS_PHRASE);
  await visitor.press('Find its funds');
  await visitor.sees('No funds were found');
  await audit('keys-sweep-empty');
  const entropy = new Uint8Array(20).fill(5);
  await visitor.restoreWallet({
    name: 'Sakura',
    phrase: entropyToMnemonic(entropy, japanese).normalize('NFC'),
    password: demo.password,
  });
  expect(await visitor.freshAddress()).toBe(textOf(addressOf(rootOf(entropy), 0, 0)));
});

test('in the extension, it signs a site’s script transaction and message from the prompt’s window', async () => {
  await visitor.leave();
  const host = await listen((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('A site'));
  const extension = await Extension.launch(scratch(), { folder: withHostSettings('extension', NO_DEFAULTS) });
  onTestFinished(() => Promise.all([extension.browser.close(), host.stop()]));
  await plugIn(extension.browser, ledger);
  const { id } = await demo.pay(textOf(own(0, 7)), 30n * ADA);

  const tab = await extension.open('index.html');
  await tab.fillInPrivate(dirname(demo.config), { source: demo.url });
  await tab.press('Connect a Ledger');
  await tab.press('Connect');
  await tab.page.getByRole('list', { name: 'Your wallets' }).waitFor();
  await audit('keys-setup', tab);
  await tab.startChecking();
  await tab.reaches('The chain is checked');

  const site = await Site.at(extension.browser, host.url);
  const connect = await extension.prompt(() => site.enable());
  await connect.sees('each signature needs your Ledger');
  await connect.sees('This account has no collateral');
  await audit('keys-connect', connect);
  await connect.answer('Connect');
  const [coin, { policy, witnesses, integrity }] = [{ tx: id, index: 0 }, dapp.plutusMint('passes', demo.config)];
  const minted = dapp.tokens(policy, '01', 1n);
  const fields = { 9: minted, 11: integrity, 13: [dapp.inputOf(coin)] };
  const cbor = transaction({ inputs: [coin], outputs: [[own(1, 3), [30n * ADA - FEE, minted]]], fields, witnesses });

  const unfit = await extension.prompt(() => site.call('signTx', cbor.replace('021a00061a80', '021b0000000000061a80')));
  await unfit.sees('Your Ledger cannot sign it');
  await audit('keys-prompt-unfit', unfit);
  expect(await unfit.answer('Close')).toEqual({ error: { code: 1, info: expect.stringContaining('CIP-21') } });

  const prompt = await extension.prompt(() => site.call('signTx', cbor));
  await prompt.sees('Get your Ledger ready');
  await audit('keys-prompt', prompt);
  for (const box of await prompt.page.getByRole('checkbox').all()) await box.check();
  const { result } = await prompt.answer('Sign');
  expect(await site.call('submitTx', dapp.assemble(cbor, result))).toEqual({ result: dapp.idOf(cbor) });
  await tab.openWallet('My Ledger');
  await tab.turnTo('History');
  await expect.poll(async () => (await tab.history()).map((row) => row.id), SOON).toContain(dapp.idOf(cbor));

  const asking = await extension.prompt(() => site.call('signData', hexOf(own(0, 0)), '6869'));
  expect((await asking.answer('Sign')).result).toHaveProperty('signature');
  expect(ledger.asked.at(-1)).toEqual({ message: '6869', hashed: false });
  expect(extension.faults).toEqual([]);
}, 400_000);
