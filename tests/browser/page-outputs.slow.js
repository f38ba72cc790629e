// Collateral, coin control and the address book, as a user of the demo meets them. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { lookalikeOf } from '../support/lookalike.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

const ALICE = strangerAddress('alice');

let demo, visitor, page, dialog;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  ({ page } = visitor);
  dialog = page.getByRole('dialog');
  await visitor.openDemo(demo.url);
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const audit = async (name) => expect.soft(await faultsOn(visitor, name), name).toEqual([]);
const outputOf = (text) => visitor.card('Unspent outputs').getByRole('listitem').filter({ hasText: text });

async function signAndConfirm() {
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await expect.poll(() => dialog.getByRole('status').allInnerTexts().then(String), SOON).toMatch('Confirmed');
  await visitor.press('Done');
}

test('an account without collateral is offered some', async () => {
  await visitor.turnTo('Outputs');
  // The demo wallet has an output that would do. A frozen one does not count.
  await outputOf('Collateral').getByRole('checkbox').check();
  await visitor.press('Freeze');
  await visitor.sees('Sites that run scripts, such as');
  await audit('collateral-offer');
  await visitor.press('Set collateral aside');
  await visitor.sees('This moves');
  await audit('collateral-review');
  await signAndConfirm();
  await visitor.sees('is kept aside for sites');
  expect(await outputOf('Collateral').locator('data').first().getAttribute('value')).toBe('5000000');
});

test('an output stays frozen through a reload, and a payment spends only the chosen one', async () => {
  for (const lovelace of [31_000_000, 47_000_000]) await demo.pay(await visitor.freshAddress(), lovelace);
  await visitor.turnTo('Outputs');
  await outputOf('31.00').getByRole('checkbox').check();
  await visitor.press('Freeze');
  await outputOf('31.00').getByText('Frozen').waitFor();
  await page.reload();
  await outputOf('47.00').getByRole('checkbox').check();
  expect(await outputOf('31.00').innerText()).toContain('Frozen');
  await audit('outputs-ticked');

  await visitor.press('Pay from these');
  await visitor.type('Address', ALICE);
  await visitor.type('Amount', '50');
  await visitor.press('Review');
  await visitor.sees('Only the outputs that you chose are counted');
  expect(await visitor.alert()).not.toContain('rewards');
  await audit('send-chosen');
  await visitor.type('Amount', '2');
  await visitor.press('Review');
  await signAndConfirm();
  expect(await page.getByText('chosen output').count()).toBe(0);
  await visitor.turnTo('Outputs');
  await outputOf('44.8').waitFor();
  expect(await outputOf('47.00').count()).toBe(0);
});

test('a saved address is chosen by name, and its look-alike is called one', async () => {
  await visitor.turnTo('Send');
  await visitor.type('Address', ALICE);
  await visitor.press('Save to the address book');
  await visitor.type('Name', '<b>Alice</b>');
  await audit('contact-save');
  await visitor.press('Save');
  await visitor.sees('This is <b>Alice</b>, from your address book');

  await visitor.type('Address', lookalikeOf(ALICE));
  await visitor.type('Amount', '2');
  await audit('send-lookalike');
  await visitor.press('Review');
  expect(await dialog.getByRole('alert').innerText()).toContain('looks like that of “<b>Alice</b>”, but is another');
  await audit('send-lookalike-review');
  await visitor.press('Back');

  await visitor.type('Address', '');
  await visitor.press('Choose a contact');
  await audit('contact-picker');
  await dialog.getByRole('button', { name: 'Alice' }).click();
  expect(await page.getByLabel('Address', { exact: true }).inputValue()).toBe(ALICE);

  await visitor.turnTo('History');
  await visitor.sees('To “<b>Alice</b>”');

  await visitor.follow('Wallets');
  await visitor.follow('Address book');
  await visitor.sees(ALICE);
  await audit('contacts');
  await visitor.press('Add a contact');
  await audit('contact-add');
  await visitor.press('Cancel');
  await visitor.press('Remove <b>Alice</b>');
  await audit('contact-remove');
  await visitor.press('Remove');
  await visitor.sees('No contacts yet');
});
