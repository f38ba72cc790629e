// 0.1.0-far-key.tar.gz has a mirror, and a wallet store of release 0.1.0 that watched the reference account from genesis.
// Key 400 was paid and emptied before 21 payments led the account to it, so that store lacks those two transactions.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exportCsv } from '../../workers/wallet/export/formats.ts';
import { openClient, openWallets } from '../../workers/library/node';
import { xpub } from '../support/account.js';
import { unpackRelease } from '../support/released.js';
import { scratch } from '../support/scratch.js';
import { ADA } from '../support/transactions.js';

test('a history that 0.1.0 left incomplete says so, stays in view, and is completed by one rescan', async () => {
  const folder = unpackRelease('0.1.0-far-key');
  const open = () => openClient({ store: join(folder, 'wallet'), threads: 1 });
  let client = await open();
  const wallets = openWallets(client, scratch());
  onTestFinished(() => wallets.close().then(() => client.close()));
  const account = await wallets.account((await wallets.watch({ name: 'Far', owner: xpub })).id);
  const id = account.info.owner;

  await expect(client.rescan({ sources: [scratch()] })).rejects.toThrow();
  await wallets.refresh();
  expect(account.summary()).toMatchObject({ transactions: 21, missingBefore: null, mayLackTransactions: true });
  expect(await client.history(id)).toMatchObject({ mayLackTransactions: true });
  expect(exportCsv(account)).toContain('may have missed');

  await client.rescan({ sources: [join(folder, 'mirror')] });
  await wallets.refresh();
  expect(account.rows().rows.map(({ net }) => net / ADA)).toEqual([...Array(21).fill(10), -10, 10]);
  expect(account.summary().mayLackTransactions).toBeUndefined();

  await client.close();
  client = await open();
  expect(await client.watched()).toEqual([{ id, missingBefore: null }]);
});
