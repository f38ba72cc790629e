// The routes for clients that sign for themselves or move a whole wallet. The tests build on each other.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { bech32 } from '@scure/base';
import { AddressWallet, Seed, WalletServer } from 'cardano-wallet-js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FEE, transaction } from '../dapp/site.js';
import { describeWithData } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';
import { startApi, until } from './running.js';
import { faultOf } from './swagger.js';

const ADA = 1_000_000n;
const passphrase = 'a spending passphrase';
const COLD_PHRASE = `${'abandon '.repeat(23)}art`;
const coldKey = accountOf(rootOf(entropyOf(COLD_PHRASE)), 0);

const lovelace = (quantity) => ({ quantity, unit: 'lovelace' });
const sum = (parts) => parts.reduce((all, { amount }) => all + amount.quantity, 0n);
const publicAt = (key, role, index) => key.derive(role).derive(Number(index)).to_public().to_raw_key();
const text = (prefix, bytes) => bech32.encode(prefix, bech32.toWords(bytes), false);

function addressOf(key, role, index) {
  const credential = (...path) => CSL.Credential.from_keyhash(publicAt(key, ...path).hash());
  return CSL.BaseAddress.new(0, credential(role, index), credential(2, 0)).to_address().to_bech32();
}

const replies = [];
let demo, api, hot, hotKey, cold;

async function post(path, body, expected = 202) {
  const { status, json } = await api.ask('POST', path, body);
  expect(status, json.message).toBe(expected);
  return json;
}

const settled = (wallet, { id }) =>
  until(async () => {
    const found = await api.get(`${wallet}/transactions/${id}`);
    expect(found.status).toBe('in_ledger');
    return found;
  });

const paying = (quantity) => ({ payments: [{ address: addressOf(coldKey, 0, 0), amount: lovelace(quantity) }] });

const proxy = (body, type = 'application/octet-stream') =>
  api.directly('/proxy/transactions', { method: 'POST', body, headers: { 'Content-Type': type } });

beforeAll(async () => {
  demo = await startDemo();
  api = await startApi(demo, scratch(), replies, '--threads', 2);
  await until(async () => expect((await api.get('/network/information')).sync_progress.status).toBe('ready'));
  hotKey = accountOf(rootOf(entropyOf(demo.phrase)), 0);
  const create = async (fields) => `/wallets/${(await post('/wallets', { name: 'A wallet', ...fields }, 201)).id}`;
  hot = await create({ mnemonic_sentence: demo.phrase.split(' '), passphrase });
  cold = await create({ account_public_key: coldKey.to_public().to_hex() });
});

afterAll(async () => {
  await api?.stop();
  await demo?.stop();
});

