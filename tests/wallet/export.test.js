import { parse } from 'csv-parse/sync';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { exportCsv, exportInPieces, exportJson, exportKoinly } from '../../workers/wallet/export/formats';
import { historyOf } from '../support/rows.js';
import { PLAIN_TOKENS } from '../support/tokens.js';

// A vector of CIP-14.
const POLICY = '7eae28af2208be856f7a119668ae52a49b73725e326dc16579dcc373';
const TOKEN = `${POLICY}.504154415445`;
const FINGERPRINT = 'asset13n25uv0yaf5kus35fm2k86cqy60z58d9xmde92';
const MOST = '9223372036854775807';

function accountWith(
  happenings,
  { tipTime = Date.now(), kind = 'account', accounts = [{}], blocks = 100, ...summary } = {},
) {
  const epoch = { number: 0, firstSlot: 0, startTime: tipTime, slots: 1000, slotMs: 1000 };
  return {
    kind,
    tokens: PLAIN_TOKENS,
    wallet: { accounts },
    density: { blocks, expected: 100 },
    parameters: { networkId: 1, magic: 764824073, tip: { slot: 0 }, eras: [], epoch },
    history: () => historyOf(happenings),
    summary: () => ({ missingBefore: null, unknownAddresses: 0, ...summary }),
  };
}

const gift = (at, lovelace, fields) => ({ at, funding: 'foreign', lovelace, ...fields });
const LIFE = [
  gift('2024-12-31T23:59:59Z', '9007199254740993', { assets: { [TOKEN]: MOST } }),
  gift('2025-01-01T00:00:00Z', '1000000', { assets: { [TOKEN]: MOST } }),
  gift('2025-01-02T00:00:00Z', '1000000', { assets: { [TOKEN]: MOST } }),
  { at: '2025-02-01T10:00:00Z', lovelace: '-2200000', deposit: '2000000' },
  { at: '2025-03-01T21:44:51Z', credit: { kind: 'reward', epoch: 12, lovelace: '5000001' } },
  { at: '2025-04-01T10:00:00Z', lovelace: '4800001', withdrawn: '5000001' },
  { at: '2025-05-01T10:00:00Z', lovelace: '-200001', assets: { [TOKEN]: '-1' }, label: 'Rent' },
  { at: '2025-06-01T10:00:00Z', funding: 'shared', lovelace: '-3000000', assets: { [TOKEN]: '10' } },
  { at: '2025-12-31T23:59:59Z', lovelace: '1800000', refund: '2000000' },
  { at: '2026-01-01T00:00:00Z', valid: false, lovelace: '-5000000', fee: '5000000' },
];
/** The sums of the `lovelace` and of the `assets` above, as the whole reward was withdrawn. */
const [BALANCE, QUANTITY] = [9007199252940993n, 27670116110564327430n];

const days = (firstDay, lastDay, timeZone) => ({ firstDay, lastDay, timeZone });
const read = (text) => parse(text, { columns: true, record_delimiter: '\r\n' });
const total = (lines, column) => lines.reduce((sum, line) => sum + BigInt(line[column].replace('.', '')), 0n);

afterEach(() => vi.unstubAllEnvs());

