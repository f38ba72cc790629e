// The commands that make wallets and pay, on the demo network. The tests build on each other.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEMO_HANDLE_POLICY } from '../../workers/wallet/demo';
import { finished, perdix, start, succeed } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { minter } from '../support/minting.js';
import { scratch } from '../support/scratch.js';
import { asData, hexOf } from '../support/tokens.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';

const PASSWORD = 'a spending password';
const [files, data] = [scratch(), join(scratch(), 'store')];
const [passwordFile, phraseFile] = [join(files, 'password'), join(files, 'phrase')];
const unattended = ['--yes', '--password-file', passwordFile];
let demo, key, payee, chain;

/** With `lines` on its standard input. */
async function piped(lines, ...args) {
  const child = start([...args, '--json'], {}, { stdio: 'pipe' });
  child.stdin.end(lines.map((line) => `${line}\n`).join(''));
  const result = await finished(child);
  expect(result.stdout + result.stderr).not.toContain(PASSWORD);
  return { ...result, json: JSON.parse(result.stdout) };
}

const paying = (...args) => ['pay', ...args, '--wallet', 'demo', ...chain];

async function accounts() {
  await succeed('sync', ...chain);
  return Object.fromEntries(
    (await succeed('wallets', '--data', data)).map(({ name, accounts }) => [name, accounts[0]]),
  );
}

beforeAll(async () => {
  demo = await startDemo();
  chain = ['--source', demo.url, '--config', demo.config, '--data', data, '--keep', 'wallet', '--threads', 2];
  writeFileSync(passwordFile, `${PASSWORD}\r\n`);
});

afterAll(() => demo?.stop());

test('wallets are created and restored before there is a chain, and no secret is printed', async () => {
  const made = await piped([PASSWORD], 'create-wallet', 'New', '--data', data, '--phrase-out', phraseFile);
  const phrase = readFileSync(phraseFile, 'utf8').trim();
  expect([made.code, made.json.phrase, phrase.split(' ').length]).toEqual([0, undefined, 24]);
  if (process.platform !== 'win32') expect(statSync(phraseFile).mode & 0o777).toBe(0o600);
  key = accountOf(rootOf(entropyOf(phrase)), 0);
  const credential = (role) => CSL.Credential.from_keyhash(key.derive(role).derive(0).to_public().to_raw_key().hash());
  payee = CSL.BaseAddress.new(0, credential(0), credential(2)).to_address().to_bech32();

  const asArguments = await perdix('restore-wallet', ...phrase.split(' '), '--data', data);
  expect([asArguments.code, asArguments.json.error.message]).toEqual([2, expect.stringMatching(/^Give only a name/)]);
  const twice = await piped([PASSWORD], 'restore-wallet', 'Again', '--data', data, '--phrase-file', phraseFile);
  expect(twice.code).toBe(2);
  expect((await piped([demo.phrase, PASSWORD], 'restore-wallet', 'Demo', '--data', data)).code).toBe(0);

  const listed = await accounts();
  expect(Object.keys(listed)).toEqual(['New', 'Demo']);
  expect(listed.New).toMatchObject({ address: payee, total: '0' });
  expect(listed.Demo.stakeAddress).toBe(demo.stakeAddress);
});

test('a handle on a private network asks for its policy, and not for another spelling', async () => {
  const { code, json } = await perdix(...paying('$alice', '2', '--dry-run'));
  expect([code, json.error.message]).toEqual([2, expect.stringContaining('--handle-policy')]);
});

test('a payment is reviewed, and leaves only with a yes and the right password', async () => {
  const args = paying(payee, '12,5', '--token', 'honey=25.5');
  const unanswered = await perdix(...args);
  expect([unanswered.code, unanswered.json.error.message]).toEqual([2, expect.stringContaining('--yes')]);
  expect(await piped(['n', PASSWORD], ...args)).toMatchObject({ code: 1, json: { state: 'draft' } });
  expect((await piped(['y', 'another password'], ...args)).code).toBe(2);

  const { code, json, stderr } = await piped(['y', PASSWORD], ...args);
  expect([code, json.repeats, json.alreadyPaid]).toEqual([0, [], []]);
  for (const part of [payee, '12.500000 ada', '25.5 of “HONEY”', 'which is 25,500,000 smallest units'])
    expect(stderr).toContain(part);
  const { New: received } = await accounts();
  expect([received.total, Object.values(received.assets)]).toEqual(['12500000', ['25500000']]);
});

