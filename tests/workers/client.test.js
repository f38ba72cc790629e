// The client API under Node, as a program that embeds it meets it.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openClient } from '../../workers/platform/node/client.ts';
import { readNetwork } from '../../workers/platform/node/node-folder.ts';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { manifestOf, publishInThirds } from '../support/mirror.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';

async function open(store = scratch()) {
  const client = await openClient({ store, threads: 2 });
  onTestFinished(() => client.close());
  return client;
}

const inputError = (cause) => ({ kind: 'input', message: expect.stringContaining(cause) });

test('a new store has no status, needs a network, and lets no source choose it', async () => {
  const client = await open();
  const sources = [scratch()];
  expect(await client.status()).toBeNull();
  await expect(client.sync({ sources })).rejects.toMatchObject(inputError('needs a network'));
  await expect(client.sync({ sources, network: { config: '{}' } })).rejects.toMatchObject(
    inputError('ByronGenesisHash'),
  );
});

test('a closed client says so, and frees its store', async () => {
  const store = scratch();
  const client = await open(store);
  await client.close();
  await expect(client.epochs()).rejects.toMatchObject(inputError('closed'));
  expect(await (await open(store)).status()).toBeNull();
});

describeWithData('a running sync', () => {
  test('reports progress, answers queries, runs alone, and stops when told', async () => {
    const node = refusalChain('sound');
    const mirror = await publishInThirds(node);
    const { chunks } = manifestOf(mirror);
    const server = await host(mirror, (request) => request.url.includes(chunks[2].hash));
    onTestFinished(server.stop);
    const [client, stop] = [await open(), new AbortController()];
    const network = await readNetwork(join(node, 'config.json'));

    let running;
    const progress = await new Promise((resolve, reject) => {
      const onProgress = (report) => report.downloaded.bytes === chunks[2].offset && resolve(report);
      running = client.sync({ sources: [server.url], network, signal: stop.signal, onProgress });
      running.catch(reject);
    });
    const sizeOf = ({ size, headers, witnesses }) => size + headers.size + witnesses.size;
    expect(progress).toMatchObject({
      source: server.url,
      totalBytes: chunks[2].offset + chunks[2].rawSize,
      downloaded: { slot: chunks[1].lastSlot, transferred: sizeOf(chunks[0]) + sizeOf(chunks[1]) },
    });
    expect((await client.status()).network.name).toBe('private');
    await expect(client.sync({ sources: [mirror] })).rejects.toMatchObject(inputError('already running'));

    stop.abort();
    expect((await running).outcome).toBe('stopped');
    // The store knows its network by now.
    const { tip } = refusalCases().sound;
    expect(await client.sync({ sources: [node] })).toMatchObject({ outcome: 'done', tip });
    expect(await client.block({ height: tip.height })).toMatchObject(tip);
  });
});