describe('CSV', () => {
  const lines = read(exportCsv(accountWith(LIFE)));
  const adaLines = lines.filter((line) => line.net_ada);

  test('adds up to the balance, past 2^53 for ada and 2^64 for a token', () => {
    expect([total(lines, 'net_ada'), total(lines, 'token_net')]).toEqual([BALANCE, QUANTITY]);
    expect(lines.at(-1).balance_ada).toBe('9007199252.940993');
    expect(lines.findLast((line) => line.token_id)).toMatchObject({
      ...{ token_name: 'PATATE', token_id: TOKEN, token_fingerprint: FINGERPRINT },
      ...{ token_net: '10', token_balance: String(QUANTITY) },
    });
  });

  test('keeps fees, deposits and withdrawals apart from what was paid and earned', () => {
    const columns = ['kind', ...['net', 'amount', 'fee', 'deposit', 'refund', 'withdrawn'].map((it) => `${it}_ada`)];
    expect(adaLines.slice(3).map((line) => columns.map((column) => line[column]).join(' '))).toEqual([
      'deposit -2.200000 0.000000 0.200000 2.000000 0.000000 0.000000',
      'reward 5.000001 5.000001 0.000000 0.000000 0.000000 0.000000',
      'withdrawal -0.200000 0.000000 0.200000 0.000000 0.000000 5.000001',
      'sent -0.200001 -0.000001 0.200000 0.000000 0.000000 0.000000',
      'traded -3.000000 -3.000000 0.000000 0.000000 0.000000 0.000000',
      'refund 1.800000 0.000000 0.200000 0.000000 2.000000 0.000000',
      'collateralLost -5.000000 0.000000 5.000000 0.000000 0.000000 0.000000',
    ]);
    expect(adaLines[4]).toMatchObject({ time_utc: '2025-03-01T21:44:51.000Z', epoch: '12', earned_epoch: '10' });
  });

  test.each(['Pacific/Kiritimati', 'America/St_Johns'])('a year is the year in UTC, also in %s', (zone) => {
    vi.stubEnv('TZ', zone);
    expect(new Date(0).getTimezoneOffset()).not.toBe(0);
    const year = read(exportCsv(accountWith(LIFE), days('2025-01-01', '2025-12-31')));
    expect(year.slice(0, 3)).toMatchObject([
      { kind: 'broughtForward', net_ada: '9007199254.740993' },
      { kind: 'broughtForward', token_net: MOST },
      { kind: 'received', time_utc: '2025-01-01T00:00:00.000Z' },
    ]);
    expect(year.at(-1)).toMatchObject({ time_utc: '2025-12-31T23:59:59.000Z', balance_ada: '9007199257.940993' });
    expect(total(year, 'net_ada')).toBe(BALANCE + 5_000_000n);
  });

  test.each([
    ['=1+1', "'=1+1"],
    ['+1', "'+1"],
    ['-2+3', "'-2+3"],
    ['@SUM(A1)', "'@SUM(A1)"],
    ['＝1', "'＝1"],
    ['a;=1+1;"=2', `a;'=1+1;'"=2`],
    ['say "hi", ok', 'say "hi", ok'],
    ['<img src=x>', '<img src=x>'],
  ])('%s stays text as a name, a label and a message', (text, cell) => {
    const assets = { [`${POLICY}.${Buffer.from(text).toString('hex')}`]: '1' };
    const account = accountWith([gift('2025-01-01T00:00Z', '1', { assets, label: text, message: [text] })]);
    expect(read(exportCsv(account))).toMatchObject([{ label: cell, message: cell }, { token_name: cell }]);
    expect(JSON.parse(exportJson(account)).rows[0]).toMatchObject({ label: text, message: text });
  });

  test('no control or direction character gets through', () => {
    const assets = { [`${POLICY}.${Buffer.from('\u202eADA').toString('hex')}`]: '1' };
    const fields = { assets, label: '\t=1\r\n\u2066', message: ['', '=2', '\u202ex\u0000\u0085\u2028'] };
    const account = accountWith([gift('2025-01-01T00:00Z', '1', fields)]);
    expect(read(exportCsv(account))).toMatchObject([
      { label: '\ufffd=1\ufffd \ufffd', message: "' =2 \ufffdx\ufffd\ufffd\ufffd" },
      { token_name: '' },
    ]);
    for (const write of [exportCsv, exportKoinly, exportJson]) {
      expect(write(account).replace(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}\u2028]/u);
    }
  });

  test('a message that was cut into lines of 64 bytes is whole again', () => {
    const message = [`${'a'.repeat(63)}`, 'ż', 'next'];
    expect(read(exportCsv(accountWith([gift('2025-01-01T00:00Z', '1', { message })])))[0].message).toBe(
      `${'a'.repeat(63)}ż next`,
    );
  });
});

