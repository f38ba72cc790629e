// Every command, export and API reply on a provisional store says so, and none does once the snapshot is proven.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ROUTES } from '../../cli/wallet-api/routes.ts';
import { provisionalNote } from '../../workers/library/node.ts';
import { startApi, until } from '../api/running.js';
import { faultOf } from '../api/swagger.js';
import { perdix, perdixText, succeed } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { fileOf, snapshotOf, withholding } from '../support/head-start.js';
import { scratch } from '../support/scratch.js';
import { walletsOn } from '../support/wallets.js';

const NOTE = /These figures are provisional: .* on the word of whoever made the snapshot file .*Zoë\.snapshot\./;

const data = join(scratch(), 'store');
let demo, id, synced;

beforeAll(async () => {
  demo = await startDemo();
  const truth = await walletsOn(demo);
  const account = await truth.restore(demo.phrase);
  id = account.info.owner;
  const file = fileOf('Zoë.snapshot', readFileSync((await snapshotOf(truth.client)).path));
  await demo.pay(account.freshAddress().address, 5_000_000n);
  await truth.close();
  const args = ['--source', demo.url, '--config', demo.config, '--data', data];
  synced = await perdix('sync', ...args, '--start-from', file, '--prove', 'later');
});
afterAll(() => demo?.stop());

const COMMANDS = () => [['status'], ['epochs'], ['history', id], ['export', id]];
const exported = async (format) => (await perdixText('export', id, '--data', data, '--format', format)).stdout;
const linesOf = (csv) => csv.trimEnd().split('\r\n');

test('the sentence names the voucher, and cannot steer a terminal', () => {
  const note = (kind, name, digestGiven = false) =>
    provisionalNote({ state: 'provisional', voucher: { kind, name, digestGiven } });
  expect(note('mithril', 'preview')).toContain("on the word of Mithril's operator");
  expect(note('node', '86354')).toContain('on the word of the node that wrote the snapshot 86354');
  expect(note('url', 'a\x1b[2Jb')).toContain('whoever serves the snapshot at a\ufffd[2Jb');
  expect(note('mirror', 'a.example', true)).toContain('on the word of whoever gave you the digest');
  for (const state of ['proven', 'disproven']) expect(provisionalNote({ ...synced.json.start, state })).toBeUndefined();
  expect(provisionalNote(null)).toBeUndefined();
});

test('each command says it once on standard error, and has it in its JSON', async () => {
  expect(synced.stderr).toMatch(NOTE);
  const json = {};
  for (const command of COMMANDS()) {
    const answer = await perdix(...command, '--data', data);
    expect(answer.code, answer.stderr).toBe(0);
    expect(answer.stderr.split('\n').filter((line) => NOTE.test(line))).toHaveLength(1);
    json[command[0]] = answer.json;
  }
  expect(json.status.start.state).toBe('provisional');
  expect(new Set(json.epochs.map(({ provisional }) => provisional))).toEqual(new Set([true]));
  expect(json.history[id]).toMatchObject({ provisional: true, asOf: { provisional: true } });
  expect(json.export).toMatchObject({
    provisional: true,
    warnings: expect.arrayContaining([expect.stringMatching(NOTE)]),
  });

  const { stdout } = await perdixText('history', id, '--data', data);
  expect(stdout).toMatch(/ada \(provisional\).*They arrive with the proof/s);
  expect(stdout + JSON.stringify(json.export.warnings)).not.toContain('rescan');
});

test('a rescan says that it is the proof which brings the earlier history', async () => {
  const { code, stderr } = await perdixText('rescan', '--source', demo.url, '--data', data);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/arrives with the proof.*perdix sync/) });
});

test('the tables say it without a new column, and Koinly’s without a line that has no amount', async () => {
  const csv = linesOf(await exported('csv'));
  expect(csv[0]).toMatch(/^time_utc,kind,.*,message,note,token_ticker,token_unit,token_decimals,token_net_smallest$/);
  expect(csv.filter((line) => NOTE.test(line))).toEqual([expect.stringMatching(/^[^,]+,warning,/)]);

  const [head, ...lines] = linesOf(await exported('koinly'));
  expect(head).toMatch(/^Date,Sent Amount,.*,Description,TxHash$/);
  expect(lines.length).toBeGreaterThan(1);
  expect(lines[0]).toMatch(NOTE);
  for (const line of lines) expect(line).toMatch(/^[^,]+ UTC,(\d|,,\d).*\| provisional"?,[^,]*$/);
});

test('every reply of the API has the header until the proof ends, and keeps to the specification', async () => {
  const [source, replies] = [await withholding(demo), []];
  const api = await startApi({ ...demo, url: source.url }, data, replies);
  onTestFinished(() => api.stop().finally(source.stop));
  const wallet = { name: 'Mine', mnemonic_sentence: demo.phrase.split(' '), passphrase: demo.password.repeat(3) };
  const made = (await api.ask('POST', '/wallets', wallet)).json;

  // The wallet is deleted last, so that the other routes find it.
  const routes = ROUTES.toSorted(([one], [other]) => (one === 'DELETE') - (other === 'DELETE'));
  for (const [method, pattern] of [...routes, ['GET', 'nowhere']]) {
    const path = pattern.replace(':wallet', made.id).replaceAll(/:\w+/g, 'ab');
    await api.ask(method, `/${path}`, method === 'GET' ? undefined : {});
  }
  await api.directly('/wallets', { headers: { Origin: 'http://127.0.0.1' } });
  expect(replies.map(({ status }) => status)).toEqual(expect.arrayContaining([200, 201, 204, 400, 403, 501]));
  for (const { path, headers } of replies) {
    expect(decodeURIComponent(headers['perdix-provisional']), path).toMatch(NOTE);
  }
  expect(replies.filter(({ status }) => status < 300).flatMap((reply) => faultOf(reply) ?? [])).toEqual([]);

  source.release();
  await until(async () => expect((await api.ask('GET', '/wallets')).headers).not.toHaveProperty('perdix-provisional'));
});

test('nothing says it once the snapshot is proven', async () => {
  expect((await succeed('status', '--data', data)).start.state).toBe('proven');
  for (const command of COMMANDS()) {
    const { stdout, stderr } = await perdix(...command, '--data', data);
    expect(stdout + stderr).not.toMatch(/provisional/i);
  }
});
