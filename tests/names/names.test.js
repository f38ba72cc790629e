// A client's names, from hosts on loopback and against a ledger that the test states.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { hasDisguisedLetters, outlineOf } from '../../workers/base/look-alike.ts';
import { openNames } from '../../workers/names/names.ts';
import { recordsIn } from '../../workers/platform/node/records.ts';
import { filesAt } from '../../workers/platform/node/sources.ts';
import { parseAddress } from '../../workers/wallet/address.ts';
import { readDelegationLink } from '../../workers/wallet/delegation-link.ts';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { anchorDocument, hashOf, poolDocument, writeNames } from './documents.js';

afterEach(() => vi.useRealTimers());

const stated = (documents = {}) => Object.entries(documents).map(([id, text]) => ({ id, hash: hashOf(text) }));

/** `ledger` has the true document of each pool and DRep. */
function device(ledger, records = recordsIn(scratch()), network = 'test') {
  const documentHashes = async () => ({ pools: stated(ledger.pools), dreps: stated(ledger.dreps) });
  const client = {
    status: async () => ledger.status ?? {},
    documentHashes,
    governanceActions: async () => ledger.actions ?? [],
    transaction: async (id) => ledger.transactions?.[id] ?? Promise.reject(new Error('It was not kept.')),
  };
  return openNames({ client, records, network, filesAt, closing: new AbortController().signal });
}

async function mirror(kinds) {
  const folder = scratch();
  const index = writeNames(folder, kinds);
  const server = await host(folder);
  onTestFinished(server.stop);
  return { ...server, folder, index, sources: [server.url] };
}

const [WAVE, MOSS] = [poolDocument('WAVE'), poolDocument('MOSS')];
const ALICE = anchorDocument({ givenName: 'Alice', objectives: 'Thrift' });
const PLAN = anchorDocument({ title: 'Plant hedges', abstract: 'Many of them' });
const POLICY = 'ab'.repeat(28);
const ENTRY = { subject: `${POLICY}50656172`, decimals: { value: 6, sequenceNumber: 0, signatures: [] } };
const LEDGER = { pools: { pool1a: WAVE, pool1b: MOSS }, dreps: { drep1a: ALICE } };
const ALL = { pools: [[WAVE], [MOSS]], dreps: [[ALICE]], proposals: [[PLAN]], registry: [[JSON.stringify(ENTRY)]] };

test('each kind is read, and then opens with no source', async () => {
  const [{ sources, requests }, records] = [await mirror(ALL), recordsIn(scratch())];
  await device(LEDGER, records).download({ sources });
  requests.length = 0;
  const names = device(LEDGER, records);
  await names.refresh();
  expect(names.pool('pool1a')).toEqual({ ...JSON.parse(WAVE), namesakes: 0, disguised: false });
  expect(names.drep('drep1a')).toMatchObject({ name: 'Alice', objectives: 'Thrift', motivations: '', unlisted: false });
  expect(names.anchor(hashOf(PLAN))).toMatchObject({ title: 'Plant hedges', abstract: 'Many of them' });
  expect(names.registryEntry(`${POLICY}.50656172`)).toEqual(ENTRY);
  expect(requests).toEqual([]);

  const elsewhere = device(LEDGER, records, 'another network');
  await elsewhere.refresh();
  expect(elsewhere.pool('pool1a')).toBeUndefined();
});

test('a forged document of any kind names nothing, even if it differs by one space', async () => {
  const { sources } = await mirror({
    pools: [[poolDocument('WAVE', { homepage: 'https://thief.example' }), `${MOSS} `]],
    dreps: [[ALICE.replace('Thrift', 'Spend it all')]],
    proposals: [[PLAN.replace('hedges', 'nothing')]],
  });
  const names = device(LEDGER);
  await names.download({ sources });
  const found = [names.pool('pool1a'), names.pool('pool1b'), names.drep('drep1a'), names.anchor(hashOf(PLAN))];
  expect(found).toEqual([undefined, undefined, undefined, undefined]);
  expect(names.find('wave')).toEqual({ pools: [], dreps: [] });
});

test('a name goes when the ledger states another hash', async () => {
  const ledger = structuredClone(LEDGER);
  const [names, told] = [device(ledger), vi.fn()];
  await names.download({ sources: (await mirror(ALL)).sources });
  names.subscribe(told);
  await names.refresh();
  expect(told).not.toHaveBeenCalled();
  ledger.pools.pool1a = poolDocument('NEW');
  await names.refresh();
  expect([names.pool('pool1a'), names.pool('pool1b').ticker, told.mock.calls.length]).toEqual([undefined, 'MOSS', 1]);
});

