// Decimals, NFTs and handles from a real store of each mode and from a snapshot, on the demo network. The tests run in order.
import { writeFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encode, Tagged } from 'cborg';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hash256 } from '../../cli/devnet/keys.ts';
import { saveSnapshot } from '../../workers/client/snapshot.ts';
import { addWitnesses } from '../../workers/signer/transaction-bytes.ts';
import { addressText } from '../../workers/wallet/address.ts';
import { DEMO_HANDLE_POLICY } from '../../workers/wallet/demo.ts';
import { exportCsv, exportKoinly } from '../../workers/wallet/export/formats.ts';
import { statementOf } from '../../workers/wallet/export/statement.ts';
import * as site from '../dapp/site.js';
import { writeNames } from '../names/documents.js';
import { perdixText } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { minter } from '../support/minting.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { asData, hexOf, issuer, registryEntry } from '../support/tokens.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';

const SCRIPT_ADDRESS = Uint8Array.of(0x70, ...Array(28).fill(7));

let demo, users, user, account, handles, alice, bob, HONEY;
const syncAll = () => Promise.all(Object.values(users).map((each) => each.sync()));
const addressOf = ({ key }) => addressText(key.address());

beforeAll(async () => {
  demo = await startDemo();
  let orchard;
  [handles, alice, bob, orchard] = ['handles', 'alice', 'bob', 'orchard'].map((name) => minter(demo, name));
  HONEY = `${orchard.policy}.0014df10${hexOf('Honey')}`;
  // The second store learns of the wallet only after its transactions have passed.
  users = { archive: await walletsOn(demo), wallet: await walletsOn(demo, { keeping: 'wallet' }) };
  const snapshot = join(users.archive.folder, 'snapshot');
  await saveSnapshot(users.archive.client, (bytes) => appendFile(snapshot, bytes));
  // A rollback in these tests must not reach the snapshot.
  await demo.advance(1);
  users.provisional = await walletsOn(demo, { startFrom: { from: snapshot }, prove: 'later' });
  await syncAll();
  for (const each of Object.values(users)) {
    each.account = await each.restore(demo.phrase);
    await each.wallets.tokens.setHandlePolicy(DEMO_HANDLE_POLICY);
  }
  ({ account } = user = users.archive);
});
afterAll(() => Promise.all([...Object.values(users ?? {}).map((each) => each.close()), demo?.stop()]));

describe.each(['archive', 'wallet'])('in a store that is %s', (mode) => {
  test('an open account knows a datum’s decimals, and finds and exports 250', () => {
    const { account } = users[mode];
    expect(account.summary().assets[HONEY]).toBe('250000000');
    expect(account.tokens.info(HONEY)).toMatchObject({ name: 'Hedgerow Honey', ticker: 'HONEY', decimals: 6 });
    expect(account.rows({ text: '+250 honey' }).total).toBe(1);
    const lines = parse(exportCsv(account), { columns: true });
    expect(lines.filter((line) => line.token_id === HONEY)).toMatchObject([
      { token_net: '250', token_balance: '250', token_net_smallest: '250000000', token_decimals: '6' },
    ]);
    expect(lines.findLast((line) => line.token_name === 'Acorn')).toMatchObject({
      ...{ token_balance: '75000', token_decimals: '' },
      token_unit: 'smallest units, as its decimals are unknown',
    });
    expect(exportKoinly(account)).toMatch(/,250,asset1\w+,.*HONEY in whole tokens of 6 decimals/);
    expect(statementOf(account).closing.tokens).toContainEqual(
      expect.objectContaining({ asset: HONEY, quantity: '250000000', amount: '250', decimalsSource: 'chain' }),
    );
  });

  test('a handle is paid at the address that holds it', async () => {
    const payment = { address: ' $Alice ', assets: { [HONEY]: '25500000' } };
    const draft = await users[mode].account.spending.draft({ payments: [payment] });
    expect(draft.handles).toEqual([{ handle: '$alice', address: addressOf(alice) }]);
    expect(draft.outputs[0]).toMatchObject({ address: addressOf(alice), assets: payment.assets });
  });
});

test.each(['archive', 'wallet', 'provisional'])(
  'NFTs have their metadata, or say that the store lacks it: %s',
  async (mode) => {
    const { account } = users[mode];
    const held = Object.keys(account.summary().assets);
    const assets = ['Feather', 'Pear no. 2', 'Acorn'].map((name) => held.find((it) => it.endsWith(hexOf(name))));
    const picture = { onChain: true, uri: expect.stringMatching(/^data:image\/svg\+xml;base64,[\w+/=]{200,}$/) };
    const print = { standard: 'CIP-25', latest: true, picture, traits: [['Season', 'Late summer']] };
    expect((await account.tokens.nfts(account, assets)).map(({ metadata }) => metadata)).toMatchObject([
      { standard: 'CIP-68', name: 'Flank feather', picture },
      ...(mode === 'archive' ? [print, 'none'] : ['notKept', 'notKept']),
    ]);
  },
);

