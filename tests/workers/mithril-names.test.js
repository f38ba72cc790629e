// A public-looking name that resolves to this machine. The resolver is a mock, so no name is looked up.
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeFetchFor } from '../../workers/platform/node/fetch.ts';
import { listen } from '../support/server.js';

vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '127.0.0.1', family: 4 }] }));

async function serverNamed(name, handle) {
  const server = await listen(handle);
  onTestFinished(server.stop);
  return { ...server, named: new URL(server.url.replace('127.0.0.1', name)) };
}

test('a name counts by its addresses, in a redirect too', async () => {
  const bucket = await serverNamed('bucket.invalid', (_, response) => response.end('content'));
  const aggregator = await serverNamed('aggregator.invalid', (_, response) =>
    response.writeHead(307, { Location: bucket.named.href }).end(),
  );
  const get = nodeFetchFor(aggregator.named);
  await expect(get(bucket.named, {})).rejects.toThrow('bucket.invalid, which is not a public address');
  await expect(get(aggregator.named, {})).rejects.toThrow('bucket.invalid, which is not a public address');
  expect([aggregator.requests, bucket.requests]).toEqual([['/'], []]);

  const fromLoopback = await nodeFetchFor(new URL(aggregator.url))(new URL(aggregator.url), {});
  expect(await fromLoopback.text()).toBe('content');
});
