// What the page says of deposits, for a wallet that starts with none. The tests run in order.
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { depositor } from '../support/deposits.js';
import { PHRASE } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

let demo, app, visitor, chain, dialog;

beforeAll(async () => {
  [demo, app, visitor] = await Promise.all([startDemo(), serve(), Visitor.arrive()]);
  chain = depositor(demo, PHRASE);
  await demo.pay(chain.address, 50_000_000);
  dialog = visitor.page.getByRole('dialog');
  await visitor.page.goto(app.url);
  await visitor.setUpPrivate(dirname(demo.config), { source: demo.url });
  await visitor.reaches('The chain is checked');
  await visitor.restoreWallet({ name: 'Voter', phrase: PHRASE, password: demo.password });
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

test('a first delegation to a DRep says that it takes a deposit', async () => {
  await visitor.turnTo('Stake');
  await visitor.choose('DReps');
  await visitor.row('No confidence').getByRole('button', { name: 'Delegate', exact: true }).click();
  expect(await visitor.figure('Deposit, refundable')).toBe('2000000');
  const text = await dialog.innerText();
  await visitor.page.keyboard.press('Escape');
  expect(text).not.toMatch(/no ada/);
  expect(text).toContain('registers your stake key, which takes a deposit');
});

test('the deposit is all that will return to the account, by purpose', async () => {
  for (const step of ['registerStake', 'registerDRep', 'propose']) await chain[step]();
  await visitor.turnTo('Overview');
  await expect.poll(() => visitor.figure('Deposit, not in the total'), SOON).toBe('1502000000');
  const parts = ['For the stake key', 'For being a DRep', 'For open proposals'];
  expect(await Promise.all(parts.map(visitor.figure))).toEqual(['2000000', '500000000', '1000000000']);
  await visitor.turnTo('Stake');
  await expect.poll(() => visitor.figure('Deposit'), SOON).toBe('1502000000');
});

test("the stake key is not deregistered while a proposal's deposit is to return to it", async () => {
  await visitor.press('Deregister');
  expect(await dialog.innerText()).toMatch(/would lose 1,?000\b.* Wait until the proposal has ended/);
});
