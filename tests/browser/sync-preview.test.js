// The real preview chain, over HTTP into OPFS in Chromium, against figures from a replay that shares no code with ours.
import { beforeAll, expect, test } from 'vitest';
import { publish, succeed } from '../support/command.js';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { manifestOf } from '../support/mirror.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { ifSlow } from '../support/slow.js';

const MIDDLE_SLOT = 900_000;

describeWithData('preview in Chromium', () => {
  const chain = readJson(dataPath('expected/preview-chain.json'));
  const wallets = readJson(dataPath('expected/preview-wallets.json'));
  const data = scratch();
  let mirror, middle, end, requests, answers;

  const sync = (url, folder, ...more) =>
    succeed('sync', '--browser', '--source', url, '--network', 'preview', '--data', folder, ...more);
  const ask = async (folder) => ({
    epochs: await succeed('epochs', '--browser', '--data', folder),
    histories: await succeed('history', ...Object.keys(wallets), '--browser', '--data', folder),
  });
  const figuresOf = ({ tip, utxos, utxoLovelace, blocks, transactions, chainBytes, verified, ranges }) => {
    return { tip, utxos, utxoLovelace, blocks, transactions, chainBytes, ranges, verified };
  };

  beforeAll(async () => {
    mirror = await publish(dataPath('chains/preview'));
    const server = await host(mirror);
    try {
      middle = await sync(server.url, data, '--threads', 2, '--to-slot', MIDDLE_SLOT);
      end = await sync(server.url, data, '--threads', 2);
    } finally {
      await server.stop();
    }
    requests = server.requests;
    // The server is gone, and each command starts the browser anew.
    answers = await ask(data);
  });

  test('stops at the middle slot', () => {
    expect(middle.tip.slot).toBeLessThanOrEqual(MIDDLE_SLOT);
    expect(middle.tip.slot).toBeGreaterThan(MIDDLE_SLOT - 500);
  });

  test('reaches the tip, with every transaction checked in full', () => {
    const { tip, utxos, utxoLovelace } = chain;
    expect(end).toMatchObject({ tip, utxos, utxoLovelace, validation: 'full', threads: 2, refused: [] });
    expect(end).toMatchObject({ blocks: 59_315, transactions: 21_299, verified: { scripts: 3_361 } });
  });

  test('fetches each chunk’s files once', () => {
    const { chunks } = manifestOf(mirror);
    const isOfWitnesses = (path) => path.startsWith('/witnesses/');
    // Chunks without transactions all name the same empty file of witnesses.
    const witnesses = chunks.map((chunk) => `/witnesses/${chunk.witnesses.hash}.zst`);
    expect(requests.filter(isOfWitnesses).sort()).toEqual(witnesses.sort());
    const files = requests.filter((path) => path !== '/manifest.json' && !isOfWitnesses(path));
    expect(files).toEqual([...new Set(files)]);
    expect(files).toEqual(expect.arrayContaining(chunks.map(({ hash }) => `/chunks/${hash}.zst`)));
  });

  test('has the nonce, pots and stake of all 15 epochs', () => {
    expect(answers.epochs).toMatchObject(chain.epochs);
    expect(answers.epochs.map(({ pools }) => pools)).toEqual(chain.epochs.map(({ pools }) => pools));
  });

  test.each(Object.entries(wallets))('has the history of %s', (id, { transactions, ...balance }) => {
    const history = answers.histories[id];
    expect(history).toMatchObject(balance);
    expect(history.assets).toEqual(balance.assets);
    expect(history.rewardBalance).toBe(balance.rewardBalance);
    // Ours also lists those that only carry the ID's certificate or withdrawal.
    const moving = new Set(transactions.map((transaction) => transaction.id));
    const moves = (entry) => moving.has(entry.id) || entry.lovelace !== '0' || !id.startsWith('stake');
    expect(history.transactions.filter(moves)).toMatchObject(transactions);
  });

  test.each(ifSlow(1, 8))('one run with --threads %i gives the same', async (threads) => {
    const [server, folder] = [await host(mirror), scratch()];
    const result = await sync(server.url, folder, '--threads', threads).finally(server.stop);
    expect(result.threads).toBe(threads);
    expect(figuresOf(result)).toEqual(figuresOf(end));
    expect(await ask(folder)).toEqual(answers);
  });
});
