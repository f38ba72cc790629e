// What the library does with input that its types do not allow, through its public entry under Node.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as library from '../../workers/library/node';
import { digest, strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';

const ALICE = strangerAddress('alice');
const SCRIPT = CSL.EnterpriseAddress.new(0, CSL.Credential.from_scripthash(CSL.ScriptHash.from_hex(digest('s', 28))))
  .to_address()
  .to_bech32();
const TOKEN = `${digest('policy', 28)}.01`;

let demo, user, client, wallets, account, sources;

beforeAll(async () => {
  demo = await startDemo();
  user = await walletsOn(demo);
  ({ client, wallets, sources } = user);
  account = await user.restore(demo.phrase);
});
afterAll(() => Promise.all([user?.close(), demo?.stop()]));

const pay = (payment) => account.spending.draft({ payments: [payment] });

/** Whether the call throws or rejects. */
async function failureOf(call) {
  const error = await (async () => void (await call()))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.PerdixError);
  expect(error.kind).toBe('input');
  return error;
}

describe('a payment', () => {
  test('with a datum is refused, and not paid to the script without it', async () => {
    const { message } = await failureOf(() => pay({ address: SCRIPT, lovelace: '5000000', datum: 'd87980' }));
    expect(message).toBe(
      '"payments[0].datum" is not a field that Perdix knows. It accepts: address, lovelace, assets.',
    );
  });

  test('with its amount under another name is refused, and not made with the least ada', async () => {
    const { message } = await failureOf(() => pay({ address: ALICE, amount: '50000000' }));
    expect(message).toMatch(/^"payments\[0\].amount" .* address, lovelace, assets/);
  });

  test.each([
    ['no amount', {}, 'payments[0]'],
    ['an undefined amount', { lovelace: undefined, assets: {} }, 'payments[0]'],
    ['none of a token', { assets: { [TOKEN]: '0' } }, 'payments[0]'],
    ['tokens in a Map', { lovelace: '2000000', assets: new Map([[TOKEN, '1']]) }, 'payments[0].assets'],
    ['a number of tokens', { assets: { [TOKEN]: 1 } }, `payments[0].assets.${TOKEN}`],
    ['a bigint', { lovelace: 2_000_000n }, 'payments[0].lovelace'],
    ['null', { lovelace: null }, 'payments[0].lovelace'],
  ])('with %s is a bad amount, and the field is named', async (_, amounts, field) => {
    const error = await failureOf(() => pay({ address: ALICE, ...amounts }));
    expect(error).toMatchObject({ code: 'badAmount', details: { field }, message: expect.stringContaining(field) });
  });

  test('that is one of several is named by its place', async () => {
    const payments = ['2000000', '5'].map((lovelace) => ({ address: ALICE, lovelace }));
    expect(await failureOf(() => account.spending.draft({ payments }))).toMatchObject({
      code: 'outputTooSmall',
      message: expect.stringMatching(/^Payment 2: The network requires/),
      details: { field: 'payments[1]' },
    });
  });

  test('to a bad address says that first', async () => {
    expect(await failureOf(() => pay({ address: ALICE.slice(0, -1) }))).toMatchObject({ code: 'badAddress' });
    expect(await failureOf(() => pay({ lovelace: '2000000' }))).toMatchObject({ code: 'badAddress' });
  });
});

