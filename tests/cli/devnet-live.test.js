// perdix devnet --live, driven as its user would, with transactions that are built and signed here.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { built, perdix, storeFor, succeed } from '../support/command.js';
import { readJson } from '../support/data.js';
import { PAYEE } from '../support/forks.js';
import { ADA, hex, keyAddress, spend } from '../support/transactions.js';

const PATIENCE = { timeout: 120_000, interval: 100 };

/** The bytes of `PAYEE.address`. */
const payee = hex(
  '009493315cd92eb5d8c4304e67b7e16ae36d61d34502694657811a2c8e337b62cfff6403a06a3acbc34f8c46003c69fe79a3628cefa9c47251',
);

/** Every slot has a block. */
async function startLive(...options) {
  const args = [built('cli/perdix.js'), 'devnet', '--live', '--port', 0, '--json', '--f', 1, ...options];
  const child = spawn(process.execPath, args.map(String));
  const [line] = await once(createInterface(child.stdout), 'line');
  return { child, ...JSON.parse(line) };
}

test('a live network begins its epochs ago', async () => {
  const before = Date.now();
  const { child, config, tip } = await startLive('--epochs', 2, '--k', 4);
  const { systemStart, epochLength } = readJson(join(dirname(config), 'shelley-genesis.json'));
  child.kill();
  const secondsAgo = (time) => (time - Date.parse(systemStart)) / 1000;
  expect(secondsAgo(before)).toBeLessThan(2 * epochLength + 1);
  expect(tip.slot).toBeGreaterThanOrEqual(2 * epochLength);
  expect(tip.slot).toBeLessThanOrEqual(secondsAgo(Date.now()));
});

describe('a live network', () => {
  let child, url, config;
  let said = '';

  async function post(path, options) {
    const response = await fetch(url + path, { method: 'POST', ...options });
    return { status: response.status, ...(await response.json()) };
  }
  const submit = ({ bytes }) => post('submit', { body: bytes, headers: { 'Content-Type': 'application/cbor' } });
  const pay = (address, lovelace) => post(`devnet/pay?address=${address.toString('hex')}&lovelace=${lovelace}`);
  const tipFile = async () => (await fetch(`${url}tip.json`)).json();

  /** Every slot has a block, so the second from now was begun after whatever came before this call. */
  async function nextBlocks() {
    const slot = async () => (await tipFile()).chunks.at(-1).lastSlot;
    const before = await slot();
    await vi.waitUntil(async () => (await slot()) >= before + 2, PATIENCE);
  }

  /** From a new store, which validates the whole chain in full. */
  async function payeeNow() {
    const store = storeFor(dirname(config));
    const { code, json } = await store.sync(url);
    expect([code, json.refused]).toEqual([0, []]);
    const history = (await succeed('history', PAYEE.address, '--data', store.data))[PAYEE.address];
    return { tip: json.tip, lovelace: history.lovelace, ids: history.transactions.map(({ id }) => id) };
  }

  beforeAll(async () => {
    // Well into an epoch and without traffic, so that no payment draws on an output that a fork takes away.
    const startTime = Math.floor(Date.now() / 1000) - 60;
    ({ child, url, config } = await startLive('--start-time', startTime, '--k', 30, '--txs-per-block', 0));
    child.stderr.on('data', (text) => (said += text));
  });
  afterAll(() => child.kill());

  test('serves the app and a live mirror that takes transactions', async () => {
    expect(await (await fetch(url)).text()).toContain('<title>Perdix');
    expect(await (await fetch(`${url}manifest.json`)).json()).toMatchObject({ live: true, submit: true });
  });

  test('refuses a transaction by the rule that it breaks, and includes the valid ones', async () => {
    const coin = await pay(keyAddress, 50 * ADA);
    expect(await submit(spend(coin, 51 * ADA))).toMatchObject({ status: 400, rule: 'ValueNotConservedUTxO' });
    const first = spend(coin, 50 * ADA);
    const second = spend(first, 49 * ADA, { to: payee });
    for (const transaction of [first, second]) {
      expect(await submit(transaction)).toEqual({ status: 202, id: transaction.id });
    }
    expect(await submit(spend(coin, 50 * ADA, { to: payee }))).toMatchObject({ status: 400, rule: 'BadInputsUTxO' });
    await nextBlocks();
    expect(await payeeNow()).toMatchObject({ lovelace: String(48 * ADA), ids: [second.id] });
  });

  test("forks to a longer chain, which has a dropped block's transaction only if asked", async () => {
    const kept = await pay(PAYEE.address, 3 * ADA);
    await nextBlocks();
    child.stdin.write('fork 25 again\n');
    await vi.waitUntil(() => said.includes('Forked'), PATIENCE);
    expect(said).toContain(`${kept.id} is submitted again`);
    expect((await payeeNow()).ids).toContain(kept.id);

    const lost = await pay(PAYEE.address, 4 * ADA);
    await nextBlocks();
    const replaced = (await tipFile()).chunks.at(-1).lastHash;
    const fork = await post('devnet/fork?depth=25');
    expect(fork).toMatchObject({ status: 200, dropped: expect.arrayContaining([lost.id]) });
    expect(fork.tip.height - fork.after.height).toBeGreaterThan(25);
    expect(JSON.stringify(await tipFile())).not.toContain(replaced);
    const after = await payeeNow();
    expect(after.tip.height).toBeGreaterThanOrEqual(fork.tip.height);
    expect(after.ids).not.toContain(lost.id);
  });

  test.each([
    ['devnet/fork?depth=31', 400, 'from 1 to 30 blocks'],
    ['devnet/fork?depth=0', 400, 'from 1 to 30 blocks'],
    ['devnet/fork', 400, 'must be a whole number'],
    ['devnet/pay?address=addr_test1wrong&lovelace=5000000', 400, 'not an address'],
    [`devnet/pay?address=${PAYEE.address}&lovelace=1`, 400, 'at least'],
    [`devnet/pay?address=${PAYEE.address}&lovelace=44000000000000000`, 400, 'cannot pay'],
    ['devnet/fork?depth=1', 403, 'not from web pages', { Origin: 'https://example.com' }],
    ['devnet/fork?depth=1', 403, 'not from web pages', { 'Sec-Fetch-Site': 'same-origin' }],
  ])('answers %s with %i: %s', async (path, status, words, headers = {}) => {
    expect(await post(path, { headers })).toMatchObject({ status, reason: expect.stringContaining(words) });
  });

  test('ends on Ctrl-C, and removes its temporary folder', async () => {
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(existsSync(config)).toBe(false);
  });
});

test.each([
  [['--out', 'unmade', '--port', 1], '--port needs --live'],
  [['--live', '--epochs', 2, '--start-time', 5], 'not both'],
  [['--live', '--from-byron', '--epochs', 1], 'to leave Byron'],
  [['--live', '--port', 0, '--epochs', 100_000, '--k', 10_000], 'before 1970'],
])('devnet %j is refused: %s', async (args, words) => {
  expect(await perdix('devnet', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