test('a snapshot decides neither decimals nor where a handle leads, until it is proven', async () => {
  const { account, client, wallets, sources } = users.provisional;
  const toAlice = () => account.spending.draft({ payments: [{ address: '$alice', lovelace: '2000000' }] });
  expect(account.tokens.info(HONEY).decimals).toBeNull();
  await expect(toAlice()).rejects.toMatchObject({ code: 'badHandle', message: expect.stringContaining('is proven') });

  await client.sync({ sources });
  await wallets.refresh();
  expect(account.tokens.info(HONEY).decimals).toBe(6);
  expect((await toAlice()).outputs[0].address).toBe(addressOf(alice));
});

test('the command gives amounts with their units', async () => {
  const { stdout } = await perdixText('history', demo.stakeAddress, '--data', join(user.folder, 'store'));
  expect(stdout).toMatch(/ 250 +whole tokens of 6 decimals +HONEY/);
  expect(stdout).toMatch(/75,000 +smallest units/);
});

test('each kind of handle is resolved, and none that is doubtful', async () => {
  const virtual = (name, ada) => ({
    address: SCRIPT_ADDRESS,
    tokens: { [`00000000${hexOf(name)}`]: 1 },
    datum: asData([{}, 1, { resolved_addresses: { ada } }]),
  });
  await handles.mint([
    { address: bob.key.address(), tokens: { [hexOf('classic')]: 1, [`000de140${hexOf('bob@shop')}`]: 1 } },
    { tokens: { [hexOf('twice')]: 2, [hexOf('alice')]: 1, [`000643b0${hexOf('orphan')}`]: 1 } },
    { address: SCRIPT_ADDRESS, tokens: { [hexOf('listed')]: 1 } },
    virtual('till@shop', alice.key.address()),
    virtual('stake@shop', alice.key.rewardAddress),
  ]);
  await bob.mint([{ tokens: { [hexOf('fake')]: 1 } }]);
  await syncAll();
  const outcome = (handle) =>
    account.spending.draft({ payments: [{ address: handle, lovelace: '2000000' }] }).then(
      ({ outputs }) => outputs[0].address,
      ({ code, message }) => `${code}: ${message}`,
    );
  const expected = {
    $classic: addressOf(bob),
    '$bob@shop': addressOf(bob),
    '$till@shop': addressOf(alice),
    '$stake@shop': /^badHandle: .* names no address/,
    $twice: /^badHandle: .*more than one/,
    $alice: /^badHandle: .*more than one/,
    $listed: /^badHandle: .*leads to a script/,
    $orphan: /^badHandle: Nobody holds/,
    $fake: /^badHandle: Nobody holds/,
  };
  for (const [handle, wanted] of Object.entries(expected)) expect(await outcome(handle), handle).toMatch(wanted);
  await expect(account.spending.draft({ payments: [{ address: '$classic' }] })).rejects.toThrow('must have "lovelace"');
});

test('a handle that moves stops a payment that was drafted or signed, until a rollback takes the move back', async () => {
  const [coin] = await handles.mint([{ tokens: { [hexOf('restless')]: 1 } }]);
  await syncAll();
  const { spending } = account;
  const draft = await spending.draft({ payments: [{ address: '$restless', lovelace: '2000000' }] });
  const signed = await spending.sign(draft, PASSWORD);
  await handles.move(coin, { address: bob.key.address() });
  await syncAll();
  await expect(spending.sign(draft, PASSWORD)).rejects.toMatchObject({ code: 'handleMoved' });
  await expect(spending.send(signed.cbor, { sources: user.sources })).rejects.toMatchObject({ code: 'handleMoved' });
  expect(spending.sent()).toEqual([]);

  await demo.fork(1);
  await syncAll();
  for (const { wallets } of Object.values(users)) {
    expect((await wallets.tokens.resolveHandle('$restless')).address).toBe(addressOf(handles));
  }
  expect(await spending.sign(draft, PASSWORD)).toMatchObject({ cbor: signed.cbor });
});

