// A migration whose second transaction fails. The route runs in this process, so that the test can make it fail.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Field } from '../../cli/wallet-api/fields.ts';
import { migrate } from '../../cli/wallet-api/migrations.ts';
import { PerdixError } from '../../workers/base/errors.ts';
import { strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const [BOB, FUNDS] = [strangerAddress('bob'), 2_000_000_000n];
let demo, home, account;

beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo);
  account = await home.restore(PHRASE);
  const { address } = account.freshAddress();
  await demo.pay(address, FUNDS);
  await home.sync();
  for (const lovelace of ['4000000', '3000000', '2000000']) {
    const draft = await account.spending.draft({ payments: Array(170).fill({ address, lovelace }) });
    await account.spending.send((await account.spending.sign(draft, PASSWORD)).cbor, { sources: home.sources });
    await home.sync();
  }
});

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

const request = () => ({
  backend: { inTurn: (_, spend) => spend(account), sources: { sources: home.sources }, wallets: home.wallets },
  part: () => account.wallet.id,
  body: () => new Field({ addresses: [BOB], passphrase: PASSWORD }, 'body'),
});

test('a migration that fails halfway lists what has left, and a second request moves the rest', async () => {
  const { spending } = account;
  const [{ send }, before] = [spending, BigInt(account.summary().total)];
  const complaints = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.spyOn(spending, 'send')
    .mockImplementationOnce(send)
    .mockRejectedValueOnce(new PerdixError('storage', 'The disk is full.', 'full'));

  const first = await migrate(request());
  expect(first.map(({ id }) => id)).toEqual([spending.sent()[0].id]);
  expect(complaints.mock.calls.join()).toContain('The disk is full.');
  expect(spending.available().length).toBeGreaterThan(0);

  const second = await migrate(request());
  await home.sync();
  const fees = [...first, ...second].reduce((sum, { fee }) => sum + BigInt(fee.quantity), 0n);
  expect([account.summary().total, (await home.client.balance(BOB)).lovelace]).toEqual(['0', String(before - fees)]);
});