test('a token of unknown decimals is paid in smallest units only, and a handle is shown with its address', async () => {
  const { Demo: own } = await accounts();
  const { policy } = await demo.pay(own.address, 2_000_000n, { tokens: { Plain: 100 } });
  const refused = await perdix(...paying('$alice', '--token', 'Plain=25', ...unattended));
  expect([refused.code, refused.json.error.message]).toEqual([2, expect.stringContaining('--units')]);
  const handle = ['$Alice', '--handle-policy', DEMO_HANDLE_POLICY];
  const { json, stderr } = await perdix(...paying(...handle, '--units', 'Plain=25', ...unattended));
  expect(json.handles).toEqual([{ handle: '$alice', address: json.outputs[0].address }]);
  expect(json.outputs[0].assets).toEqual({ [`${policy}.${Buffer.from('Plain').toString('hex')}`]: '25' });
  expect(stderr).toMatch(/\$alice\nTo +addr_test/);
});

test('an amount that nobody reviews is not sent under decimals that have changed', async () => {
  const [issuer, { Demo: own }] = [minter(demo, 'jam'), await accounts()];
  const datum = (decimals) => asData([{ decimals }, 1, 0]);
  let [reference] = await issuer.mint([
    { tokens: { [`000643b0${hexOf('Jam')}`]: 1 }, datum: datum(2) },
    { tokens: { [`0014df10${hexOf('Jam')}`]: 1e9 }, address: CSL.Address.from_bech32(own.address).to_bytes() },
  ]);
  await succeed('sync', ...chain);
  const args = paying(own.address, '--token', 'Jam=25', '--again');
  const sent = ({ json }) => json.error?.message ?? Object.values(json.outputs[0].assets)[0];

  // The command's own sync brings this change, after the amount was typed.
  [reference] = await issuer.move(reference, { datum: datum(3) });
  for (let run = 0; run < 2; run++) expect(sent(await perdix(...args, ...unattended))).toMatch(/from 2 to 3/);
  const reviewed = await piped(['y', PASSWORD], ...args);
  expect([sent(reviewed), reviewed.stderr]).toEqual(['25000', expect.stringMatching(/from 2 to 3/)]);
  expect(sent(await perdix(...args, ...unattended))).toBe('25000');

  await issuer.move(reference, { datum: datum(6) });
  await succeed('sync', ...chain);
  expect(sent(await perdix(...args, ...unattended))).toMatch(/from 3 to 6/);
});

test('a payment is saved unsigned, and submitted once it has been signed elsewhere', async () => {
  const [{ Demo: before }, file] = [await accounts(), join(files, 'payment.json')];
  const { id } = await succeed('pay', before.address, 'all', '--wallet', 'New', '--out', file, ...chain);
  const unsigned = await perdix('submit', file, ...chain);
  expect([unsigned.code, unsigned.json.error.message]).toEqual([2, expect.stringContaining('MissingVKeyWitnesses')]);

  const signed = CSL.FixedTransaction.from_hex(JSON.parse(readFileSync(file, 'utf8')).cborHex);
  signed.sign_and_add_vkey_signature(key.derive(0).derive(0).to_raw_key());
  writeFileSync(file, signed.to_bytes());
  expect(await succeed('submit', file, ...chain)).toMatchObject({ id, state: 'pending' });
  expect(await succeed('submit', file, ...chain)).toMatchObject({ id, state: 'confirmed' });
  expect((await succeed('wallets', '--data', data))[0].accounts[0].total).toBe('0');
});

test('on a provisional store, the list and a payment say so', async () => {
  const [snapshot, ahead] = [join(files, 'snapshot'), join(scratch(), 'store')];
  const there = chain.map((argument) => (argument === data ? ahead : argument));
  await succeed('snapshot', '--data', data, '--out', snapshot);
  await succeed('sync', ...there, '--start-from', snapshot, '--prove', 'later');
  const restored = await piped([demo.phrase, PASSWORD], 'restore-wallet', 'Demo', '--data', ahead);
  const paid = await perdix('pay', payee, '2', ...there, ...unattended);
  for (const { code, json, stderr } of [restored, paid]) {
    expect([code, json.provisional, stderr]).toEqual([0, true, expect.stringMatching(/provisional/i)]);
  }
});