const ACTION = { id: `${'cd'.repeat(32)}#1`, anchor: { hash: hashOf(PLAN) } };

test.each([
  ['a checked ledger', {}, 'Plant hedges'],
  ['a snapshot that is not proven', { start: { state: 'provisional' } }, undefined],
])('what is left of a closed action’s title at the next launch, if %s stated its hash', async (_, status, title) => {
  const [{ sources }, records] = [await mirror(ALL), recordsIn(scratch())];
  const first = device({ status, actions: [ACTION] }, records);
  await first.download({ sources });
  expect(first.action(ACTION.id).title).toBe('Plant hedges');
  const next = device({}, records);
  await next.refresh();
  expect(next.action(ACTION.id)?.title).toBe(title);
});

test('an action that closed unseen gets its title once the store has the transaction that proposed it', async () => {
  const ledger = {};
  const names = device(ledger);
  await names.download(await mirror(ALL).then(({ sources }) => ({ sources })));
  expect(names.action(ACTION.id)).toBeUndefined();

  ledger.transactions = { ['cd'.repeat(32)]: { proposals: [ACTION] } };
  await names.refresh();
  const told = new Promise((resolve) => names.subscribe(resolve));
  names.action(ACTION.id);
  await told;
  expect([names.action(ACTION.id).title, names.action(`${'cd'.repeat(32)}#0`)]).toEqual(['Plant hedges', undefined]);
});

test('texts are cleaned and cut, and a document of the wrong shape is passed over', async () => {
  const pools = {
    pool1a: poolDocument('A\u202eB\nC', { name: 'n'.repeat(99), description: { html: '<b>' } }),
    pool1b: `\ufeff${poolDocument('BOM')}`,
    pool1c: poolDocument('\u200b\u3164'),
    pool1d: 'null',
    pool1e: poolDocument('HUGE', { extra: 'x'.repeat(2048) }),
  };
  const dreps = { drep1a: anchorDocument({ givenName: { '@value': 'Wrapped' }, doNotList: 'true' }), drep1b: '[1' };
  const names = device({ pools, dreps });
  await names.download({
    sources: (await mirror({ pools: [Object.values(pools)], dreps: [Object.values(dreps)] })).sources,
  });
  expect(Object.keys(pools).map((id) => names.pool(id)?.ticker)).toEqual([
    'A\ufffdB C',
    'BOM',
    undefined,
    undefined,
    undefined,
  ]);
  expect(names.pool('pool1a')).toMatchObject({ name: `${'n'.repeat(49)}…`, description: '' });
  expect([names.drep('drep1a'), names.drep('drep1b')]).toMatchObject([{ name: 'Wrapped', unlisted: true }, undefined]);
});

test('shared and look-alike tickers are counted, and found with the plain one first', async () => {
  const pools = { cyrillic: poolDocument('M\u041eSS'), zero: poolDocument('M0SS'), copy: MOSS, moss: MOSS, wave: WAVE };
  pools.longer = poolDocument('MOSSY');
  const names = device({ pools });
  await names.download({ sources: (await mirror({ pools: [Object.values(pools)] })).sources });
  expect(Object.keys(pools).map((id) => names.pool(id).namesakes)).toEqual([3, 3, 3, 3, 0, 0]);
  expect(Object.keys(pools).filter((id) => names.pool(id).disguised)).toEqual(['cyrillic']);
  expect(names.find(' [moss]\n').pools).toEqual(['zero', 'copy', 'moss', 'cyrillic', 'longer']);
  expect(names.find('Mossy', { whole: true }).pools).toEqual(['longer']);
  expect([names.find('ve po').pools, names.find(' ').pools]).toEqual([['wave'], []]);
});

test('honest names in other alphabets are not called disguised', () => {
  expect(['Иван Орехов', 'Νίκος', '日本', 'José', 'Café 👨‍👩‍👧'].filter(hasDisguisedLetters)).toEqual([]);
  const disguised = ['\u0410lice Smith', '\u0421\u041e\u0420', 'AL\u200bICE'];
  expect(disguised.filter(hasDisguisedLetters)).toEqual(disguised);
  expect(['IOG', 'l0G', 'ＩＯＧ', 'iog'].map(outlineOf)).toEqual(Array(4).fill(outlineOf('IOG')));
});

