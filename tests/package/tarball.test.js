import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ISOLATION_HEADERS } from '../../cli/serve/headers';
import { openChromium } from '../support/chromium.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { ifSlow, slowTest } from '../support/slow.js';
import { checkout, run, testInstalled } from './installed.js';

// Other tests are using dist/, so it is packed as it was built for them. git.slow.js covers the build that npm starts.
const app = testInstalled(async () => {
  const folder = scratch();
  await run(checkout, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
});
const installed = (...path) => join(app, 'node_modules/perdix', ...path);

test.each([
  ['nodenext', 'perdix', "openWallets(client, 'folder')"],
  ...ifSlow(['bundler', 'perdix', "openWallets(client, 'preview'), await perdix.deleteStore('chain')"]),
])('its types hold under %s resolution', async (resolution, name, more) => {
  const program = `
    import * as perdix from '${name}';
    const { openClient, openWallets } = perdix;
    const client: perdix.Client = await openClient({ store: 'chain' });
    export const lovelace: string = (await client.history('stake1')).lovelace;
    // @ts-expect-error An amount is never a number.
    export const wrong: number = (await client.balance('stake1')).lovelace;
    export const more = [${more}];`;
  writeFileSync(join(app, 'typed.ts'), program);
  const flags = ['--module', resolution === 'bundler' ? 'esnext' : resolution, '--moduleResolution', resolution];
  const tsc = join(checkout, 'node_modules/.bin/tsc');
  expect(await run(app, tsc, 'typed.ts', '--strict', '--noEmit', '--target', 'es2023', ...flags)).toBe('');
});

// CIP-19's test key, whose phrase is public.
const PHRASE = 'test walk nut penalty hip pave soap entry language right filter choice';
const restoring = async ([library, place, phrase]) => {
  const { openWallets } = await library;
  const wallets = openWallets({ status: async () => null }, place);
  const { id } = await wallets.restore({ name: 'Test', phrase, password: 'long enough to pass' });
  await wallets.close();
  return id;
};

slowTest('its vault works under Node and, once a user has bundled it, in a browser', async () => {
  const id = await restoring([import(pathToFileURL(installed('dist/node/perdix.js'))), scratch(), PHRASE]);
  expect(id).toMatch(/^[\da-f]{40}$/);

  const call = `(${restoring})([import('perdix'), 'test', '${PHRASE}'])`;
  writeFileSync(join(app, 'main.js'), `document.body.textContent = await ${call}.catch(String);`);
  await run(app, 'npx', '--no', 'vite', 'build');
  const server = await host(
    join(app, 'dist'),
    (_, response) => void response.setHeaders(new Headers(ISOLATION_HEADERS)),
  );
  const browser = await openChromium();
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    expect(await page.getByText(/./).innerText({ timeout: 120_000 })).toBe(id);
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
});

test('it carries its licence, and those of all that it bundles', () => {
  expect(readFileSync(installed('LICENSE'), 'utf8')).toMatch(/Apache License\s+Version 2\.0/);
  const summary = readFileSync(installed('NOTICE'), 'utf8').toLowerCase().replaceAll(/[ -]/g, '');
  const notices = readFileSync(installed('dist/app/THIRD-PARTY-NOTICES.txt'), 'utf8');
  const packages = [...notices.matchAll(/^(\S+) \d+\.\d+\.\d+\n=+$/gm)].map(([, name]) => name);
  expect(packages).toEqual(expect.arrayContaining(['svelte', 'libsodium-wrappers-sumo', '@scure/bip39']));
  expect(notices).toContain('Frank Denis');
  const shortName = (name) => name.replace(/-(wrappers-)?sumo$/, '').replaceAll(/[@/-]/g, '');
  expect(packages.filter((name) => !summary.includes(shortName(name)))).toEqual([]);
});
