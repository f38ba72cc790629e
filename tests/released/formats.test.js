// What users stored with a release must open whole in every later one, so the archives here are never edited.
//
// 0.1.0.tar.gz has the mirror of a small live devnet, a store of each keeping mode that is a few blocks behind it, and a
// wallet that the devnet paid 50 ada, with a label on that payment and a pending one of its own.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import * as library from '../../workers/library/node';
import { scratch } from '../support/scratch.js';

const TIP = 'cf9ebf3402324b614c55288b16f7ef89d3a8f8477ab89959d75cb3a7ab7d1ac1';
const PAYMENT = '5820f55a646c020be9d98cca5eb2630c546e4975264253367e10726842fcf7a1';
const PENDING = '21bc5539c5b7273a9eb334a01343f87fb639f666776b1e241c2206e2e3f20553';

test.each([
  ['archive', 56],
  ['wallet', 58],
])('a store of 0.1.0 that keeps %s opens and syncs on, and its wallet spends', async (keeping, height) => {
  const folder = scratch();
  execFileSync('tar', ['-xzf', fileURLToPath(new URL('0.1.0.tar.gz', import.meta.url)), '-C', folder]);
  const client = await library.openClient({ store: join(folder, keeping), threads: 2 });
  const wallets = library.openWallets(client, join(folder, 'wallets'));
  onTestFinished(() => wallets.close().then(client.close));

  expect(await client.mend({ sources: [] })).toMatchObject({ found: null, keeping, tip: { height } });
  expect(await client.sync({ sources: [join(folder, 'mirror')] })).toMatchObject({ tip: { hash: TIP }, refused: [] });

  const [{ id, name }] = await wallets.list();
  const account = await wallets.account(id);
  expect(name).toBe('Savings');
  expect(account.summary()).toMatchObject({ total: '50000000', missingBefore: null });
  expect(account.rows().rows).toMatchObject([{ id: PAYMENT, label: 'First pay' }]);
  expect(account.spending.sent()).toMatchObject([{ id: PENDING, state: 'pending' }]);

  await account.spending.forget(PENDING);
  const draft = await account.spending.draft({ everythingTo: account.freshAddress().address });
  const { cbor } = await account.spending.sign(draft, 'long enough to pass');
  expect((await account.spending.check(cbor)).violation).toBeNull();
});
