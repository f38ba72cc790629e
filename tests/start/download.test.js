// A large download that breaks, stalls or changes on the way.
import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Download } from '../../workers/sources/download.ts';
import { listen } from '../support/server.js';

const FILE = randomBytes(200_000);
const { signal } = new AbortController();

/** `answer` is given the response, the first byte that was asked for, and the number of the request. */
async function downloadFrom(answer, options) {
  const server = await listen(({ headers }, response) =>
    answer(response, parseInt(headers.range?.slice(6) ?? '0'), server.requests.length),
  );
  onTestFinished(server.stop);
  return new Download(new URL(server.url), 'the file', { retryDelaysMs: [1, 1], ...options });
}

function send(response, from, { upTo = FILE.length, ...headers } = {}) {
  response.writeHead(from > 0 ? 206 : 200, { 'Content-Length': FILE.length - from, ...headers });
  response.write(FILE.subarray(from, upTo), () => response.socket?.end());
}

test('goes on for as long as each try brings it forward', async () => {
  const download = await downloadFrom((response, from) => send(response, from, { upTo: from + 20_000 }));
  expect((await buffer(download.read(signal))).equals(FILE)).toBe(true);
  expect(download.size).toBe(FILE.length);
});

test('goes on after a stall and a busy server, and with a server that knows no ranges', async () => {
  const download = await downloadFrom(
    (response, from, number) => {
      if (number === 1) response.write(FILE.subarray(0, 50_000));
      else if (number === 2) response.writeHead(503).end();
      else send(response, 0);
    },
    { stallMs: 1000 },
  );
  expect((await buffer(download.read(signal))).equals(FILE)).toBe(true);
});

test('does not blame the server for a slow reader', async () => {
  let requests = 0;
  const download = await downloadFrom((response) => send(response, 0, { 'X-Request': ++requests }), { stallMs: 1000 });
  const pieces = [];
  for await (const piece of download.read(signal)) if (pieces.push(piece) === 1) await setTimeout(1200);
  expect([Buffer.concat(pieces).equals(FILE), requests]).toEqual([true, 1]);
});

test.each([
  ['always breaks at the same byte', (response) => send(response, 0, { upTo: 50_000 }), /connection failed/],
  ['changes', (response, from) => send(response, from, { upTo: from + 50_000, ETag: `"${from}"` }), /has changed/],
  ['vanishes', (response, from) => (from ? response.writeHead(404).end() : send(response, 0, { upTo: 50_000 })), /404/],
])('says how far it came if the file %s', async (_, answer, cause) => {
  const { kind, message } = await buffer((await downloadFrom(answer)).read(signal)).catch((error) => error);
  expect(kind).toBe('source');
  expect(message).toMatch(cause);
  expect(message).toMatch(/broke off after 50000 bytes/);
});
