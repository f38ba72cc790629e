// The page and its host: the security policy and the offline copy. No chain is needed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../cli/serve/server';
import { offlinePage } from '../../web/offline/plugin';
import { built } from '../support/command.js';
import { copyOf, scratch } from '../support/scratch.js';
import { ifSlow } from '../support/slow.js';
import { Visitor } from '../web/visitor.js';

let visitor, page;

beforeAll(async () => {
  visitor = await Visitor.arrive();
  page = visitor.page;
});

afterAll(() => visitor?.leave());

async function visit(folders) {
  const server = await startServer({ ...folders, port: 0 });
  onTestFinished(() => server.close());
  await page.goto(server.url);
  await visitor.sees('Ready to work offline');
  return server;
}

test('the policy refuses an inline script', async () => {
  await visit({ app: built('app') });
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(ran).toBe(false);
});

test('Chromium can install the page as an app', async () => {
  await visit({ app: built('app') });
  const devTools = await visitor.browser.newCDPSession(page);
  const errors = async () => (await devTools.send('Page.getInstallabilityErrors')).installabilityErrors;
  expect(await errors()).toEqual([]);
  await page.goto(`${page.url()}icon.svg`);
  expect(await errors()).not.toEqual([]);
});

test('the offline copy is isolated, and holds no file of a mirror on the same origin', async () => {
  const mirror = scratch();
  writeFileSync(join(mirror, 'manifest.json'), '{}');
  const server = await visit({ app: built('app'), mirror });
  const manifest = () => fetch('manifest.json').then((response) => response.text(), String);
  await page.reload();
  expect(await page.evaluate(manifest)).toBe('{}');

  await server.close();
  await page.reload();
  await visitor.reaches('Cardano, checked by you');
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(await page.evaluate(manifest)).toMatch(/^TypeError/);
});

test.each([...ifSlow('first'), 'later'])(
  'on a %s visit, a new build waits for the user, and then replaces the old',
  async (when) => {
    const app = copyOf(built('app'));
    await visit({ app });
    if (when === 'later') await page.reload();
    expect(await page.evaluate(() => navigator.serviceWorker.controller !== null)).toBe(when === 'later');
    const index = join(app, 'index.html');
    writeFileSync(index, readFileSync(index, 'utf8').replace('<body>', '<body id="newer">'));
    await offlinePage().writeBundle({ dir: app });

    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await visitor.sees('A new version of Perdix is ready');
    expect(await page.locator('#newer').count()).toBe(0);
    await visitor.press('Reload to use it');
    await page.locator('#newer').waitFor();
    expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
  },
);