test('a refresh downloads only the parts that changed, and tabs share one check in ten minutes', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const [{ sources, requests, folder }, records] = [await mirror(ALL), recordsIn(scratch())];
  const ledger = { pools: { ...LEDGER.pools, pool1c: poolDocument('FERN') } };
  const [one, other] = [device(ledger, records), device(ledger, records)];
  await other.load();
  await one.keepUp({ sources });
  requests.length = 0;
  const index = writeNames(folder, { ...ALL, pools: [[WAVE], [MOSS, ledger.pools.pool1c]] });
  await other.keepUp({ sources });
  expect([requests, other.pool('pool1a').ticker]).toEqual([[], 'WAVE']);

  vi.setSystemTime(Date.now() + 10 * 60_000);
  await one.keepUp({ sources });
  await other.keepUp({ sources });
  expect(requests).toEqual(['/names/index.json', `/names/${index.pools[1].hash}.bin`]);
  expect(other.pool('pool1c').ticker).toBe('FERN');
});

test('a source that has nothing, or damaged or oversized files, is passed over', async () => {
  const empty = await host(scratch());
  onTestFinished(empty.stop);
  const bomb = await mirror({
    pools: [gzipSync(JSON.stringify([WAVE, ' '.repeat(1 << 26)]))],
    dreps: [Buffer.from('no gzip')],
  });
  const swapped = await mirror({ pools: [[poolDocument('ABCD')]] });
  writeFileSync(
    join(swapped.folder, `names/${swapped.index.pools[0].hash}.bin`),
    Buffer.alloc(swapped.index.pools[0].size),
  );
  const bad = ['mithril:preview', scratch(), empty.url, bomb.url, swapped.url];
  const names = device(LEDGER);
  await names.download({ sources: bad });
  expect(names.pool('pool1a')).toBeUndefined();
  await names.download({ sources: [...bad, (await mirror(ALL)).url] });
  await names.download({ sources: bad });
  expect([names.pool('pool1a').ticker, names.drep('drep1a').name]).toEqual(['WAVE', 'Alice']);
});

test('a damaged record is downloaded again, and a full disk costs only the keeping', async () => {
  const [{ sources }, folder] = [await mirror(ALL), scratch()];
  await device(LEDGER, recordsIn(folder)).download({ sources });
  for (const file of readdirSync(join(folder, 'names'))) writeFileSync(join(folder, 'names', file), '{"version":1}');
  await device(LEDGER, recordsIn(folder)).keepUp({ sources });
  const later = device(LEDGER, recordsIn(folder));
  await later.refresh();
  expect(later.pool('pool1a').ticker).toBe('WAVE');

  const full = (...args) => ({ ...recordsIn(scratch())(...args), change: () => Promise.reject(new Error('ENOSPC')) });
  const names = device(LEDGER, full);
  await names.download({ sources });
  expect(names.pool('pool1a').ticker).toBe('WAVE');
});

test('links to pools and DReps are read as CIP-13 and CIP-162 spell them', () => {
  // The id in hex is CIP-13's example, and the DRep's is CIP-129's.
  const hex = 'c94e6fe1123bf111b77b57994bcd836af8ba2b3aa72cfcefbec2d3d4';
  const id = CSL.Ed25519KeyHash.from_hex(hex).to_bech32('pool');
  const drep = 'drep1ygqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq7vlc9n';
  expect(readDelegationLink(` <web+cardano://stake?${hex.toUpperCase()}>\n`)).toEqual({ pools: [{ id }] });
  expect(readDelegationLink('web+cardano://stake?CRAB=30.14&MYTH=20')).toEqual({
    pools: [{ ticker: 'CRAB' }, { ticker: 'MYTH' }],
  });
  expect(readDelegationLink(`web+cardano://drep/${drep}`)).toEqual({ drep });
  expect(readDelegationLink('WEB+CARDANO://drep/always_no_confidence')).toEqual({ drep: 'alwaysNoConfidence' });
  expect(readDelegationLink('web+cardano:stake_test1uq')).toBeUndefined();
  for (const [rest, cause] of [
    ['stake', 'names no pool'],
    ['stake?CRAB&crab=2', 'twice'],
    ['stake?CRAB=x', 'not a number'],
    ['stake?TOOLONG', 'neither'],
    [`stake?${hex.slice(2)}`, 'wrong length'],
    [`drep/${drep.slice(0, -1)}x`, 'checksum'],
  ]) {
    expect(() => readDelegationLink(`web+cardano://${rest}`)).toThrow(cause);
  }
  expect(() => parseAddress('web+cardano://stake?CRAB')).toThrow('a link for delegating');
});