test('a payment is constructed, signed, decoded and submitted', async () => {
  const slot = (await api.get('/network/information')).network_tip.absolute_slot_number + 5000;
  const request = { ...paying(30n * ADA), metadata: { 7: { string: 'a' } } };
  const validity_interval = { invalid_hereafter: { quantity: slot, unit: 'slot' } };
  const made = await post(`${hot}/transactions-construct`, { ...request, validity_interval });
  const { inputs, outputs, change } = made.coin_selection;
  const unsigned = CSL.FixedTransaction.from_bytes(Buffer.from(made.transaction, 'base64'));
  expect(BigInt(unsigned.body().fee().to_str())).toBe(made.fee.quantity);
  expect(unsigned.body().ttl()).toBe(slot);
  expect(sum(inputs) - sum(outputs) - sum(change)).toBe(made.fee.quantity);
  for (const { address, derivation_path: path } of [...inputs, ...change]) {
    expect(address).toBe(addressOf(hotKey, Number(path[3]), path[4]));
  }

  const given = { transaction: made.transaction };
  expect(await api.refusal('POST', `${hot}/transactions-submit`, given)).toBe('400 bad_request');
  const signing = (wallet, passphrase) => api.refusal('POST', `${wallet}/transactions-sign`, { ...given, passphrase });
  expect(await signing(hot, 'another passphrase')).toBe('403 wrong_encryption_passphrase');
  expect(await signing(cold, passphrase)).toBe('403 no_root_key');
  const signed = await post(`${hot}/transactions-sign`, { ...given, passphrase, encoding: 'base16' });
  const id = unsigned.transaction_hash().to_hex();
  const keys = CSL.FixedTransaction.from_hex(signed.transaction).witness_set().vkeys().len();
  expect(await post(`${hot}/transactions-decode`, signed)).toMatchObject({
    id,
    inputs,
    outputs: [...outputs, ...change],
    metadata: request.metadata,
    witness_count: { verification_key: keys, bootstrap: 0, scripts: [] },
  });
  const theirs = await post(`${cold}/transactions-decode`, signed);
  expect(theirs.inputs).toEqual(inputs.map(({ id, index }) => ({ id, index })));
  expect(theirs.outputs.map((it) => it.derivation_path?.join('/'))).toEqual([
    '1852H/1815H/0H/0/0',
    ...change.map(() => undefined),
  ]);

  expect(await post(`${hot}/transactions-submit`, signed)).toEqual({ id });
  expect((await settled(cold, { id })).amount).toEqual(lovelace(30n * ADA));
  expect(await post(`${hot}/transactions-submit`, signed)).toEqual({ id });
});

test('cardano-wallet-js pays from a wallet that was made from a public key', async () => {
  await settled(cold, await demo.pay(addressOf(coldKey, 0, 0), 20n * ADA));
  const server = WalletServer.init(api.url);
  const wallet = await server.getShelleyWallet(cold.split('/')[2]);
  const payee = addressOf(hotKey, 0, 1);
  // It takes two outputs of one key, with which this client signs twice.
  const selection = await wallet.getCoinSelection([new AddressWallet(payee)], [35_000_000]);
  const expiry = (await server.getNetworkInformation()).network_tip.absolute_slot_number + 3600;
  // The client's builder needs these, but takes the fee from the selection.
  const protocols = {
    txFeePerByte: 44,
    txFeeFixed: 155_381,
    utxoCostPerWord: 34_482,
    maxValueSize: 5000,
    maxTxSize: 16_384,
  };
  const config = { protocols: { ...protocols, stakePoolDeposit: 0, stakeAddressDeposit: 0 } };
  const body = Seed.buildTransaction(selection, expiry, { config });
  const root = Seed.deriveRootKey(COLD_PHRASE);
  const keys = selection.inputs.map(({ derivation_path }) => Seed.deriveKey(root, derivation_path).to_raw_key());
  expect(keys).toHaveLength(2);
  const id = await server.submitTx(Buffer.from(Seed.sign(body, keys).to_bytes()).toString('hex'));
  expect(await settled(hot, { id })).toMatchObject({ direction: 'incoming', amount: lovelace(35n * ADA) });
  expect((await settled(cold, { id })).direction).toBe('outgoing');
});

test('a delegation is constructed with its deposit, and signed elsewhere', async () => {
  const [{ id: pool }] = await api.get('/stake-pools?stake=1');
  const delegations = [{ join: { pool, stake_key_index: '0H' } }];
  const made = await post(`${cold}/transactions-construct`, { delegations, vote: 'no_confidence', encoding: 'base16' });
  const { inputs, change, certificates, deposits_taken } = made.coin_selection;
  expect(certificates.map((it) => it.certificate_type)).toEqual(['register_reward_account', 'join_pool']);
  expect(deposits_taken).toEqual([lovelace(sum(inputs) - sum(change) - made.fee.quantity)]);
  const selected = await post(`${cold}/coin-selections/random`, { delegation_action: { action: 'join', pool } }, 200);
  expect([selected.certificates, selected.deposits_taken]).toEqual([certificates, deposits_taken]);

  const signed = CSL.FixedTransaction.from_hex(made.transaction);
  for (const [, , , role, index] of [inputs[0].derivation_path, certificates[0].reward_account_path]) {
    signed.sign_and_add_vkey_signature(coldKey.derive(Number(role)).derive(Number(index)).to_raw_key());
  }
  await settled(cold, JSON.parse((await proxy(Buffer.from(signed.to_bytes()))).text));
  const { ours, foreign } = await api.get(`${cold}/stake-keys`);
  expect([ours[0].stake, foreign]).toEqual([lovelace(sum(change)), []]);
  expect(ours[0].delegation.next.at(-1)).toMatchObject({ target: pool, voting: 'no_confidence' });
});

