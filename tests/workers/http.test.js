// Downloads from servers that misbehave.
import { describe, expect, onTestFinished, test } from 'vitest';
import { httpFiles } from '../../workers/sources/http.ts';
import { listen } from '../support/server.js';

const PATIENT = { stallMs: 60_000, msPerByte: 1, retryDelaysMs: [1, 1] };
const IMPATIENT = { stallMs: 100, msPerByte: 0.01, retryDelaysMs: [] };

async function serverThat(handle, patience = PATIENT) {
  const server = await listen((request, response) => handle(response, server.requests.length));
  onTestFinished(server.stop);
  const read = (size, signal = new AbortController().signal) => httpFiles(server.url, patience)('file', size, signal);
  return { ...server, read };
}

const sourceError = (cause) => ({ kind: 'source', message: expect.stringContaining(cause) });

function writeForEver(response, bytes) {
  const timer = setInterval(() => response.write(Buffer.alloc(bytes)), 5);
  response.on('close', () => clearInterval(timer));
}

test('tries again after a server error and a dropped connection', async () => {
  const { read } = await serverThat((response, attempt) => {
    if (attempt === 1) response.writeHead(503).end();
    else if (attempt === 2) response.writeHead(200, { 'Content-Length': 4 }).write('da', () => response.destroy());
    else response.end('data');
  });
  expect(Buffer.from(await read({ exactly: 4 })).toString()).toBe('data');
});

describe('a dropped download', () => {
  const file = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 251));
  const PIECE = 20_000;

  /** Drops each reply after one piece, until `whole` says to finish it. */
  async function dropping({ ranges, piece = PIECE, whole = () => false }) {
    const starts = [];
    const server = await serverThat((response, attempt) => {
      const from = Number(/\d+/.exec(response.req.headers.range ?? '0'));
      starts.push(from);
      if (ranges && from > 0) response.writeHead(206, { 'Content-Range': `bytes ${ranges(from)}-` });
      const rest = file.subarray(ranges ? from : 0);
      if (rest.length <= piece || whole(attempt)) response.end(rest);
      else response.write(rest.subarray(0, piece), () => setTimeout(() => response.destroy(), 20));
    });
    return { starts, read: async (size = { exactly: file.length }) => Buffer.from(await server.read(size)) };
  }

  test('is resumed, for as long as it gets on', async () => {
    const { read, starts } = await dropping({ ranges: (from) => from });
    expect((await read()).equals(file)).toBe(true);
    expect(new Set(starts).size).toBeGreaterThanOrEqual(file.length / PIECE);
  });

  test('is given up if it gets on by a few bytes a time', async () => {
    const { read, starts } = await dropping({ ranges: (from) => from, piece: 10 });
    await expect(read()).rejects.toMatchObject(sourceError('the connection failed'));
    expect(starts).toHaveLength(3);
  });

  test.each([
    ['knows no ranges', { whole: (attempt) => attempt === 2 }],
    ['sends another range', { ranges: (from) => from - 1, whole: (attempt) => attempt === 3 }],
  ])('starts again if the server %s', async (_, server) => {
    expect((await (await dropping(server)).read()).equals(file)).toBe(true);
  });

  test('starts again if its file may have changed', async () => {
    const { read, starts } = await dropping({ ranges: (from) => from, whole: (attempt) => attempt === 2 });
    await read({ atMost: file.length, changes: true });
    expect(starts).toEqual([0, 0]);
  });
});

test('gives up on a file that stays short', async () => {
  const { read, requests } = await serverThat((response) => response.end('da'));
  await expect(read({ exactly: 4 })).rejects.toMatchObject(sourceError('truncated, at 2 of the 4 bytes'));
  expect(requests).toHaveLength(3);
});

test('asks only once for a missing file', async () => {
  const { read, requests } = await serverThat((response) => response.writeHead(404).end());
  await expect(read({ exactly: 4 })).rejects.toMatchObject(sourceError('HTTP 404'));
  expect(requests).toHaveLength(1);
});

test('cuts off an endless reply', async () => {
  const { read, requests } = await serverThat((response) => writeForEver(response, 10_000));
  await expect(read({ exactly: 25_000 })).rejects.toMatchObject(sourceError('longer than the 25000 bytes'));
  await expect(read({ atMost: 25_000 })).rejects.toMatchObject(sourceError('over the limit'));
  expect(requests).toHaveLength(2);
});

test.each([
  ['says nothing', () => {}],
  ['stops halfway', (response) => response.write('da')],
  ['trickles', (response) => writeForEver(response, 1)],
])('gives up on a server that %s', async (_, handle) => {
  const { read } = await serverThat(handle, IMPATIENT);
  await expect(read({ exactly: 1_000_000 })).rejects.toMatchObject(sourceError('stopped answering, or is too slow'));
});

test("stops with the signal's own reason", async () => {
  const stop = new AbortController();
  const { read } = await serverThat(() => stop.abort('enough'));
  await expect(read({ exactly: 4 }, stop.signal)).rejects.toBe('enough');
});

test('finds the files however the root is spelled', async () => {
  const { url, requests } = await serverThat((response) => response.end());
  for (const root of ['mirror', 'mirror/', 'mirror/manifest.json']) {
    await httpFiles(url + root)('file', { exactly: 0 }, new AbortController().signal);
  }
  expect(requests).toEqual(Array(3).fill('/mirror/file'));
});

test('takes only http and https', () => {
  for (const location of ['data:,mirror', 'not a URL'])
    expect(() => httpFiles(location)).toThrow(/http:\/\/ or https:\/\//);
});
