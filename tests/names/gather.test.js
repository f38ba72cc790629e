// Gathering names. Every host is a server of the test's own on loopback, and every name is resolved by the test.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { GatewayNames } from '../../cli/gateway/gateway-names.ts';
import { Gateway } from '../../cli/gateway/gateway.ts';
import { gatewayRoute } from '../../cli/gateway/gateways.ts';
import { gatherNames } from '../../cli/names/gather.ts';
import { publicHosts } from '../../cli/names/hosts.ts';
import { startServer } from '../../cli/serve/server.ts';
import { publicFetch } from '../../workers/platform/node/fetch.ts';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { anchorDocument, hashOf, poolDocument } from './documents.js';

afterEach(() => void (vi.useRealTimers(), vi.unstubAllEnvs()));

async function server(handle) {
  const running = await listen(handle);
  onTestFinished(running.stop);
  return { ...running, port: new URL(running.url).port };
}

/** Each file is a body, or a function that answers. */
const site = (files) =>
  server((request, response) => {
    const file = files[request.url.replace(/\?.*/, '')];
    if (typeof file === 'function') file(response, request);
    else response.writeHead(file ? 200 : 404).end(file);
  });

const unknownName = async () => [];
/** Takes loopback's first address for the public internet. */
const toOwnServers = publicFetch({ resolve: unknownName, isPublic: (host) => host === '127.0.0.1' });

function published(folder, kind) {
  const index = JSON.parse(readFileSync(join(folder, 'names/index.json')));
  return index[kind]
    .flatMap(({ hash }) => JSON.parse(gunzipSync(readFileSync(join(folder, `names/${hash}.bin`)))))
    .sort();
}

const link = (kind, url, text) => ({ kind, id: url, url, hash: hashOf(text) });

function gather(folder, list, { hosts, ...more } = {}) {
  const signal = new AbortController().signal;
  const all = { fetch: toOwnServers, ipfsGateways: [], ...hosts };
  return gatherNames({
    folder,
    findLinks: async () => ({ list }),
    hosts: all,
    signal,
    warn: expect.unreachable,
    ...more,
  });
}

describe('only public addresses are reached', () => {
  test('not loopback, in any spelling or behind any name', async () => {
    const { port, requests } = await server((_, response) => response.end('secret'));
    const resolve = vi.fn(
      async (name) => ({ 'a.example': ['127.0.0.1'], 'b.example': ['::ffff:127.0.0.1'] })[name] ?? [],
    );
    const fetch = publicFetch({ resolve });
    for (const host of [
      '127.0.0.1',
      '2130706433',
      '0x7f.1',
      '[::ffff:127.0.0.1]',
      'localhost',
      'a.example',
      'b.example',
    ]) {
      await expect(fetch(new URL(`http://${host}:${port}/`), {}), host).rejects.toThrow('no public address');
    }
    expect(resolve.mock.calls.flat()).toEqual(['a.example', 'b.example']);
    await expect(fetch(new URL('data:,hello'), {})).rejects.toThrow('Only a plain');
    await expect(fetch(new URL(`http://user@a.example:${port}/`), {})).rejects.toThrow('Only a plain');
    expect(requests).toEqual([]);
  });

  test('nor after a redirect, nor once a name has begun to answer differently', async () => {
    const inner = await server((_, response) => response.end('secret'));
    const outer = await site({
      '/': 'welcome',
      '/literal': (response) => response.writeHead(302, { location: `http://[::ffff:127.0.0.1]:${inner.port}/` }).end(),
      '/named': (response) => response.writeHead(302, { location: `http://site.example:${inner.port}/` }).end(),
      '/loop': (response) => response.writeHead(302, { location: '/loop' }).end(),
    });
    // Both spellings lead to the test's servers. Only the plain one passes for public.
    let answers;
    const isPublic = (host) => ['127.0.0.1', 'site.example'].includes(host);
    const fetch = publicFetch({ resolve: async () => [answers.shift() ?? '::ffff:127.0.0.1'], isPublic });
    function get(path, publicAnswers = 1) {
      answers = Array(publicAnswers).fill('127.0.0.1');
      return fetch(new URL(`http://site.example:${outer.port}${path}`), {});
    }
    expect(await (await get('/')).text()).toBe('welcome');
    for (const refused of [['/', 0], ['/literal'], ['/named']])
      await expect(get(...refused)).rejects.toThrow('no public address');
    await expect(get('/loop', 9)).rejects.toThrow('redirects more than 5 times');
    expect(inner.requests).toEqual([]);
  });

  test('and none at all when the public hosts are off', () => {
    expect([process.env.PERDIX_NAMES, publicHosts('mainnet')]).toEqual(['none', undefined]);
    vi.stubEnv('PERDIX_NAMES', '');
    expect(publicHosts('mainnet')).toBeUndefined();
    vi.stubEnv('PERDIX_RELAYS', '');
    expect([publicHosts('private'), publicHosts('preview').linkIndex]).toEqual([
      undefined,
      expect.stringContaining('preview'),
    ]);
    vi.stubEnv('PERDIX_NAMES', 'off');
    expect(() => publicHosts('mainnet')).toThrow('must be none or public');
  });
});

