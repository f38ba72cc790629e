// Sending on the demo network, where the engine's rules judge each transaction, and the chain decides its fate.
import { join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { openWallets } from '../../workers/platform/node/wallets.ts';
import { readSigningFiles } from '../../workers/wallet/spending/file';
import { startDemo } from '../support/demo.js';
import { keyAddress, spend } from '../support/transactions.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';
import { audit } from './audit.js';
import { gateTo } from './gate.js';
import { ADA, addressAt, keyAt, strangerAddress } from './imagined.js';

const ALICE = strangerAddress('alice');
const pay = (ada) => ({ payments: [{ address: ALICE, lovelace: String(BigInt(ada) * ADA) }] });

let demo, gate, user, account, spending;

beforeAll(async () => {
  demo = await startDemo();
  gate = await gateTo(demo);
  user = await walletsOn(demo);
  account = await user.restore(PHRASE);
  spending = account.spending;
});
afterEach(() => {
  vi.restoreAllMocks();
  gate.mode = 'open';
});
afterAll(() => Promise.all([user?.close(), gate?.stop(), demo?.stop()]));

async function signed(intent, from = account) {
  const draft = await from.spending.draft(intent);
  const transaction = await from.spending.sign(draft, PASSWORD);
  audit(draft, transaction, from.parameters, from.stake.address);
  return { ...draft, ...transaction };
}

const send = ({ cbor }, options) => spending.send(cbor, { sources: [gate.url], ...options });
const stateOf = ({ id }, of = account) => of.spending.sent().find((sent) => sent.id === id)?.state;

async function confirmed(intent, from = account) {
  const transaction = await signed(intent, from);
  const before = BigInt(from.summary().total);
  const { net } = await from.spending.send(transaction.cbor, { sources: [gate.url] });
  await user.sync();
  expect(stateOf(transaction, from)).toBe('confirmed');
  expect(BigInt(from.summary().total) - before).toBe(BigInt(net));
  return transaction;
}

test('everything is spent from every kind of address, Byron ones too', async () => {
  const byron = (purpose) =>
    CSL.ByronAddress.icarus_from_key(keyAt({ purpose, role: 0, index: 0 }).to_public(), account.parameters.magic);
  const key = { purpose: 1852, role: 0, index: 0 };
  for (const kind of ['base', 'enterprise', 'mangled'])
    await demo.pay(addressAt(kind, key), 100n * ADA, { tokens: { Gem: 9 } });
  for (const purpose of [44, 1852]) await demo.pay(byron(purpose).to_address().to_hex(), 100n * ADA);
  await user.sync();

  const { inputs, fee, cbor } = await signed({ everythingTo: ALICE });
  expect(inputs).toHaveLength(5);
  // The ledger does not charge for the byte of the validity flag.
  const { violation, minimumFee } = await spending.check(cbor);
  expect([violation, BigInt(fee) - BigInt(minimumFee)]).toEqual([null, BigInt(account.parameters.minFeeA)]);
  await confirmed({ everythingTo: account.freshAddress().address });
  expect(account.summary().utxos).toBe(1);
});

test('ada and tokens go to several recipients, with a message', async () => {
  const [asset] = Object.keys(account.summary().assets);
  const bob = strangerAddress('bob');
  const payments = [...pay(5).payments, { address: bob, assets: { [asset]: '4' } }];
  const { id } = await confirmed({ payments, message: 'ü'.repeat(40) });
  expect(account.transaction(id)).toMatchObject({ recipients: [ALICE, bob], message: ['ü'.repeat(32), 'ü'.repeat(8)] });
  expect((await user.client.balance(bob)).assets).toEqual({ [asset]: '4' });
});

test('pending transactions count in the next, here and in another tab, and are offered again', async () => {
  const [[pool], [drep]] = [await user.client.pools(), await user.client.dreps()];
  gate.mode = 'losing';
  const first = await signed({ pool: pool.id });
  await send(first);
  expect(spending.stake()).toMatchObject({ registered: true, pool: pool.id });

  const tab = openWallets(user.client, join(user.folder, 'wallets'));
  const second = await signed({ drep: drep.id, ...pay(300) }, await tab.account(account.wallet.id));
  await tab.close();
  expect(second.deposit).toBe('0');
  expect(second.inputs.map(({ tx }) => tx)).toContain(first.id);
  expect(second.outputs.at(-1).address).not.toBe(first.outputs.at(-1).address);
  await send(second);

  gate.mode = 'open';
  await demo.advance(1);
  await user.sync();
  await vi.waitUntil(() => user.sync().then(() => stateOf(second) === 'confirmed'), { timeout: 60_000 });
  expect(account.stake).toMatchObject({ registered: true, pool: pool.id, drep: drep.id });
});

test('rewards are withdrawn once, and the deposit comes back', async () => {
  const rich = await user.restore(demo.phrase);
  const { rewardBalance, deposit } = rich.stake;
  await rich.spending.save((await signed({ withdraw: true }, rich)).cbor);
  await expect(rich.spending.draft({ withdraw: true })).rejects.toMatchObject({ code: 'noRewards' });
  await rich.spending.forget(rich.spending.sent()[0].id);

  expect((await confirmed({ withdraw: true }, rich)).withdrawn).toBe(rewardBalance);
  expect((await confirmed({ deregister: true }, rich)).refund).toBe(deposit);
  await confirmed({ drep: 'alwaysAbstain' }, rich);
  expect(rich.stake).toMatchObject({ registered: true, drep: 'alwaysAbstain', rewardBalance: '0' });
});

test('a rollback makes a payment pending again, and it returns by itself', async () => {
  const payment = await confirmed(pay(2));
  await demo.fork(account.parameters.tip.height - account.transaction(payment.id).height + 3);
  await user.sync();
  expect(stateOf(payment)).toBe('pending');
  expect(spending.available()).not.toContainEqual(payment.inputs[0]);
  await vi.waitUntil(() => user.sync().then(() => spending.sent().every(({ state }) => state === 'confirmed')), {
    timeout: 60_000,
  });
});

test('when no source takes transactions, nothing is pending until it is saved, and its file can be submitted', async () => {
  const payment = await signed(pay(2));
  gate.mode = 'closed';
  const message = expect.stringMatching(/takes no transactions/);
  await expect(send(payment)).rejects.toMatchObject({ code: 'notTaken', message });
  expect(stateOf(payment)).toBeUndefined();
  const { file, state, takenBy } = await spending.save(payment.cbor);
  expect([state, takenBy, JSON.parse(file).type]).toEqual(['pending', [], 'Witnessed Tx ConwayEra']);
  const saved = spending.sent()[0];
  await expect(send(payment)).rejects.toMatchObject({ code: 'notTaken' });
  expect(spending.sent()[0]).toEqual(saved);
  await user.client.submit(Buffer.from(await readSigningFiles([new Blob([file])]), 'hex'), { sources: user.sources });
  await user.sync();
  expect(stateOf(payment)).toBe('confirmed');
});

test('a source that gives no answer leaves it pending, since it may have passed it on', async () => {
  const payment = await signed(pay(2));
  gate.mode = 'mute';
  expect(await send(payment)).toMatchObject({ state: 'pending', takenBy: [], trouble: expect.any(String) });
  gate.mode = 'refusing';
  expect(await send(payment)).toMatchObject({ state: 'pending' });
  await user.sync();
  expect(spending.sent()[0]).toMatchObject({ id: payment.id, state: 'confirmed' });
  expect(spending.sent()[0]).not.toHaveProperty('trouble');
  expect(await send(payment)).toMatchObject({ state: 'confirmed' });
  await spending.forget(payment.id);
  await expect(send(payment)).rejects.toThrow('already in the chain');
});

test('a rival for the same input is refused while it is pending, and supersedes it from elsewhere', async () => {
  const [payment, rival] = [await signed(pay(2)), await signed(pay(3))];
  expect(rival.inputs).toEqual(payment.inputs);
  await spending.save(payment.cbor);
  await expect(send(rival)).rejects.toMatchObject({ code: 'ruleBroken' });
  await user.client.submit(Buffer.from(rival.cbor, 'hex'), { sources: user.sources });
  await user.sync();
  expect(stateOf(payment)).toBe('superseded');
  expect(spending.available()).toEqual([...account.outputs().values()]);
});

test('it expires by the chain, not by the clock', async () => {
  vi.spyOn(Date, 'now').mockReturnValue((await user.client.status()).tipTime);
  const payment = await signed({ ...pay(2), lifetimeMs: 100_000 });
  await spending.save(payment.cbor);
  vi.restoreAllMocks();
  await user.sync();
  expect([payment.expiresAt < Date.now(), stateOf(payment)]).toEqual([true, 'pending']);
  await demo.advance(2);
  await user.sync();
  expect(stateOf(payment)).toBe('expired');
  expect(spending.available()).toContainEqual(payment.inputs[0]);
  await expect(send(payment)).rejects.toMatchObject({ code: 'ruleBroken' });
});

test('a stale tip stops it, unless the user insists', async () => {
  const payment = await signed(pay(2));
  vi.spyOn(Date, 'now').mockReturnValue((await user.client.status()).tipTime + 11 * 60_000);
  await expect(send(payment)).rejects.toMatchObject({ code: 'staleTip' });
  expect(stateOf(payment)).toBeUndefined();
  expect(await send(payment, { evenIfStale: true })).toMatchObject({ state: 'pending', takenBy: [gate.url] });
});

test("a stranger's transaction is checked, sent and followed, and changes nothing of the account", async () => {
  const funded = await demo.pay(keyAddress.toString('hex'), 9_000_000);
  await user.sync();
  const hexOf = (options) => Buffer.from(spend(funded, 9_000_000, options).bytes).toString('hex');
  await expect(send({ cbor: hexOf({ fee: 1 }) })).rejects.toMatchObject({ details: { rule: 'FeeTooSmallUTxO' } });
  await expect(send({ cbor: 'c0ffee' })).rejects.toMatchObject({ kind: 'input' });
  const sent = await send({ cbor: hexOf() });
  expect(sent).toMatchObject({ state: 'pending', net: '0', expiresSlot: null });
  await user.sync();
  expect(stateOf(sent)).toBe('confirmed');
});

test("a wallet's records go with it", async () => {
  await user.wallets.remove(account.wallet.id);
  expect((await user.restore(PHRASE)).spending.sent()).toEqual([]);
});
