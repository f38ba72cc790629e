// What must work wherever the package has been installed. The programs are taken from the manual as they stand there.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openChromium } from '../support/chromium.js';
import { publish } from '../support/command.js';
import { forgeShortEpochs } from '../support/forged.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { ifSlow } from '../support/slow.js';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
const { devDependencies } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));

/** As from a user's shell: without what `npm test` tells its children about this checkout. */
export async function run(cwd, program, ...args) {
  const ours = /^(npm_(command|lifecycle_|package_|config_local_prefix)|INIT_CWD|NODE_ENV|VITEST)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

function exampleFromManual(file) {
  const manual = readFileSync(join(checkout, 'docs/reference/library.md'), 'utf8');
  const blocks = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  return blocks.find((code) => code.startsWith(`// ${file}`));
}

/** `locate` resolves with what to hand to `npm install`. */
export function testInstalled(locate, timeout) {
  const app = scratch();
  let chain, mirror, browser, expected;
  const install = (...packages) =>
    run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
  const perdix = async (...args) => JSON.parse(await run(app, 'npx', '--no', 'perdix', ...args, '--json'));

  beforeAll(async () => {
    writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
    await install(await locate(), `vite@${devDependencies.vite}`);
    for (const file of ['main.js', 'vite.config.js', 'sync.mjs'])
      writeFileSync(join(app, file), exampleFromManual(file));
    writeFileSync(join(app, 'index.html'), '<!doctype html><script type="module" src="/main.js"></script>');
    chain = await forgeShortEpochs(2);
    mirror = await host(await publish(chain.node));
    browser = await openChromium();
  }, timeout);
  afterAll(() => Promise.all([mirror?.stop(), browser?.close()]));

  test('without playwright-core, which is not installed with it, --browser says how to get it', async () => {
    expect(existsSync(join(app, 'node_modules/playwright-core'))).toBe(false);
    const flags = [
      '--browser',
      '--data',
      scratch(),
      '--source',
      mirror.url,
      '--config',
      join(chain.node, 'config.json'),
    ];
    const failure = await run(app, 'npx', '--no', 'perdix', 'sync', ...flags).catch((it) => it);
    expect(failure.stderr).toContain('npm install playwright-core');
  });

  test.each([[[]], [['--browser']]])('the command syncs a chain, with the flags %j', async (flags) => {
    if (flags.includes('--browser')) await install(`playwright-core@${devDependencies['playwright-core']}`);
    const store = ['--data', scratch(), ...flags];
    const synced = await perdix('sync', '--source', mirror.url, '--config', join(chain.node, 'config.json'), ...store);
    expect(synced).toMatchObject({ tip: chain.tip, utxos: chain.utxos, utxoLovelace: chain.utxoLovelace });
    expected ??= (await perdix('history', chain.stakeAddress, ...store))[chain.stakeAddress];
    expect(expected.transactions).not.toEqual([]);
  });

  const expectHistory = (text) => {
    const { lovelace, transactions } = JSON.parse(text);
    expect(lovelace).toBe(expected.lovelace);
    expect(transactions).toMatchObject(expected.transactions);
  };

  test("the manual's Node program syncs it", async () => {
    expectHistory(await run(app, process.execPath, 'sync.mjs', chain.node, chain.stakeAddress));
  });

  test.each(['built', ...ifSlow('in development')])(
    "the manual's Vite app, of ten lines, syncs it when %s",
    async (how) => {
      expect(exampleFromManual('main.js').trim().split('\n').length).toBeLessThanOrEqual(10);
      const vite = await import(pathToFileURL(join(app, 'node_modules/vite/dist/node/index.js')));
      const local = { host: '127.0.0.1', port: 0 };
      const options = { root: app, logLevel: 'error', server: local, preview: local };
      if (how === 'built') await run(app, 'npx', '--no', 'vite', 'build');
      const server = how === 'built' ? await vite.preview(options) : await (await vite.createServer(options)).listen();
      try {
        const page = await browser.newPage();
        const failed = new Promise((_, reject) => page.on('pageerror', reject));
        const query = new URLSearchParams({
          mirror: mirror.url,
          config: chain.network.config,
          address: chain.stakeAddress,
        });
        await page.goto(`${server.resolvedUrls.local[0]}?${query}`);
        expectHistory(await Promise.race([page.getByText('lovelace').innerText({ timeout: 120_000 }), failed]));
        expect(await page.title()).toBe(`Block ${chain.tip.height}`);
      } finally {
        await server.close();
      }
    },
  );

  return app;
}
