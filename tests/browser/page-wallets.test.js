// Adding, managing and receiving, on the demo network. Keys and addresses are expected as CSL derives them. The tests
// run in order.
import { dirname } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import jsQR from 'jsqr';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { accountOf, entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

const PASSWORD = 'a long enough one';
/** From CIP-3. */
const LEDGER = {
  phrase:
    'recall grace sport punch exhibit mad harbor stand obey short width stem awkward used stairs wool ugly trap season ' +
    'stove worth toward congress jaguar',
  root: CSL.Bip32PrivateKey.from_hex(
    'a08cf85b564ecf3b947d8d4321fb96d70ee7bb760877e371899b14e2ccf88658104b884682b57efd97decbb318a45c05' +
      'a527b9cc5c2f64f7352935a049ceea60680d52308194ccef2a18e6812b452a5815fbd7f5babc083856919aaf668fe7e4',
  ),
};

let demo, app, visitor, page, phrase, root;

function addressOf(owner, { account = 0, index = 0, staker = owner } = {}) {
  const credential = (key, path) =>
    CSL.Credential.from_keyhash(
      keyOf(key, account, { purpose: 1852, ...path })
        .to_public()
        .to_raw_key()
        .hash(),
    );
  const [payment, stake] = [credential(owner, { role: 0, index }), credential(staker, { role: 2, index: 0 })];
  return CSL.BaseAddress.new(0, payment, stake).to_address().to_bech32();
}

beforeAll(async () => {
  [demo, app, visitor] = await Promise.all([startDemo(), serve(), Visitor.arrive()]);
  await demo.pay(addressOf(LEDGER.root, { account: 1 }), 3_000_000);
  await demo.pay(addressOf(rootOf(entropyOf(PHRASE), 'extra')), 4_000_000);
  page = visitor.page;
  await page.goto(app.url);
  await visitor.setUpPrivate(dirname(demo.config), { source: demo.url });
  await visitor.reaches('The chain is checked');
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const says = (locator, text) => expect.poll(async () => (await locator.allInnerTexts()).join(), SOON).toMatch(text);
const alerts = (text) => says(page.getByRole('alert'), text);

async function scan() {
  const picture = await page.getByRole('img', { name: /^QR code/ }).screenshot();
  const { pixels, width, height } = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data, width, height } = context.getImageData(0, 0, image.width, image.height);
    return { pixels: new Uint8Array(data).toBase64(), width, height };
  }, picture.toString('base64'));
  return jsQR(Uint8ClampedArray.from(Buffer.from(pixels, 'base64')), width, height, { inversionAttempts: 'dontInvert' })
    .data;
}

test('a wallet is created only after its whole phrase is typed back, and under a sound password', async () => {
  await visitor.follow('Perdix');
  await visitor.reaches('Welcome to Perdix');
  await visitor.follow('Create a wallet');
  phrase = await visitor.shownPhrase();
  root = rootOf(entropyOf(phrase));
  const words = phrase.split(' ');
  await visitor.press('I have written it down');
  for (const [typed, fault] of [
    [words.with(22, `${words[22]}x`), /Word 23 is not/],
    [words.slice(0, 12), /has 24 words, and this has 12/],
  ]) {
    await visitor.type('Recovery phrase', typed.join(' '));
    await visitor.press('Continue');
    await alerts(fault);
  }
  await visitor.type('Recovery phrase', phrase.toUpperCase());
  await visitor.press('Continue');

  await visitor.type('Spending password', 'short');
  await visitor.press('Create the wallet');
  await alerts(/at least 10/);
  await visitor.type('Spending password', PASSWORD);
  await visitor.press('Create the wallet');
  await alerts(/passwords differ/);
  await visitor.type('Repeat the password', PASSWORD);
  await visitor.press('Create the wallet');
  await visitor.reaches('My wallet');
});

test('a fresh address scans, asks for an amount, and gives way once it is paid', async () => {
  expect(await visitor.freshAddress()).toBe(addressOf(root));
  expect(await scan()).toBe(addressOf(root));
  await visitor.press('Next address');
  const second = addressOf(root, { index: 1 });
  await visitor.type('Amount to ask for', '1.0000001');
  await alerts(/six decimal places/);
  await visitor.type('Amount to ask for', '9 007 199 254,740993');
  expect(await scan()).toBe(`web+cardano:${second}?amount=9007199254.740993`);

  await demo.pay(second, 5_000_000);
  await visitor.card('Used addresses').getByTitle(second).waitFor();
  expect(await visitor.freshAddress()).toBe(addressOf(root, { index: 2 }));
});

test('a wider gap is offered and finds funds, and the offer for a stranger’s address can be dismissed', async () => {
  await demo.pay(addressOf(root, { index: 60 }), 7_000_000);
  await demo.pay(addressOf(LEDGER.root, { index: 500, staker: root }), 2_000_000);
  await visitor.turnTo('Overview');
  await visitor.sees('on 2 unspent outputs');
  await visitor.press('Widen the gap to 200');
  await visitor.sees('on 1 unspent output');
  await visitor.press('Dismiss');
  await page.goto(app.url);
  await visitor.reaches('My wallet');
  await page.locator('data[value="12000000"]').first().waitFor();
  expect(await page.getByText('beyond the address gap').count()).toBe(0);

  await visitor.turnTo('Receive');
  // Key 60 is beyond a restore's reach, so the addresses on offer are still the 20 after key 1.
  expect(await visitor.freshAddress()).toBe(addressOf(root, { index: 2 }));
  const next = page.getByRole('button', { name: 'Next address' });
  await next.evaluate((button) => Array.from({ length: 21 }, () => button.click()));
  expect(await visitor.freshAddress()).toBe(addressOf(root, { index: 3 }));
});