test("the proxy checks and sends a stranger's transaction", async () => {
  const key = CSL.PrivateKey.from_normal_bytes(new Uint8Array(32).fill(7));
  const address = CSL.EnterpriseAddress.new(0, CSL.Credential.from_keyhash(key.to_public().hash())).to_address();
  const payments = [{ address: address.to_bech32(), amount: lovelace(3n * ADA) }];
  const { id: tx } = await settled(hot, await post(`${hot}/transactions`, { passphrase, payments }));
  const outputs = [[CSL.Address.from_bech32(addressOf(hotKey, 0, 0)).to_bytes(), 3n * ADA - FEE]];
  const payment = CSL.FixedTransaction.from_hex(transaction({ inputs: [{ tx, index: 0 }], outputs }));
  expect((await proxy(Buffer.from(payment.to_bytes()))).text).toContain('MissingVKeyWitnesses');
  payment.sign_and_add_vkey_signature(key);
  const { id } = await settled(hot, JSON.parse((await proxy(Buffer.from(payment.to_bytes()))).text));
  expect(id).toBe(payment.transaction_hash().to_hex());
});

test('a request that cannot be met is refused, and no part of it is passed over', async () => {
  const construct = (body) => api.refusal('POST', `${cold}/transactions-construct`, body);
  const quit = (index) => ({ quit: { stake_key_index: index } });
  const until1 = { invalid_hereafter: { quantity: 1, unit: 'slot' } };
  expect(await construct(paying(1000n * ADA))).toBe('403 not_enough_money');
  expect(await construct({ ...paying(ADA), mint_burn: [{}] })).toBe('501 not_implemented');
  expect(await construct({ ...paying(ADA), validity_interval: until1 })).toBe('403 invalid_validity_bounds');
  expect(await construct({ delegations: [quit('0H'), quit('0H')] })).toBe('403 created_multidelegation_transaction');
  expect(await construct({ delegations: [quit('1H')] })).toBe('403 created_multiaccount_transaction');
  expect(await construct({ vote: 'no_confidence' })).toBe('403 same_vote');
  expect(await construct({})).toBe('400 bad_request');
  for (const route of ['sign', 'decode', 'submit']) {
    for (const transaction of ['?', '8400']) {
      const body = { transaction, ...(route === 'sign' && { passphrase }) };
      expect(await api.refusal('POST', `${hot}/transactions-${route}`, body)).toBe('400 bad_request');
    }
  }
  const unfunded = Buffer.from(transaction({ inputs: [{ tx: 'ab'.repeat(32), index: 0 }], outputs: [] }), 'hex');
  const answers = [await proxy(unfunded), await proxy('text'), await proxy(''), await proxy(unfunded, 'text/plain')];
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 415]);
});

