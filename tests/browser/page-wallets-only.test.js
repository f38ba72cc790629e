// A wallet that is restored into a store of wallets only, and that store losing its commits. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { base, payAndEmpty, payEach } from '../support/account.js';
import { serve } from '../support/command.js';
import { PAYEE, withForge } from '../support/forks.js';
import { hostMirror } from '../support/hosts.js';
import { PHRASE } from '../vault/reference.js';
import { replaceStoreFiles } from '../web/store-files.js';
import { Visitor } from '../web/visitor.js';

let app, mirror, visitor, page;

beforeAll(() =>
  withForge(async (forge) => {
    const paid = await payEach(forge, await forge.grow(forge.origin, 2), [base(0), base(70)]);
    const chain = await forge.mirror(await payAndEmpty(forge, paid, 1));
    [app, mirror, visitor] = await Promise.all([serve(), hostMirror(chain.folder), Visitor.arrive()]);
    page = visitor.page;
    await page.goto(app.url);
    await visitor.setUpPrivate(forge.node, { source: mirror.url, watch: [PAYEE.stakeAddress] });
    await visitor.hasTip(chain.tip);
    await visitor.restoreWallet({ phrase: PHRASE, name: 'Restored', password: 'a long enough one' });
  }),
);

afterAll(async () => {
  await Promise.all([visitor?.leave(), mirror?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

test('before a rescan, Receive offers an address that was never paid, and that a restore finds', async () => {
  await visitor.sees('Earlier history is missing');
  expect(await visitor.freshAddress()).toBe(base(2).to_bech32());
  await visitor.sees('Unused · number 3');
  await visitor.card('Used addresses').getByTitle(base(1).to_bech32()).waitFor();
});

test('without its commit records the store shows no balance, until it is mended', async () => {
  await visitor.lookUp(base(0).to_bech32());
  const address = page.url();
  await visitor.follow('Chain');
  await visitor.press('Pause');
  await visitor.reaches('Paused');
  await replaceStoreFiles(page, app, 'commit-');

  await page.goto(address);
  expect(await visitor.alert()).toContain('The chain data is damaged');
  expect(await page.getByText('Unspent outputs').count()).toBe(0);
  await visitor.press('Mend it');
  await visitor.sees('Damage was found and mended');
  await visitor.lookUp(base(0).to_bech32());
  expect(await visitor.figure('Balance')).toBe('10000000');
});