const [WAVE, MOSS, ALICE] = [poolDocument('WAVE'), poolDocument('MOSS'), anchorDocument({ givenName: 'Alice' })];

test('only what has its hash is published, and endless or silent hosts are cut off', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  function endless(response) {
    const more = () => response.write(' '.repeat(1024), (error) => error ?? setImmediate(more));
    more();
  }
  const files = {
    '/wave': WAVE,
    '/moss': poolDocument('FAKE'),
    '/ipfs/Qm1': ALICE,
    '/endless': endless,
    '/silent': () => {},
  };
  const [{ url, requests }, folder] = [await site(files), scratch()];
  const links = [
    link('pools', `${url}wave`, WAVE),
    link('pools', `${url}moss`, MOSS),
    link('dreps', 'ipfs://Qm1', ALICE),
    ...[`${url}endless`, `${url}silent`, 'no URL'].map((place) => link('proposals', place, place)),
  ];
  const options = { hosts: { ipfsGateways: [`${url}gone/`, `${url}ipfs/`] }, limits: { each: 3000 } };
  expect(await gather(folder, links, options)).toEqual({ pools: 1, dreps: 1, proposals: 0, registry: 0, missing: 4 });
  expect([published(folder, 'pools'), published(folder, 'dreps')]).toEqual([[WAVE], [ALICE]]);

  // What it has is not fetched again, and what failed rests for an hour.
  [requests.length, files['/moss']] = [0, MOSS];
  await gather(folder, links.slice(0, 3), options);
  expect(requests).toEqual([]);
  vi.setSystemTime(Date.now() + 3_600_000);
  await gather(folder, links.slice(1, 3), options);
  expect([requests, published(folder, 'pools')]).toEqual([['/moss'], [MOSS]]);
});

test('a run fetches a bounded number, the newest first, and the next run goes on', async () => {
  const documents = ['AAA', 'BBB', 'CCC'].map((ticker) => poolDocument(ticker));
  const [{ url }, folder] = [await site(Object.fromEntries(documents.map((text, at) => [`/${at}`, text]))), scratch()];
  const links = documents.map((text, at) => link('pools', url + at, text));
  await gather(folder, links, { limits: { count: 2 } });
  expect(published(folder, 'pools')).toEqual(documents.slice(1));
  for (const file of readdirSync(join(folder, 'names')))
    if (file.endsWith('.json')) writeFileSync(join(folder, 'names', file), '{');
  await gather(folder, links, { limits: { count: 2 } });
  await gather(folder, links, { limits: { count: 2 } });
  expect(published(folder, 'pools')).toEqual(documents);
});

test('a document that the operator gives needs no host, but does need a link', async () => {
  const [folder, links] = [scratch(), [link('pools', 'https://pool.example/', WAVE)]];
  const { signal } = new AbortController();
  await gatherNames({ folder, findLinks: async () => ({ list: links }), given: [MOSS, WAVE], signal });
  expect(published(folder, 'pools')).toEqual([WAVE]);
});