test('the layout for tax tools is exact, and counts a reward once', () => {
  const lines = read(exportKoinly(accountWith(LIFE)));
  const side = (name, currency) =>
    total(
      lines.filter((line) => line[`${name} Currency`] === currency),
      `${name} Amount`,
    );
  const held = (currency) => side('Received', currency) - side('Sent', currency) - side('Fee', currency);
  expect([held('ADA'), held(FINGERPRINT)]).toEqual([BALANCE, QUANTITY]);
  const unit = 'PATATE in smallest units, as its decimals are unknown';
  expect(lines.slice(6).map((line) => Object.values(line).slice(0, -1).join())).toEqual([
    '2025-02-01 10:00:00 UTC,2.000000,ADA,,,0.200000,ADA,,deposit',
    '2025-03-01 21:44:51 UTC,,,5.000001,ADA,,,reward,reward',
    '2025-04-01 10:00:00 UTC,0.200000,ADA,,,,,cost,withdrawal',
    '2025-05-01 10:00:00 UTC,0.000001,ADA,,,0.200000,ADA,,sent | Rent',
    `2025-05-01 10:00:00 UTC,1,${FINGERPRINT},,,,,,sent | ${unit} | Rent`,
    `2025-06-01 10:00:00 UTC,3.000000,ADA,10,${FINGERPRINT},,,,traded | ${unit}`,
    '2025-12-31 23:59:59 UTC,,,2.000000,ADA,0.200000,ADA,,refund',
    '2026-01-01 00:00:00 UTC,5.000000,ADA,,,,,cost,collateralLost',
  ]);
});

test('JSON names its format, and its rows lead from the opening to the closing balance', () => {
  const json = JSON.parse(exportJson(accountWith(LIFE), days('2025-01-01')));
  expect(json).toMatchObject({
    ...{ format: 'perdix-history', version: 1, from: '2025-01-01T00:00:00.000Z', to: null, warnings: [] },
    opening: { ada: '9007199254.740993', tokens: [{ quantity: MOST }] },
    closing: { ada: '9007199252.940993', tokens: [{ fingerprint: FINGERPRINT, quantity: String(QUANTITY) }] },
  });
  expect(total(json.rows, 'net')).toBe(BALANCE - 9007199254740993n);
});

describe('in a time zone', () => {
  const statement = (...args) => JSON.parse(exportJson(accountWith(LIFE), days(...args)));

  // The changes of the clocks are those that `zdump -v ZONE` lists.
  test.each([
    ['Asia/Kathmandu', '2025-01-01', '2024-12-31T18:15', '2025-01-01T18:15'],
    ['Europe/Berlin', '2025-03-30', '2025-03-29T23:00', '2025-03-30T22:00'],
    ['Europe/Berlin', '2025-10-26', '2025-10-25T22:00', '2025-10-26T23:00'],
    ['Pacific/Auckland', '2025-09-28', '2025-09-27T12:00', '2025-09-28T11:00'],
    // Midnight is skipped, put off by an hour, and repeated.
    ['America/Santiago', '2025-09-07', '2025-09-07T04:00', '2025-09-08T03:00'],
    ['America/Santiago', '2025-04-05', '2025-04-05T03:00', '2025-04-06T04:00'],
    ['America/Havana', '2025-11-02', '2025-11-02T04:00', '2025-11-03T05:00'],
  ])('in %s, %s is from %s to %s in UTC', (timeZone, day, from, to) => {
    expect(statement(day, day, timeZone)).toMatchObject({ timeZone, from: `${from}:00.000Z`, to: `${to}:00.000Z` });
  });

  test('a year has that zone’s rows, and every documented time stays in UTC', () => {
    const year = days('2025-01-01', '2025-12-31', 'America/New_York');
    const lines = read(exportCsv(accountWith(LIFE), year)).filter(({ id, net_ada: ada }) => id && ada);
    expect([lines[0], lines[3], lines.at(-1)]).toMatchObject([
      { time_utc: '2025-01-02T00:00:00.000Z', time_local: '2025-01-01T19:00:00-05:00' },
      { time_utc: '2025-04-01T10:00:00.000Z', time_local: '2025-04-01T06:00:00-04:00' },
      { time_utc: '2026-01-01T00:00:00.000Z', time_local: '2025-12-31T19:00:00-05:00' },
    ]);
    expect(read(exportKoinly(accountWith(LIFE), year)).at(-1).Date).toBe('2026-01-01 00:00:00 UTC');
    expect(statement('2025-01-01', '2025-12-31', ' america/new york ')).toMatchObject({
      timeZone: 'America/New_York',
      opening: { ada: '9007199255.740993' },
      rows: lines.map((line) => ({ time: line.time_utc, localTime: line.time_local })),
    });
  });

  test('the columns of a CSV keep their places, and only a zone adds one', () => {
    const header = (options) => exportCsv(accountWith([]), options).split('\r\n')[0];
    expect(header()).toMatch(
      /^time_utc,kind,id,.*,label,message,note,token_ticker,token_unit,token_decimals,token_net_smallest$/,
    );
    expect(header({ timeZone: 'UTC' })).toBe(header().replace(',note,', ',note,time_local,'));
  });
});