test('keys are those that CSL derives, and the latest header is the tip', async () => {
  expect(await api.get(`${cold}/keys`)).toBe(text('acct_vk', coldKey.to_public().to_raw_key().as_bytes()));
  expect(await api.get(`${hot}/keys?format=extended`)).toBe(text('acct_xvk', hotKey.to_public().as_bytes()));
  expect(await api.get(`${cold}/keys/utxo_internal/7`)).toBe(text('addr_vk', publicAt(coldKey, 1, 7).as_bytes()));
  expect(await api.get(`${cold}/keys/mutable_account/0?hash=true`)).toBe(
    publicAt(coldKey, 2, 0).hash().to_bech32('stake_vkh'),
  );
  const third = accountOf(rootOf(entropyOf(demo.phrase)), 3).to_public();
  expect(await post(`${hot}/keys/3H`, { passphrase, format: 'extended' })).toBe(text('acct_xvk', third.as_bytes()));
  for (const path of ['utxo_external/0H', 'utxo_external/2147483648', 'other/0']) {
    expect(await api.refusal('GET', `${cold}/keys/${path}`)).toBe('400 bad_request');
  }
  const { node_tip: tip } = await api.get('/network/information');
  expect(await api.get('/blocks/latest/header')).toEqual({
    header_hash: expect.stringMatching(/^[\da-f]{64}$/),
    slot_no: { quantity: tip.absolute_slot_number, unit: 'slot' },
    block_height: tip.height,
  });
});

test('an asset has the metadata of its datum, and none if it has no decimals or passes for ada', async () => {
  await demo.pay(addressOf(hotKey, 0, 0), 2n * ADA, { tokens: { ADA: 5 } });
  const metadata = await until(async () => {
    const assets = await api.get(`${hot}/assets`);
    const named = (name) => assets.find(({ asset_name }) => asset_name.endsWith(Buffer.from(name).toString('hex')));
    return ['Honey', 'Acorn', 'ADA'].map((name) => named(name).metadata);
  });
  const honey = { name: 'Hedgerow Honey', description: '', ticker: 'HONEY', decimals: 6 };
  expect(metadata).toEqual([honey, undefined, undefined]);
});

test('a migration moves more outputs than fit in one transaction, with tokens and rewards', async () => {
  const own = addressOf(hotKey, 0, 0);
  for (const amount of [2n, 3n, 4n]) {
    const payments = Array(170).fill({ address: own, amount: lovelace(amount * ADA) });
    await settled(hot, await post(`${hot}/transactions`, { passphrase, payments }));
  }
  const [before, coldBefore] = [await api.get(hot), await api.get(cold)];
  const addresses = [addressOf(coldKey, 0, 1), addressOf(coldKey, 0, 2)];
  const tooLarge = await api.ask('POST', `${hot}/payment-fees`, paying(before.balance.available.quantity - 30n * ADA));
  expect(tooLarge.json).toMatchObject({
    code: 'transaction_is_too_big',
    message: expect.stringContaining('/migrations'),
  });

  const plan = await post(`${hot}/migrations/plan`, { addresses });
  expect(plan.selections.map(({ outputs }) => outputs[0].address)).toEqual(addresses);
  expect(plan.balance_selected).toEqual({ ada: before.balance.total, assets: before.assets.total });
  expect(plan.balance_leftover).toEqual({ ada: lovelace(0n), assets: [] });
  const wrong = { addresses, passphrase: 'another passphrase' };
  expect(await api.refusal('POST', `${hot}/migrations`, wrong)).toBe('403 wrong_encryption_passphrase');

  for (const sent of await post(`${hot}/migrations`, { addresses, passphrase })) await settled(cold, sent);
  const after = await api.get(cold);
  const gained = after.balance.total.quantity - coldBefore.balance.total.quantity;
  expect([gained, after.assets.total]).toEqual([
    before.balance.total.quantity - plan.total_fee.quantity,
    before.assets.total,
  ]);
  expect(await api.refusal('POST', `${hot}/migrations/plan`, { addresses })).toBe('403 nothing_to_migrate');
});

describeWithData("cardano-wallet's specification", () => {
  test('allows every reply above', () => {
    expect(replies.length).toBeGreaterThan(50);
    const faults = replies.map((reply) => [reply.method, reply.path, reply.status, faultOf(reply)]);
    expect(faults.filter((fault) => fault[3] !== undefined)).toEqual([]);
  });
});