test('decimals follow the datum, also for a stranger’s token', async () => {
  const datum = (decimals) => asData([{ decimals }, 1, 0]);
  const [reference] = await bob.mint([{ tokens: { [`000643b0${hexOf('Jam')}`]: 1 }, datum: datum(2) }]);
  const [asset, { tokens }] = [`${bob.policy}.0014df10${hexOf('Jam')}`, users.wallet.wallets];
  await syncAll();
  await tokens.load([asset]);
  expect(tokens.info(asset).decimals).toBe(2);
  await bob.move(reference, { datum: datum(4) });
  await syncAll();
  expect(tokens.info(asset).decimals).toBe(4);
});

test('a datum that an output holds by its hash is read from the transaction that made it', async () => {
  const datum = encode(new Tagged(121, asData([{ decimals: 5 }, 1, 0])));
  const name = hexOf('Hashed');
  const [coin] = await bob.mint([{ tokens: { [`000643b0${name}`]: 1 } }]);
  const value = [coin.lovelace - site.FEE, site.tokens(site.bytes(bob.policy), `000643b0${name}`, 1)];
  const datums = `81${hexOf(datum)}`;
  const unsigned = site.transaction({
    inputs: [coin],
    outputs: [[coin.address, value, hash256(datum)]],
    fields: { 11: hash256(site.bytes(`a0${datums}a0`)) },
    witnesses: `a104${datums}`,
  });
  const witnesses = site.cbor(site.map({ 0: [bob.key.witness(site.bytes(site.idOf(unsigned)))] }));
  await user.client.submit(site.bytes(addWitnesses(unsigned, witnesses)), { sources: user.sources });
  await syncAll();
  const asset = `${bob.policy}.0014df10${name}`;
  await Promise.all(Object.values(users).map(({ wallets }) => wallets.tokens.load([asset])));
  // The second store keeps no stranger's transactions.
  expect([user, users.wallet].map(({ wallets }) => wallets.tokens.info(asset).decimals)).toEqual([5, null]);
});

test('a mirror’s registry gives decimals where the policy signed, and none where a stranger did', async () => {
  const [orchard, stranger] = ['orchard', 'stranger'].map(issuer);
  const [pear, acorn] = ['Pear', 'Acorn'].map((name) => `${orchard.policy}.${hexOf(name)}`);
  const entries = [
    registryEntry(pear, { ticker: 'PEAR', decimals: 2 }, { ...orchard, signers: [orchard] }),
    registryEntry(acorn, { decimals: 2 }, { ...orchard, signers: [stranger] }),
    registryEntry(`${stranger.policy}.`, { name: 'Thank-you note' }),
  ];
  const folder = scratch();
  writeNames(folder, { registry: [entries.map((entry) => JSON.stringify(entry))] });
  const mirror = await host(folder);
  onTestFinished(mirror.stop);
  expect(account.rows({ text: '+12 PEAR' }).total).toBe(0);
  await user.wallets.names.download({ sources: [mirror.url] });

  expect(account.rows({ text: '+12 PEAR' }).total).toBe(1);
  expect(account.tokens.info(acorn)).toMatchObject({ decimals: null, forgedEntry: true });
  expect(statementOf(account).closing.tokens).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ asset: pear, amount: '13.5', decimalsSource: 'signed' }),
      expect.objectContaining({ name: 'Thank-you note (look-alike name)' }),
    ]),
  );
});

test('the user’s settings overrule the chain, go into a backup, and can be cleared when damaged', async () => {
  const { tokens } = user.wallets;
  await expect(tokens.set(HONEY, { ticker: 'АDА' })).rejects.toThrow('like ada');
  await expect(tokens.set(HONEY, { decimals: 20 })).rejects.toThrow('from 0 to 19');
  await tokens.set(HONEY, { decimals: 3, ticker: ' JAR ', name: '' });
  expect(account.rows({ text: '250,000 jar' }).total).toBe(1);

  const other = users.wallet.wallets;
  expect((await other.restoreBackup((await user.wallets.backup(PASSWORD)).file, PASSWORD)).skipped).toEqual([]);
  expect(other.tokens.setting(HONEY)).toEqual({ decimals: 3, ticker: 'JAR' });
  await other.tokens.set(HONEY, {});
  expect(other.tokens.info(HONEY).decimals).toBe(6);

  const { identity } = (await user.client.status()).network;
  const damaged = { version: 1, tokens: { [HONEY]: { decimals: 1e9 } } };
  writeFileSync(join(user.folder, 'wallets', 'tokens', `${identity}.json`), JSON.stringify(damaged));
  await user.wallets.refresh();
  expect(tokens.info(HONEY).decimals).toBe(6);
  expect(await user.wallets.damaged()).toMatchObject([{ table: 'tokens', name: identity }]);
  await user.wallets.clearDamaged('tokens', identity);
  expect(await user.wallets.damaged()).toEqual([]);
});