test('the view of an address says that the sync is paused', async () => {
  await page.getByRole('link', { name: addressOf(root, { index: 1 }).slice(-6) }).click();
  await visitor.sees('This counts one address');
  const address = page.url();
  await page.goto(`${app.url}#/chain`);
  await visitor.press('Pause');
  await visitor.reaches('Paused');
  await page.goto(address);
  await visitor.sees('This counts one address');
  await page.getByRole('main').getByText('The sync is paused').waitFor();
  await page.goto(`${app.url}#/chain`);
  await visitor.press('Resume');
  await visitor.reaches('The chain is checked');
});

test('restoring names a bad phrase, and finds a Ledger’s second account and a passphrase’s wallet', async () => {
  async function search(text) {
    await visitor.type('Recovery phrase', text);
    await visitor.press('Continue');
  }
  await visitor.follow('Wallets');
  await visitor.follow('Restore a wallet');
  await search(PHRASE.replace('penalty', 'penalti'));
  await alerts(/Word 4.*penalty/);
  await search('abandon '.repeat(27));
  await alerts(/checksum/);
  await visitor.type('Recovery phrase', PHRASE.slice(0, -3));
  await visitor.press('choice');
  await visitor.press('Continue');
  await visitor.sees(/No funds were found|not checked up to today/);

  await visitor.press('Back');
  await page.getByRole('checkbox').check();
  await visitor.type('Passphrase', 'extra');
  await visitor.press('Continue');
  expect(await visitor.figure('Account 1')).toBe('4000000');

  await visitor.press('Back');
  await page.getByRole('checkbox').uncheck();
  await search(
    LEDGER.phrase
      .split(' ')
      .map((word, at) => `${at + 1}. ${word}`)
      .join('\n'),
  );
  expect(await visitor.figure('Account 2')).toBe('3000000');
  await visitor.press('Continue');
  await visitor.protect({ name: 'Old <b>Ledger', password: PASSWORD }, 'Restore the wallet');
  await page.getByLabel('Account', { exact: true }).selectOption('Account 2');
  await page.waitForURL(/\/1\/overview$/);
  expect(await visitor.freshAddress()).toBe(addressOf(LEDGER.root, { account: 1, index: 1 }));
});

test('wallets outlast the chain data, and a store of wallets only keeps their whole history', async () => {
  await visitor.follow('Settings');
  await visitor.press('Delete…');
  await visitor.press('Delete chain data');
  await visitor.sees('no chain data');
  await visitor.follow('Wallets');
  await says(visitor.row('My wallet'), /No chain to look in yet/);
  await visitor.row('My wallet').click();
  await visitor.turnTo('Manage');
  await visitor.type('Wallet name', 'Savings');
  await visitor.press('Save');
  await visitor.reaches('Savings');

  await visitor.follow('Settings');
  await visitor.choose('Wallets only');
  await visitor.press('Save and sync');
  await visitor.reaches('The chain is checked');
  await visitor.follow('Wallets');
  await says(visitor.row('Savings'), /^Savings\s+2 transactions\s+12\.000000 tADA$/);
  await says(visitor.row('Old <b>Ledger · Account 2'), /Account 2\s+1 transaction\s+3\.000000 tADA$/);
});

test('a changed password adds an account, whose key is shown, and removal needs the wallet’s name', async () => {
  await visitor.row('Savings').click();
  await visitor.turnTo('Manage');
  await visitor.press('Change the password');
  await visitor.type('Current password', PASSWORD);
  for (const label of ['New password', 'Repeat the password']) await visitor.type(label, `${PASSWORD}!`);
  await visitor.press('Change it');
  await visitor.press('Done');

  await visitor.press('Add an account');
  await visitor.type('Spending password', PASSWORD);
  await visitor.press('Add it');
  await alerts(/password/);
  await visitor.type('Spending password', `${PASSWORD}!`);
  await visitor.press('Add it');
  await page.waitForURL(/\/1\/overview$/);
  await visitor.turnTo('Manage');
  await visitor.press('Show the account key');
  const data = (bech32) => bech32.slice(bech32.indexOf('1'), -6);
  expect(data(await scan())).toBe(data(accountOf(root, 1).to_public().to_bech32()));
  await page.keyboard.press('Escape');
  await says(page.locator(':focus'), 'Show the account key');

  await visitor.press('Remove the wallet');
  await visitor.press('Remove it');
  await alerts(/not this wallet’s name/);
  await page.getByLabel('To confirm').fill('Savings');
  await visitor.press('Remove it');
  await visitor.reaches('Wallets');
  await visitor.row('Savings · Account 1').waitFor({ state: 'detached' });
  expect(await page.getByRole('listitem', { name: 'Ledger' }).count()).toBe(2);
});

test('a chosen theme overrides the system’s, and outlasts a reload', async () => {
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await visitor.follow('Settings');
  expect(await isDark()).toBe(false);
  await visitor.choose('Dark');
  await page.reload();
  await visitor.reaches('Settings');
  expect(await isDark()).toBe(true);
});