const ENTRY = { subject: 'ab'.repeat(28), name: { value: 'Pear' } };

async function registryArchive() {
  const files = {
    'mappings/a.json': JSON.stringify({ ...ENTRY, logo: { value: 'x'.repeat(60_000) } }),
    'mappings/b.json': '{',
    'README.md': 'Hello',
  };
  const entries = Object.entries(files).map(([name, body]) => ({
    header: { name: `master/${name}`, size: body.length },
    body,
  }));
  return gzipSync(await packTar(entries));
}

test('the registry loses its logos, is fetched weekly, and outlasts a failure, as documents do', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const files = { '/registry': await registryArchive(), '/wave': WAVE };
  const [{ url, requests }, folder, warn] = [await site(files), scratch(), vi.fn()];
  const [links, hosts] = [[link('pools', `${url}wave`, WAVE)], { registry: `${url}registry` }];
  await gather(folder, links, { hosts });
  await gather(folder, links, { hosts });
  expect(requests).toEqual(['/wave', '/registry']);

  vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
  files['/registry'] = files['/registry'].subarray(0, -20);
  await gather(folder, [], { hosts, warn, findLinks: () => Promise.reject(new Error('It is down')) });
  expect(warn.mock.calls.flat()).toEqual([
    expect.stringContaining('It is down'),
    expect.stringContaining('token registry'),
  ]);
  expect([published(folder, 'registry'), published(folder, 'pools')]).toEqual([[JSON.stringify(ENTRY)], [WAVE]]);
});

test('a gateway takes its links from an index, and nothing that a client asks changes what it fetches', async () => {
  const files = { '/wave': WAVE, '/alice': ALICE, '/registry': await registryArchive() };
  const { url, requests } = await site(files);
  const anchor = (path, text) => ({ meta_url: url + path, meta_hash: hashOf(text) });
  const nameless = Array.from({ length: 1000 }, (_, at) => ({
    pool_id_bech32: `pool${at}`,
    meta_url: null,
    meta_hash: null,
  }));
  // This list gives the hash as PostgreSQL prints bytes.
  const wave = { pool_id_bech32: 'pool1a', meta_url: `${url}wave`, meta_hash: `\\x${hashOf(WAVE)}` };
  files['/api/pool_list'] = (response, request) =>
    response.end(JSON.stringify(request.url.endsWith('offset=0') ? nameless : [wave]));
  files['/api/drep_updates'] = JSON.stringify([
    { drep_id: 'drep1a', ...anchor('earlier', 'x') },
    { drep_id: 'drep1b', ...anchor('retired', 'y') },
    { drep_id: 'drep1a', ...anchor('alice', ALICE) },
    { drep_id: 'drep1b', meta_url: null, meta_hash: null },
  ]);
  files['/api/proposal_list'] = '[]';
  const [folder, hosts] = [
    scratch(),
    { fetch: toOwnServers, ipfsGateways: [], linkIndex: `${url}api/`, registry: `${url}registry` },
  ];
  const gateway = new Gateway(new URL(url), undefined, undefined, GatewayNames.of('preview', hosts, folder));
  const running = await startServer({ port: 0, route: gatewayRoute(new Map([['', gateway]])) });
  onTestFinished(running.close);
  expect(requests).toEqual([]);

  const index = () => fetch(`${running.url}names/index.json?url=${url}chosen`).then((response) => response.json());
  await vi.waitFor(async () => expect((await index()).registry).toHaveLength(16), { timeout: 60_000 });
  const parts = await Promise.all(
    (await index()).dreps.map(({ hash }) => fetch(`${running.url}names/${hash}.bin`).then((it) => it.arrayBuffer())),
  );
  expect(parts.flatMap((bytes) => JSON.parse(gunzipSync(bytes)))).toEqual([ALICE]);
  for (const path of [`${hashOf(MOSS)}.bin`, 'gathering.json'])
    expect((await fetch(`${running.url}names/${path}`)).status).toBe(404);
  expect(requests.filter((path) => !path.startsWith('/api/')).sort()).toEqual(['/alice', '/registry', '/wave']);
  expect(requests).toHaveLength(7);
});
