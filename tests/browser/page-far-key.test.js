// The page on a wallet store of release 0.1.0 that lacks two transactions (tests/released/far-key.test.js).
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { xpub } from '../support/account.js';
import { serve } from '../support/command.js';
import { withForge } from '../support/forks.js';
import { hostMirror } from '../support/hosts.js';
import { unpackRelease } from '../support/released.js';
import { replaceStoreFiles } from '../web/store-files.js';
import { SOON, Visitor } from '../web/visitor.js';

test('the page shows the history that is there, and offers the rescan that completes it', async () => {
  const folder = unpackRelease('0.1.0-far-key');
  const [app, mirror, visitor] = await Promise.all([serve(), hostMirror(join(folder, 'mirror')), Visitor.arrive()]);
  onTestFinished(() => Promise.all([visitor.leave(), mirror.stop(), app.stop()]));
  const { page } = visitor;
  await page.goto(app.url);
  await withForge(({ node }) => visitor.setUpPrivate(node, { source: mirror.url, watch: [xpub] }));
  const { chunks } = JSON.parse(readFileSync(join(folder, 'mirror/manifest.json'), 'utf8'));
  await visitor.hasTip({ hash: chunks.at(-1).lastHash });
  await visitor.follow('Wallets');
  await page.getByRole('main').getByRole('link', { name: 'acct_xvk' }).first().click();
  await visitor.turnTo('History');
  const history = page.url();

  const store = join(folder, 'wallet');
  const files = readdirSync(store).map((name) => [name, readFileSync(join(store, name), 'base64')]);
  await replaceStoreFiles(page, app, '', files);

  await page.goto(history);
  await visitor.sees('Some transactions may be missing');
  const receipts = page.getByRole('main').getByRole('listitem').filter({ hasText: 'Received' });
  await expect.poll(() => receipts.count(), SOON).toBe(21);
  await visitor.press('Rescan the chain');
  await page.getByText('Some transactions may be missing').waitFor({ state: 'detached' });
  await expect.poll(() => receipts.count(), SOON).toBe(22);
  expect(visitor.faults).toEqual([]);
});
