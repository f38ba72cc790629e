// A wallet's whole life on the demo network, through the page alone. The tests follow one another. What the page shows
// is compared with the transactions that left the browser, as CSL reads them.
import { dirname, join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { bech32 } from '@scure/base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readJson } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { PAYEE } from '../support/forks.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

const ADA = 1_000_000n;
const FUNDS = 50_000n * ADA;
const WALLET = { name: 'Journey', password: 'seven hedgerows in June' };

/** Every request and console line of every browser, as text. */
const spoken = [];
/** What was posted to the network. */
const submitted = [];
const visitors = [];
let demo, parameters, visitor, page, phrase, policy, history;
let total = 0n;

async function arrive() {
  visitor = await Visitor.arrive();
  page = visitor.page;
  visitors.push(visitor);
  visitor.browser.on('console', (message) => spoken.push(message.text()));
  visitor.browser.on('request', (request) => {
    const body = request.postDataBuffer();
    spoken.push(decodeURIComponent(request.url()), JSON.stringify(request.headers()), body?.toString('latin1') ?? '');
    if (request.method() === 'POST') submitted.push(body);
  });
  await visitor.openDemo(demo.url);
}

beforeAll(async () => {
  demo = await startDemo();
  parameters = readJson(join(dirname(demo.config), 'shelley-genesis.json')).protocolParams;
  await arrive();
});

afterAll(() => Promise.all([...visitors.map((each) => each.leave()), demo?.stop()]));

const number = (value) => CSL.BigNum.from_str(String(value));
const shows = (name, lovelace) => expect.poll(() => visitor.figure(name), SOON).toBe(String(lovelace));

async function totalChangesBy(lovelace) {
  total += lovelace;
  await visitor.turnTo('Overview');
  await shows('Total', total);
}

/** Signs what is under review, and resolves with CSL's reading of it once the chain has it. */
async function confirm() {
  const [dialog, before] = [page.getByRole('dialog'), submitted.length];
  await visitor.type('Spending password', WALLET.password);
  await visitor.press('Sign and send');
  await dialog.getByText('Confirmed', { exact: true }).waitFor();
  const shownId = await dialog.locator('code[title]').getAttribute('title');
  await visitor.press('Done');

  expect(submitted).toHaveLength(before + 1);
  const transaction = CSL.Transaction.from_bytes(submitted.at(-1));
  const id = CSL.FixedTransaction.from_bytes(submitted.at(-1)).transaction_hash().to_hex();
  const least = CSL.min_fee(transaction, CSL.LinearFee.new(number(parameters.minFeeA), number(parameters.minFeeB)));
  const body = JSON.parse(transaction.body().to_json());
  expect({ id: shownId, fee: body.fee }).toEqual({ id, fee: least.to_str() });
  return { ...body, id, fee: BigInt(body.fee) };
}

async function fillInPayment(ada) {
  await visitor.turnTo('Send');
  await visitor.type('Address', PAYEE.address);
  await visitor.type('Amount', ada);
}

async function delegateTo(candidate) {
  const id = await candidate.getAttribute('aria-label');
  await candidate.getByRole('button', { name: 'Delegate' }).click();
  return { id, transaction: await confirm() };
}

async function shownHistory() {
  await visitor.turnTo('History');
  return visitor.history();
}

test('a new wallet receives at the first address of its phrase', async () => {
  phrase = await visitor.createWallet(WALLET);
  const address = await visitor.freshAddress();
  const account = accountOf(rootOf(entropyOf(phrase)), 0);
  const credential = (role) =>
    CSL.Credential.from_keyhash(account.derive(role).derive(0).to_public().to_raw_key().hash());
  expect(address).toBe(CSL.BaseAddress.new(0, credential(0), credential(2)).to_address().to_bech32());

  ({ policy } = await demo.pay(address, FUNDS, { tokens: { Pear: 100 } }));
  await totalChangesBy(FUNDS);
});

test('it sends ada, and then tokens', async () => {
  await fillInPayment('1234.5');
  await visitor.type('Message', 'For the hedge');
  await visitor.press('Review');
  const ada = await confirm();
  expect(ada.outputs[0]).toMatchObject({ address: PAYEE.address, amount: { coin: '1234500000', multiasset: null } });
  await totalChangesBy(-1_234_500_000n - ada.fee);

  await fillInPayment('2');
  await visitor.press('Add a token');
  await page.getByRole('dialog').getByRole('button', { name: 'Pear' }).click();
  await visitor.type('Quantity of Pear', '30');
  await visitor.press('Review');
  const tokens = await confirm();
  const multiasset = { [policy]: { [Buffer.from('Pear').toString('hex')]: '30' } };
  expect(tokens.outputs[0]).toMatchObject({ address: PAYEE.address, amount: { coin: '2000000', multiasset } });
  await totalChangesBy(-2n * ADA - tokens.fee);
});

test('it delegates to a pool and a DRep', async () => {
  const hashOf = (id) => Buffer.from(bech32.decodeToBytes(id).bytes.slice(-28)).toString('hex');
  await visitor.turnTo('Stake');
  const pool = await delegateTo(page.getByRole('listitem', { name: /^pool1/ }).first());
  expect(JSON.stringify(pool.transaction.certs)).toContain(hashOf(pool.id));
  await visitor.choose('DReps');
  const drep = await delegateTo(page.getByRole('listitem', { name: /^drep1/ }).first());
  expect(JSON.stringify(drep.transaction.certs)).toContain(hashOf(drep.id));
  await totalChangesBy(-BigInt(parameters.keyDeposit) - pool.transaction.fee - drep.transaction.fee);
});

test('it earns a reward, withdraws it, and takes its deposit back', async () => {
  const { tip } = await demo.advance(4);
  await visitor.follow('Chain');
  await visitor.hasTip(tip);
  await visitor.openWallet(WALLET.name);
  await visitor.turnTo('Stake');
  await visitor.press('Withdraw');
  const withdrawal = await confirm();
  const [reward] = Object.values(withdrawal.withdrawals).map(BigInt);
  expect(reward).toBeGreaterThan(ADA);
  await totalChangesBy(reward - withdrawal.fee);
  await shows('Rewards to withdraw', 0);

  await visitor.turnTo('Stake');
  await visitor.press('Deregister');
  await totalChangesBy(BigInt(parameters.keyDeposit) - (await confirm()).fee);
});

test('its history tells all that, and adds up', async () => {
  history = await shownHistory();
  const transactions = history.filter(({ id }) => id !== null).reverse();
  expect(transactions.map(({ direction }) => direction)).toEqual([
    'Received',
    'Sent',
    'Sent',
    'Deposit paid',
    'Delegation',
    'Reward withdrawal',
    'Deposit refunded',
  ]);
  const ids = submitted.map((bytes) => CSL.FixedTransaction.from_bytes(bytes).transaction_hash().to_hex());
  expect(transactions.slice(1).map(({ id }) => id)).toEqual(ids);
  expect(history.reduce((sum, { lovelace }) => sum + BigInt(lovelace), 0n)).toBe(total);
});

test('its phrase gives the same history in a new browser', async () => {
  await visitor.leave();
  await arrive();
  await visitor.restoreWallet({ ...WALLET, phrase });
  await totalChangesBy(0n);
  expect(await shownHistory()).toEqual(history);
  await visitor.sees('For the hedge');
});

test('deleting the chain data leaves keys that still sign', async () => {
  await visitor.follow('Storage');
  await visitor.press('Delete…');
  await visitor.press('Delete chain data');
  await visitor.sees('No blocks yet');
  await visitor.follow('Chain');
  await visitor.press('Resume');
  await visitor.sees('Synced with sources');
  await visitor.openWallet(WALLET.name);
  await fillInPayment('1');
  await visitor.press('Review');
  await totalChangesBy(-ADA - (await confirm()).fee);
});

test('nothing went to a third party, and no secret was in a request or on the console', () => {
  expect(visitors.flatMap(({ origins }) => [...origins])).toEqual(visitors.map(() => new URL(demo.url).origin));
  expect(visitors.flatMap(({ faults }) => faults)).toEqual([]);

  const everything = spoken.join('\n');
  // The requests of workers were heard, bodies and all.
  expect(everything).toContain('For the hedge');
  const words = phrase.split(' ');
  const entropy = entropyOf(phrase);
  const keys = [entropy, rootOf(entropy).as_bytes().slice(0, 32)].map((bytes) => Buffer.from(bytes));
  const secrets = [
    ...[WALLET.password.split(' '), ...words.slice(2).map((_, at) => words.slice(at, at + 3))].map(
      (run) => new RegExp(run.join('\\W+')),
    ),
    ...keys.flatMap((key) => [key.toString('hex'), key.toString('latin1')]),
  ];
  for (const secret of secrets) expect(everything).not.toMatch(secret);
});
