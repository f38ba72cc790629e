// The screens for sending and staking, with the demo's wallet, behind a source that can be made to fail. The tests run in order.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { gateTo } from '../spending/gate.js';
import { strangerAddress } from '../spending/imagined.js';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { accountOf, entropyOf, keyOf, rootOf } from '../vault/reference.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

const [ALICE, BOB] = ['alice', 'bob'].map(strangerAddress);

let demo, gate, app, visitor, page, dialog;

beforeAll(async () => {
  [demo, app, visitor] = await Promise.all([startDemo(), serve(), Visitor.arrive()]);
  gate = await gateTo(demo);
  page = visitor.page;
  dialog = page.getByRole('dialog');
  await page.goto(app.url);
  await visitor.setUpPrivate(dirname(demo.config), { source: gate.url });
  await visitor.reaches('The chain is checked');
  await visitor.restoreWallet({ name: 'Spender', phrase: demo.phrase, password: demo.password });
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), gate?.stop(), demo?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const says = (locator, text) => expect.poll(async () => (await locator.allInnerTexts()).join(), SOON).toMatch(text);
const field = (label, within = page) => within.getByLabel(label, { exact: true });
const button = (name, within = dialog) => within.getByRole('button', { name, exact: true });

async function review(address, ada) {
  await visitor.type('Address', address);
  await visitor.type('Amount', ada);
  await visitor.press('Review');
}

async function sign(password = demo.password) {
  await visitor.type('Spending password', password);
  await visitor.press('Sign and send');
}

async function confirmed() {
  await says(dialog.getByRole('status'), 'Confirmed');
  await visitor.press('Done');
}

async function downloaded(name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
  return JSON.parse(readFileSync(await download.path(), 'utf8'));
}

test('the form names each fault, and keeps what was typed through a new block and another tab', async () => {
  await visitor.turnTo('Send');
  await review(ALICE.slice(0, -1), '1,234');
  await says(page.getByRole('alert'), /checksum.*could mean two amounts/s);
  expect(await field('Address').evaluate((box) => box === document.activeElement)).toBe(true);
  expect(await visitor.violations()).toEqual([]);
  await review(ALICE, '0.5');
  await says(page.getByRole('alert'), 'at least 0.96975 ada');

  await visitor.type('Address', `web+cardano:${ALICE}?amount=12.5`);
  await visitor.type('Message', '<b>Rent</b>');
  const available = () => visitor.card('Send').locator('data').first().getAttribute('value').then(BigInt);
  const before = await available();
  await demo.pay(await visitor.freshAddress(), 3_000_000, { tokens: { Pebble: 7 } });
  await visitor.turnTo('Send');
  // The rest of the 3 ada must stay with the token.
  await expect.poll(available, SOON).toBeGreaterThan(before + 1_500_000n);
  const typed = await Promise.all(['Address', 'Amount', 'Message'].map((label) => field(label).inputValue()));
  expect(typed).toEqual([ALICE, '12.5', '<b>Rent</b>']);
});

test('two recipients and a token are reviewed, signed with the right password only, and confirmed', async () => {
  await visitor.press('Add a recipient');
  await page.keyboard.insertText(BOB);
  await button('Add a token', page.getByRole('group', { name: 'Recipient 2' })).click();
  await dialog.getByRole('button', { name: /Pebble/ }).click();
  await visitor.type('Quantity of Pebble', '8');
  await visitor.press('Review');
  await says(page.getByRole('alert'), 'You have only 7');
  await says(visitor.card('Send'), 'smallest unit');
  await visitor.press('All');
  expect(await visitor.violations()).toEqual([]);
  await visitor.press('Review');
  await says(dialog, new RegExp(`12\\.500000 tADA\\s+${ALICE}.*${BOB}.*Pebble\\s+7.*smallest unit.*<b>Rent</b>`, 's'));
  expect(await visitor.violations()).toEqual([]);
  await sign('not the password');
  await says(dialog.getByRole('alert'), /password/);
  await sign();
  await confirmed();
  expect(await field('Address').inputValue()).toBe('');
});

test('where no source takes transactions, the review says so, and one can be saved, stays pending and is sent later', async () => {
  gate.mode = 'closed';
  await review(ALICE, '2');
  await says(dialog, 'None of your sources can send a payment');
  await sign();
  await says(dialog.getByRole('alert'), /It was not sent.*takes no transactions/s);
  const { cborHex } = await downloaded('Save to a file');
  expect(CSL.Transaction.from_hex(cborHex).body().outputs().get(0).amount().coin().to_str()).toBe('2000000');
  await says(dialog.getByRole('status'), 'Pending');

  await page.reload();
  const pending = visitor.card('Not in the chain');
  await says(pending, 'Pending');
  expect(await visitor.violations()).toEqual([]);
  await review(ALICE, '2');
  await says(dialog, 'This repeats an earlier payment');
  await visitor.press('Back');
  gate.mode = 'open';
  await visitor.press('Send now');
  await pending.waitFor({ state: 'detached' });
});

test('pools are searched and chosen, and so is a vote; rewards are withdrawn, and the key deregistered', async () => {
  await visitor.turnTo('Stake');
  const rows = visitor.card('Stake pools').getByRole('listitem');
  const other = await rows
    .filter({ has: button('Delegate', page) })
    .last()
    .getAttribute('aria-label');
  expect(await visitor.violations()).toEqual([]);
  await visitor.type('Find a pool', CSL.Ed25519KeyHash.from_bech32(other).to_hex());
  await expect.poll(() => rows.count()).toBe(1);
  await button('Delegate', rows).click();
  await dialog.waitFor();
  await sign();
  await confirmed();
  await says(rows, 'Your choice');

  await visitor.choose('DReps');
  expect(await visitor.violations()).toEqual([]);
  await button('Delegate', visitor.row('No confidence')).click();
  await sign();
  await confirmed();
  expect(await visitor.fact('DRep')).toBe('Always votes no confidence');

  // A withdrawal must name the whole balance, which a new epoch raises.
  await visitor.press('Withdraw');
  const rewards = await visitor.figure('Rewards withdrawn');
  await demo.advance(1);
  await expect.poll(() => visitor.figure('Rewards to withdraw'), SOON).not.toBe(rewards);
  await sign();
  await says(dialog.getByRole('alert'), 'The account has changed since this review');
  await visitor.press('Back');
  await visitor.press('Withdraw');
  await sign();
  await confirmed();
  expect(await visitor.figure('Rewards to withdraw')).toBe('0');
  await visitor.press('Deregister');
  expect(await visitor.figure('Deposit returned')).toBe(await visitor.figure('Deposit'));
  await sign();
  await confirmed();
  await says(visitor.card('Your stake'), 'Not delegated');
});

test('a watched key drafts a file, and sends it once it is signed elsewhere, after a warning of a stale tip', async () => {
  const root = rootOf(entropyOf(demo.phrase));
  await visitor.follow('Wallets');
  await visitor.follow('Watch a wallet');
  await visitor.type('Account key or address', accountOf(root, 0).to_public().to_bech32());
  await visitor.type('Wallet name', 'Cold');
  await page.keyboard.press('Enter');
  await visitor.reaches('Cold');
  await visitor.turnTo('Send');
  await review(BOB, '3');
  const [, role, index] = /keys at (\d)\/(\d+)\./.exec(await dialog.getByText('keys at').innerText());
  expect(await faultsOn(visitor, 'send-unsigned')).toEqual([]);
  const file = await downloaded('Save unsigned');
  await visitor.press('Back');

  const upload = (fields) =>
    page.getByLabel('A transaction in cardano-cli').setInputFiles({
      name: 'tx.signed',
      mimeType: 'application/json',
      buffer: Buffer.from(JSON.stringify(fields)),
    });
  await upload(file);
  await says(dialog.getByRole('status'), 'It still lacks 1 signature');
  expect(await button('Send').count()).toBe(0);
  await visitor.press('Close');
  const key = keyOf(root, 0, { purpose: 1852, role: +role, index: +index }).to_raw_key();
  function uploadSigned(cborHex) {
    const transaction = CSL.FixedTransaction.from_hex(cborHex);
    transaction.sign_and_add_vkey_signature(key);
    return upload({ ...file, cborHex: transaction.to_hex() });
  }
  await page.clock.setFixedTime(Date.now() + 11 * 60_000);

  const altered = JSON.parse(CSL.Transaction.from_hex(file.cborHex).to_json());
  altered.body.outputs[0].amount.coin = '2000000';
  Object.assign(altered.body, { donation: '900000', fee: String(BigInt(altered.body.fee) + 100_000n) });
  await uploadSigned(CSL.Transaction.from_json(JSON.stringify(altered)).to_hex());
  expect(await visitor.figure('Given to the treasury')).toBe('900000');
  const anyway = page.getByRole('checkbox', { name: 'Send anyway' });
  await anyway.check();
  await button('Close').click();

  await uploadSigned(file.cborHex);
  await says(dialog, /3\.000000 tADA.*Your chain may be out of date/s);
  expect(await anyway.isChecked()).toBe(false);
  expect(await visitor.violations()).toEqual([]);
  await button('Send').click();
  await anyway.check();
  await button('Send').click();
  await confirmed();
});
