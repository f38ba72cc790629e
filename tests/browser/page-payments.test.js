// Payments in the page and the extension while the source misbehaves. The payee's balance, in a store of the test's own,
// is the judge. The tests run in order.
/* global chrome */
import { dirname } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { gateTo } from '../spending/gate.js';
import { ADA, strangerAddress } from '../spending/imagined.js';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { Extension } from '../support/extension.js';
import { scratch } from '../support/scratch.js';
import { walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

const TEN = String(10n * ADA);

let demo, gate, app, judge, visitor;

async function setUp(who) {
  await who.setUpPrivate(dirname(demo.config), { source: gate.url });
  await who.reaches('The chain is checked');
  await who.restoreWallet({ name: 'Payer', phrase: demo.phrase, password: demo.password });
}

beforeAll(async () => {
  [demo, app, visitor] = await Promise.all([startDemo(), serve(), Visitor.arrive()]);
  [gate, judge] = await Promise.all([gateTo(demo), walletsOn(demo)]);
  await visitor.page.goto(app.url);
  await setUp(visitor);
});
afterEach(() => (gate.mode = 'open'));
afterAll(async () => {
  await Promise.all([visitor?.leave(), judge?.close(), gate?.stop(), demo?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const says = (locator, text) => expect.poll(async () => (await locator.allInnerTexts()).join(), SOON).toMatch(text);
const dialog = (who = visitor) => who.page.getByRole('dialog');
const outside = () => visitor.card('Not in the chain');
const typed = (label) => visitor.page.getByLabel(label, { exact: true }).inputValue();

async function received(payee) {
  await judge.sync();
  return (await judge.client.balance(strangerAddress(payee))).lovelace;
}

async function review(payee, who = visitor) {
  await who.turnTo('Send');
  await who.type('Address', strangerAddress(payee));
  await who.type('Amount', '10');
  await who.press('Review');
  await dialog(who).waitFor();
}

/** Resolves once the source has been given the transaction. */
async function send(who = visitor) {
  const before = new Set(gate.posted);
  await who.type('Spending password', demo.password);
  await who.press('Sign and send');
  await expect.poll(() => gate.posted.some((cbor) => !before.has(cbor)), SOON).toBe(true);
}

async function dismissAll() {
  const dismiss = outside().getByRole('button', { name: 'Dismiss' });
  while ((await dismiss.count()) > 0)
    await dismiss
      .first()
      .click({ timeout: 1000 })
      .catch(() => {});
}

test('a payment whose answer is lost, and whose repeated request is refused, is followed into its block', async () => {
  gate.mode = 'dropping';
  await review('dropped');
  await send();
  await says(dialog().getByRole('status'), /Confirmed.*rollback/s);
  expect(await received('dropped')).toBe(TEN);
  await visitor.press('Done');
  await review('dropped');
  await says(dialog(), 'You have just made this payment');
  await visitor.press('Back');
});

test('a refused payment that is made again is paid once, although the source passes both on', async () => {
  gate.mode = 'refusing';
  await review('refused');
  await send();
  await says(dialog().getByRole('status'), /Pending.*may have passed it on.*Not today/s);
  await visitor.press('Done');

  await review('refused');
  await says(dialog(), /This repeats an earlier payment.*only one is paid/s);
  expect(await visitor.page.evaluate(() => document.activeElement.type)).toBe('password');
  const separate = visitor.page.getByRole('checkbox', { name: 'This is a separate payment' });
  await separate.check();
  await says(dialog(), 'Both payments can be paid');
  await separate.uncheck();
  await says(dialog(), 'only one is paid');
  expect(await visitor.violations()).toEqual([]);
  await send();
  await gate.release();
  await says(dialog().getByRole('status'), /Paid by another.*Do not pay it again/s);
  expect(await received('refused')).toBe(TEN);
  await visitor.press('Done');
  await dismissAll();
});

test('the review says that a payment has just been made, also if it was forgotten first', async () => {
  gate.mode = 'losing';
  await review('forgotten');
  await send();
  await visitor.press('Done');
  await visitor.press('Forget');
  await visitor.press('Forget it');
  await outside().waitFor({ state: 'detached' });

  await review('forgotten');
  await says(dialog(), 'This repeats an earlier payment');
  await gate.release();
  await says(dialog(), 'The earlier payment has just been confirmed');
  await visitor.press('Back');
  await review('forgotten');
  await says(dialog(), 'You have just made this payment');
  await visitor.press('Back');
});

test('the review of a repeat says so if the earlier transaction also pays someone else', async () => {
  gate.mode = 'losing';
  await visitor.turnTo('Send');
  await visitor.press('Add a recipient');
  for (const [at, payee] of ['repeated', 'left out'].entries()) {
    await visitor.page.getByLabel('Address', { exact: true }).nth(at).fill(strangerAddress(payee));
    await visitor.page.getByLabel('Amount', { exact: true }).nth(at).fill('10');
  }
  await visitor.press('Review');
  await send();
  await visitor.press('Done');

  await review('repeated');
  await says(dialog(), 'The earlier transaction also pays others');
  await visitor.press('Back');
  await gate.release();
  await outside().waitFor({ state: 'detached' });
});

test('a source that hangs holds nothing up: the form is empty at once, and a reload tells the truth', async () => {
  gate.mode = 'hanging';
  await review('hung');
  await send();
  await visitor.page.goBack();
  await visitor.turnTo('Send');
  expect(await typed('Address')).toBe('');
  await visitor.type('Amount', '77');
  gate.hangUp();
  await says(outside(), 'HTTP 504');
  expect(await typed('Amount')).toBe('77');

  await review('reloaded');
  await send();
  await visitor.page.reload();
  await says(outside(), 'Perdix is sending it');
  expect(await outside().innerText()).not.toContain('elsewhere');
  gate.mode = 'open';
  gate.hangUp();
  await outside().waitFor({ state: 'detached' });
  expect([await received('hung'), await received('reloaded')]).toEqual([TEN, TEN]);
});

test('the dialog tells of a rollback', async () => {
  await review('forked');
  await send();
  await says(dialog().getByRole('status'), 'Confirmed');
  gate.mode = 'refusing';
  await judge.sync();
  const [{ id }] = (await judge.client.history(strangerAddress('forked'))).transactions;
  await demo.fork((await judge.client.transaction(id)).confirmations + 1);
  await says(dialog().getByRole('status'), /Pending again.*a rollback took that block back/s);
  gate.mode = 'open';
  await says(dialog().getByRole('status'), 'Confirmed');
  await visitor.press('Done');
});

test('a payment is shown and sent while the page has only another wallet open', async () => {
  await visitor.restoreWallet({ name: 'Other', phrase: PHRASE, password: demo.password });
  const other = visitor.page.url();
  await visitor.openWallet('Payer');
  gate.mode = 'refusing';
  await review('elsewhere');
  await send();
  await visitor.page.goto(other);
  await visitor.page.reload();
  const pending = visitor.page.getByRole('link', { name: '1 transaction pending' });
  await pending.waitFor();
  gate.mode = 'open';
  await pending.waitFor({ state: 'detached' });
  expect(await received('elsewhere')).toBe(TEN);
});

test('Spendable leaves out what a pending payment spends, and what must stay with tokens', async () => {
  await demo.pay(await visitor.freshAddress(), 30n * ADA, { tokens: { Pebble: 7 } });
  await visitor.turnTo('Overview');
  await expect.poll(() => visitor.figure('Total'), SOON).toBe(String(30n * ADA));
  gate.mode = 'refusing';
  await review('held');
  const fee = BigInt(await visitor.figure('Fee'));
  await send();
  await visitor.press('Done');
  await visitor.turnTo('Overview');
  const withTokens = BigInt(await visitor.figure('Held with your tokens'));
  expect(withTokens).toBeGreaterThan(ADA);
  expect(await visitor.figure('Spendable')).toBe(String(20n * ADA - fee - withTokens));
  gate.mode = 'open';
  await outside().waitFor({ state: 'detached' });
});

test('a withdrawal that a new reward has voided says so, and offers no way to send it', async () => {
  await visitor.openWallet('Payer');
  await visitor.turnTo('Stake');
  gate.mode = 'refusing';
  await visitor.press('Withdraw');
  await send();
  await visitor.press('Done');
  await demo.advance(1);
  await says(outside(), /Outdated.*a new reward has arrived/s);
  expect(await outside().getByRole('button', { name: 'Send now' }).count()).toBe(0);
  await dismissAll();
  await outside().waitFor({ state: 'detached' });
});

test('the extension sends and counts a payment with all of its pages closed', async () => {
  const extension = await Extension.launch(scratch());
  onTestFinished(() => extension.browser.close());
  await expect.poll(() => extension.pages('index.html'), SOON).toHaveLength(1);
  const owner = extension.visit(extension.pages()[0]);
  await setUp(owner);
  gate.mode = 'refusing';
  await review('background', owner);
  await send(owner);
  await owner.page.close();
  const badge = () => extension.worker.evaluate(() => chrome.action.getBadgeText({}));
  await expect.poll(badge, SOON).toBe('1');
  gate.mode = 'open';
  await expect.poll(badge, SOON).toBe('');
  expect(await received('background')).toBe(TEN);
});