describe('an export admits', () => {
  const tipTime = Date.parse('2026-02-01T00:00Z');

  test.each([
    ['missing history', { missingBefore: 77 }, 'before slot 77 are missing'],
    ['a sync that is behind', { tipTime }, 'checked only up to 2026-02-01T00:00:00.000Z'],
    ['funds past the gap', { unknownAddresses: 1 }, 'wider address gap'],
    ['a chain that may be a minority’s fork', { blocks: 30 }, '30 recent blocks where about 100 are expected'],
    ['a stake address', { kind: 'stake' }, 'A stake address is not a wallet'],
    ['a single address', { kind: 'address' }, 'other addresses is listed as sent'],
    ['a payment credential', { kind: 'payment' }, 'A payment credential is not a wallet'],
    ['a wallet’s other accounts', { accounts: [{}, {}] }, 'one of the wallet’s 2 accounts'],
  ])('%s, with rows or without', (_, state, words) => {
    const said = expect.stringContaining(words);
    for (const account of [accountWith(LIFE, state), accountWith([], state)]) {
      expect(read(exportCsv(account)).at(-1)).toMatchObject({ kind: 'warning', net_ada: '', note: said });
      expect(read(exportKoinly(account))[0].Description).toEqual(said);
      expect(JSON.parse(exportJson(account)).warnings).toEqual([said]);
    }
  });

  test('nothing about a tip that is past its range', () => {
    expect(JSON.parse(exportJson(accountWith(LIFE, { tipTime }), days('', '2025-12-31'))).warnings).toEqual([]);
  });
});

test('a bad range is refused', () => {
  for (const day of ['2025-02-30', '31/12/2025', '2025']) {
    expect(() => exportCsv(accountWith(LIFE), days(day))).toThrow(`"${day}" is not a date`);
  }
  // Intl would take BST, for the time of Bangladesh.
  for (const zone of ['Europe/Berlyn', 'BST', '+02:00', '']) {
    expect(() => exportCsv(accountWith(LIFE), { timeZone: zone })).toThrow(`"${zone}" is not a time zone`);
  }
  expect(() => exportCsv(accountWith(LIFE), { from: 0, firstDay: '2025-01-01' })).toThrow('not both');
  expect(() => exportCsv(accountWith(LIFE), days('2025-02-01', '2025-01-31'))).toThrow('ends before it begins');
});

test('a long export comes in pieces, and its JSON is laid out as JSON.stringify does', () => {
  const gifts = Array.from({ length: 1500 }, (_, at) =>
    gift(new Date(at * 1000).toISOString(), '1', { id: at.toString(16).padStart(64, 'a') }),
  );
  const pieces = [...exportInPieces(accountWith(gifts), 'json')];
  expect(pieces.length).toBeGreaterThan(1);
  const statement = JSON.parse(pieces.join(''));
  expect([statement.rows.length, statement.closing.ada]).toEqual([1500, '0.001500']);
  for (const text of [
    pieces.join(''),
    exportJson(accountWith([])),
    exportJson(accountWith(LIFE), { text: '"rows":[' }),
  ]) {
    expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  }
});