test.each([
  [
    '"thread" is not a field that Perdix knows. Did you mean "threads"?',
    () => library.openClient({ store: scratch(), thread: 1 }),
  ],
  ['"memory" must be a whole number from 256 to 4096', () => library.openClient({ store: scratch(), memory: 1 })],
  ['"options" must be given', () => library.openClient()],
  ['"client" must be a client', () => library.openWallets(Promise.resolve(client), scratch())],
  ['"source" is not a field', () => library.openWallets(client, scratch(), 'default', { source: sources })],
  ['Did you mean "validation"?', () => client.sync({ sources, validaton: 'consensus' })],
  ['"validation" must be "full" or "consensus"', () => client.sync({ sources, validation: 'none' })],
  ['"sources" must be an array', () => client.sync({ sources: demo.url })],
  ['"network" must have either', () => client.sync({ sources, network: { name: 'preview', config: '{}' } })],
  ['"follow" or "toSlot", but not both', () => client.sync({ sources, follow: true, toSlot: 1 })],
  ['"transaction" must be a Uint8Array', () => client.submit('84a0', { sources })],
  ['"gapLimit" is not a field', () => client.balance(ALICE, { gapLimit: 50 })],
  ['"limit" must be given', () => client.historyPage(ALICE, {})],
  ['"by" must have a "hash" or a "height"', () => client.block({ slot: 5 })],
  ['"epoch" is not a field', () => client.epochs({ epoch: 1 })],
  ['"listener" must be a function', () => client.subscribe({})],
  ['Did you mean "passphrase"?', () => wallets.find({ phrase: demo.phrase, passPhrase: 'x' })],
  ['"replace" must be true or false', () => user.restore(demo.phrase, { replace: 'false' })],
  ['"gaps" is not a field', () => wallets.changeAccount(account.wallet.id, 0, { gaps: 50 })],
  ['"path" is not a field', () => wallets.vault.preview({ phrase: demo.phrase, path: 'ledger' }, [0])],
  ['"kinds[0]" must be "received", "sent"', () => account.rows({ kinds: ['recieved'] })],
  ['"from" must be a number of milliseconds', () => account.rows({ from: '2025-01-01' })],
  ['"skip" must be a whole number from 0', () => account.freshAddress({ skip: -1 })],
  ['"role" must be 0 or 1', () => account.freshAddress({ role: 2 })],
  ['"withdraw" must be true or false', () => account.spending.draft({ everythingTo: ALICE, withdraw: 'no' })],
  ['"ttl" is not a field', () => account.spending.draft({ everythingTo: ALICE, ttl: 60 })],
  ['"draft" must be an object', () => account.spending.sign(Promise.resolve({}), PASSWORD)],
  ['"year" is not a field', () => library.exportCsv(account, { year: 2025 })],
  ['"to" must be a number of milliseconds', () => library.exportJson(account, { to: '2025-12-31' })],
  ['"account" must be an account', () => library.exportKoinly(account.wallet)],
  ['"network" must be an object', () => library.readAddress(ALICE, 'preview')],
  ['"phrase" must be a string', () => library.readPhrase(demo.phrase.split(' '))],
  ['"status" must be an object', () => library.chainWarnings(null)],
])('bad input fails with: %s', async (expected, call) => {
  expect((await failureOf(call)).message).toContain(expected);
});

test('a method that answers with a promise rejects it, and one that answers at once throws', async () => {
  await expect(client.history(7)).rejects.toMatchObject({ kind: 'input' });
  expect(() => account.owns(7)).toThrow('"address" must be a string.');
});

test('no error repeats a secret, wherever it was put', async () => {
  const { phrase } = demo;
  const calls = [
    () => wallets.restore({ name: 'A', mnemonic: phrase, password: PASSWORD }),
    () => wallets.restore({ name: 'A', phrase: phrase.split(' '), password: PASSWORD }),
    () => wallets.restore({ name: 'A', phrase, password: PASSWORD, derivation: PASSWORD }),
    () => wallets.restore(phrase),
    () => wallets.find({ phrase, [phrase]: true }),
    () => account.spending.sign(PASSWORD, {}),
    () => pay({ address: ALICE, assets: { [phrase]: '1' } }),
  ];
  for (const call of calls) {
    const error = await failureOf(call);
    const told = JSON.stringify([error.message, error]);
    for (const secret of [phrase.split(' ').slice(0, 2).join(' '), PASSWORD]) expect(told).not.toContain(secret);
  }
});

test("fields without a value, proxies, and the library's own answers are all taken", async () => {
  const payment = new Proxy({ address: ALICE, lovelace: '2000000', assets: undefined, note: undefined }, {});
  const draft = await account.spending.draft({ payments: new Proxy([payment], {}), pool: undefined });
  expect(draft.outputs[0]).toMatchObject({ address: ALICE, lovelace: '2000000' });
  expect((await account.spending.sign(draft, PASSWORD)).id).toBe(draft.id);

  const status = await client.status();
  expect((await client.block(status.tip)).height).toBe(status.tip.height);
  expect(library.chainWarnings(status, status.tipTime)).toEqual([]);
  expect(library.readAddress(ALICE, account.parameters).address).toBe(ALICE);
  expect((await client.historyPage(demo.stakeAddress, { limit: 1, cursor: null })).transactions).toHaveLength(1);
  const [key] = (await client.accountChanges(account.info.owner)).keys;
  expect(CSL.PublicKey.from_bytes(account.publicKey(key)).hash().to_hex()).toBe(key.hash);
  expect(account.rows({ limit: Infinity }).rows).toHaveLength(account.rows().total);
});
