// perdix devnet, and then the commands that read what it wrote.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perdix, storeFor, succeed } from '../support/command.js';
import { scratch } from '../support/scratch.js';

const SMALL = ['--k', 4, '--f', 0.5, '--txs-per-block', 2];

async function forge(...args) {
  const node = join(scratch(), 'node');
  return { node, chain: await succeed('devnet', '--out', node, ...SMALL, ...args) };
}

/** Syncs at `full`, and must end where the forger did. */
async function syncWhole({ node, chain }) {
  const store = storeFor(node);
  const { tip, utxos, utxoLovelace } = chain;
  expect(await succeed(...store.syncArgs(node))).toMatchObject({
    tip,
    utxos,
    utxoLovelace,
    validation: 'full',
    refused: [],
  });
  const epochs = await succeed('epochs', '--data', store.data);
  expect(epochs.reduce((sum, epoch) => sum + epoch.transactions, 0)).toBe(chain.transactions);
  return { data: store.data, protocols: epochs.map((epoch) => epoch.protocolMajor) };
}

function contentsOf(node) {
  const names = readdirSync(node, { recursive: true }).filter((name) => name !== 'immutable');
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(node, name), 'hex')]));
}

test('a network that starts in Conway syncs, and its account has a history', async () => {
  const forged = await forge();
  const { data, protocols } = await syncWhole(forged);
  expect(protocols).toEqual([11, 11, 11, 11, 11]);
  // Five epochs of 10k/f slots, in chunks of 10k.
  expect(readdirSync(join(forged.node, 'immutable')).sort()).toEqual([...'0123456789'].map((n) => `0000${n}.chunk`));

  const { stakeAddress } = forged.chain;
  const { [stakeAddress]: history } = await succeed('history', stakeAddress, '--data', data);
  expect(history.transactions).not.toHaveLength(0);
  expect(history.rewards).not.toHaveLength(0);
});

test('a network that starts in Byron syncs through every hard fork', async () => {
  const { protocols } = await syncWhole(await forge('--from-byron'));
  expect(protocols).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 11]);
});

test('the same seed gives the same bytes, and another gives another chain', async () => {
  const first = await forge('--epochs', 1, '--seed', 'one');
  const again = await forge('--epochs', 1, '--seed', 'one');
  const other = await forge('--epochs', 1, '--seed', 'two');
  expect(contentsOf(again.node)).toEqual(contentsOf(first.node));
  expect(other.chain.tip.hash).not.toBe(first.chain.tip.hash);
});

test('a folder that is not empty is left as it was', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'config.json'), 'mine');
  const { code, json } = await perdix('devnet', '--out', folder);
  expect([code, json.error.message]).toEqual([2, expect.stringContaining('is not empty')]);
  expect(contentsOf(folder)).toEqual({ 'config.json': Buffer.from('mine').toString('hex') });
});

test.each([
  [['--f', 'half'], '--f must be a decimal'],
  [['--f', '1.5'], 'coefficient f'],
  [['--pools', 5, '--accounts', 2], 'number of accounts'],
  [['--epoch-length', 100], 'at least 10k/f'],
])('%j is refused before anything is written', async (flags, words) => {
  const node = join(scratch(), 'node');
  const { code, json } = await perdix('devnet', '--out', node, ...flags);
  expect([code, json.error.message]).toEqual([2, expect.stringContaining(words)]);
  expect(existsSync(node)).toBe(false);
});
