// perdix api on the demo network. The tests build on each other, and the last holds every reply to the specification.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { blake2b } from '@noble/hashes/blake2.js';
import { AddressWallet, WalletServer } from 'cardano-wallet-js';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { perdix } from '../support/command.js';
import { describeWithData, readJson } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';
import { readExactly, startApi, until, writeExactly } from './running.js';
import { faultOf } from './swagger.js';

const ADA = 1_000_000n;
const passphrase = 'a spending passphrase';
const OTHER_PHRASE = `${'abandon '.repeat(23)}art`;
/** Its entropy is the bytes 0 to 11. */
const SECOND_FACTOR = 'abandon amount liar amount expire adjust cage candy armor';
const STRANGER = 'ab'.repeat(20);

const lovelace = (quantity) => ({ quantity, unit: 'lovelace' });
const idOf = (key) => Buffer.from(blake2b(key.to_public().as_bytes(), { dkLen: 20 })).toString('hex');
const sum = (amounts) => amounts.reduce((all, amount) => all + amount, 0n);

function addressOf(root, index) {
  const credential = (role, at) =>
    CSL.Credential.from_keyhash(accountOf(root, 0).derive(role).derive(at).to_public().to_raw_key().hash());
  return CSL.BaseAddress.new(0, credential(0, index), credential(2, 0)).to_address().to_bech32();
}

const otherRoot = rootOf(entropyOf(OTHER_PHRASE), [...Array(12).keys()]);
const [other, payee] = [`/wallets/${idOf(otherRoot)}`, addressOf(otherRoot, 0)];
const paying = (quantity, more) => ({
  passphrase,
  payments: [{ address: payee, amount: lovelace(quantity), ...more }],
});

const [data, lean, replies] = [scratch(), scratch(), []];
let demo, api, wallet, rich;
/** While it is set, the source takes transactions and drops them, so they stay pending. */
let swallowing = false;
let source;

const settled = (path, { id }) =>
  until(async () => {
    const transaction = await api.get(`${path}/transactions/${id}`);
    expect(transaction.status).toBe('in_ledger');
    return transaction;
  });

/** The last reply, for a client that would round its amounts. */
const lastReply = () => readExactly(replies.at(-1).text);

async function sent(method, path, body) {
  const { status, json } = await api.ask(method, path, body);
  expect(status, json.message).toBe(202);
  return json;
}

beforeAll(async () => {
  demo = await startDemo();
  source = await listen(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    if (swallowing && request.method === 'POST') {
      const id = CSL.FixedTransaction.from_bytes(body).transaction_hash().to_hex();
      return void response.writeHead(202, { 'Content-Type': 'application/json' }).end(JSON.stringify({ id }));
    }
    const { method, headers } = request;
    const reply = await fetch(new URL(request.url, demo.url), {
      method,
      headers: Object.entries(headers).filter(([name]) => ['range', 'content-type'].includes(name)),
      body: method === 'POST' ? body : undefined,
    });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
  });
  api = await startApi({ url: source.url, config: demo.config }, data, replies, '--threads', 2);
  rich = `/wallets/${idOf(rootOf(entropyOf(demo.phrase)))}`;
});

afterEach(() => void (swallowing = false));

afterAll(async () => {
  await api?.stop();
  await source?.stop();
  await demo?.stop();
});

test('the network is as its genesis files say', async () => {
  const { ShelleyGenesisFile, ByronGenesisHash } = readJson(demo.config);
  const genesis = readJson(join(demo.config, '..', ShelleyGenesisFile));
  await until(async () => expect((await api.get('/network/information')).sync_progress).toEqual({ status: 'ready' }));
  const { node_tip: tip, network_tip, next_epoch, network_info, node_era } = await api.get('/network/information');
  expect([node_era, network_info]).toEqual(['conway', { network_id: 'testnet', protocol_magic: genesis.networkMagic }]);
  const timeOf = (slot) => Date.parse(genesis.systemStart) + slot * genesis.slotLength * 1000;
  expect(tip.epoch_number * genesis.epochLength + tip.slot_number).toBe(tip.absolute_slot_number);
  expect(Date.parse(tip.time)).toBe(timeOf(tip.absolute_slot_number));
  expect(Date.parse(next_epoch.epoch_start_time)).toBe(timeOf((network_tip.epoch_number + 1) * genesis.epochLength));
  expect(await api.get('/network/parameters')).toMatchObject({
    genesis_block_hash: ByronGenesisHash,
    epoch_length: { quantity: genesis.epochLength },
    security_parameter: { quantity: genesis.securityParam },
    active_slot_coefficient: {
      quantity: (100 * genesis.activeSlotsCoeff.numerator) / genesis.activeSlotsCoeff.denominator,
    },
    desired_pool_number: genesis.protocolParams.nOpt,
    eras: { conway: { epoch_number: 0 } },
  });
  expect(await api.get('/network/clock')).toEqual({ status: 'unavailable' });
});

describe('cardano-wallet-js', () => {
  test('restores a wallet and lists transactions that add up to its balance', async () => {
    wallet = await WalletServer.init(api.url).createOrRestoreShelleyWallet('Demo', demo.phrase.split(' '), passphrase);
    expect([`/wallets/${wallet.id}`, wallet.state.status]).toEqual([rich, 'ready']);
    const { balance } = lastReply();
    const listed = await wallet.getTransactions();
    const transactions = lastReply();
    expect(listed.map(({ id }) => id)).toEqual(transactions.map(({ id }) => id));
    expect(transactions.at(-1)).toMatchObject({ direction: 'incoming', amount: lovelace(25_000n * ADA) });
    const net = sum(transactions.map((it) => (it.direction === 'incoming' ? 1n : -1n) * it.amount.quantity));
    const withdrawn = sum(transactions.flatMap((it) => it.withdrawals.map(({ amount }) => amount.quantity)));
    expect(withdrawn).toBeGreaterThan(0);
    expect(net + withdrawn).toBe(balance.available.quantity);
    expect(balance.total.quantity).toBe(balance.available.quantity + balance.reward.quantity);
    expect(wallet.delegation).toMatchObject({ active: { status: 'delegating_and_voting' }, next: [] });
  });

  test('pays, at the fee that was estimated', async () => {
    const available = async () => (await wallet.refresh().then(lastReply)).balance.available.quantity;
    // The client takes only numbers.
    const [order, before] = [[[new AddressWallet(payee)], [50_000_000], ['hello']], await available()];
    const fee = (await wallet.estimateFee(...order).then(lastReply)).estimated_max.quantity;
    const payment = await wallet.sendPayment(passphrase, ...order).then(lastReply);
    expect(payment).toMatchObject({ status: 'pending', direction: 'outgoing', amount: lovelace(50n * ADA + fee) });
    expect(await settled(rich, payment)).toMatchObject({
      amount: payment.amount,
      metadata: { 0: { string: 'hello' } },
    });
    expect(await available()).toBe(before - 50n * ADA - fee);
  });
});

test('a second factor and an account key give the ids and addresses that CSL derives', async () => {
  const mnemonics = { mnemonic_sentence: OTHER_PHRASE.split(' '), mnemonic_second_factor: SECOND_FACTOR.split(' ') };
  const restoring = { name: 'Other', passphrase, address_pool_gap: 10, ...mnemonics };
  const both = await Promise.all([restoring, restoring].map((body) => api.ask('POST', '/wallets', body)));
  const [{ status, json }, second] = both.sort((left, right) => left.status - right.status);
  expect([status, `/wallets/${json.id}`, json.balance.total]).toEqual([201, other, lovelace(50n * ADA)]);
  expect([second.status, second.json.code]).toEqual([409, 'wallet_already_exists']);
  expect(await api.get(`${other}/addresses?state=used`)).toEqual([
    { id: payee, state: 'used', derivation_path: ['1852H', '1815H', '0H', '0', '0'] },
  ]);
  const unused = (await api.get(`${other}/addresses?state=unused`)).map(({ id }) => id);
  expect(unused).toEqual(Array.from({ length: 10 }, (_, at) => addressOf(otherRoot, at + 1)));

  const key = accountOf(otherRoot, 0);
  const watching = `/wallets/${idOf(key)}`;
  const misspelt = { ...restoring, mnemonic_2nd_factor: [] };
  expect(await api.refusal('POST', '/wallets', misspelt)).toBe('400 bad_request');
  await api.ask('POST', '/wallets', { name: 'Watched', account_public_key: key.to_public().to_hex() });
  expect((await api.ask('PUT', watching, { name: 'Seen' })).json).toMatchObject({
    name: 'Seen',
    balance: json.balance,
  });
  expect(await api.refusal('POST', `${watching}/transactions`, paying(ADA))).toBe('403 no_root_key');
  expect((await api.get('/wallets')).map(({ name }) => name)).toEqual(['Demo', 'Other', 'Seen']);
  expect((await api.ask('DELETE', watching)).status).toBe(204);
  expect(await api.refusal('GET', watching)).toBe('404 no_such_wallet');

  const change = (body) => api.refusal('PUT', `${other}/passphrase`, { new_passphrase: passphrase, ...body });
  expect(await change({ old_passphrase: passphrase, new_passphrase: 'soon forgotten' })).toBe('204 undefined');
  expect(await change({ old_passphrase: passphrase })).toBe('403 wrong_encryption_passphrase');
  expect(await change({ mnemonic_sentence: mnemonics.mnemonic_sentence })).toBe('403 wrong_mnemonic');
  const mistyped = mnemonics.mnemonic_second_factor.with(8, 'zoo');
  expect(await change({ ...mnemonics, mnemonic_second_factor: mistyped })).toBe('400 bad_request');
  expect(await change(mnemonics)).toBe('204 undefined');
});

test('quantities beyond 2^53 keep their digits, in and out', async () => {
  const { id, policy } = await demo.pay(payee, 3n * ADA, { tokens: { Big: '9007199254740995' } });
  expect((await settled(other, { id })).mint.tokens).toMatchObject([
    { policy_id: policy, policy_script: { script_type: 'native' }, assets: [{ quantity: 9007199254740995n }] },
  ]);
  expect((await api.ask('GET', `${other}/utxo`)).text).toContain('"quantity":9007199254740995');
  const to = (await api.get(`${rich}/addresses?state=unused`))[0].id;
  const body = {
    ...paying(0n, { address: to, assets: [{ policy_id: policy, asset_name: '426967', quantity: 9007199254740993n }] }),
    metadata: { 1: { count: 9007199254740993n } },
  };
  const { minimum_coins } = await sent('POST', `${other}/payment-fees`, body);
  const payment = await settled(other, await sent('POST', `${other}/transactions`, body));
  expect(payment.outputs[0].amount).toEqual(minimum_coins[0]);
  expect((await api.get(other)).assets.total).toEqual([{ policy_id: policy, asset_name: '426967', quantity: 2n }]);
  const plain = await api.ask('GET', `${other}/transactions/${payment.id}?simple-metadata=true`);
  expect(plain.text).toContain('"metadata":{"1":{"count":9007199254740993}}');
  expect([await api.get(`${other}/assets/${policy}/426967`)]).toEqual(await api.get(`${other}/assets`));
  expect(await api.refusal('GET', `${other}/assets/${policy}`)).toBe('404 asset_not_present');
});

test('statistics count the outputs of the snapshot', async () => {
  const amounts = (await api.get(`${rich}/utxo`)).entries.map(({ ada }) => ada.quantity);
  const { total, distribution } = await api.get(`${rich}/statistics/utxos`);
  const counted = sum(Object.values(distribution).map(BigInt));
  expect([total.quantity, counted]).toEqual([sum(amounts), BigInt(amounts.length)]);
  expect(distribution[10n * ADA]).toBe(amounts.filter((amount) => amount > ADA && amount <= 10n * ADA).length);
});

test('transactions are filtered and ordered, and a failed script shows its collateral', async () => {
  const ids = async (query) => (await api.get(`${rich}/transactions?${query}`)).map(({ id }) => id);
  const all = await api.get(`${rich}/transactions`);
  const those = (holds) => all.filter(holds).map(({ id }) => id);
  const [start, end] = [all[8].inserted_at.time, all[4].inserted_at.time];
  expect(await ids(`start=${start}&end=${end.replace(/[-:]/g, '')}`)).toEqual(those((_, at) => at >= 4 && at <= 8));
  expect(await ids('order=ascending&max_count=2')).toEqual([all.at(-1).id, all.at(-2).id]);
  expect(await ids('minWithdrawal=1')).toEqual(those(({ withdrawals }) => withdrawals.length > 0));
  expect(await ids(`address=${payee}`)).toEqual(those((_, at) => at < 2));
  const failed = all.find(({ script_validity }) => script_validity === 'invalid');
  const [taken, returned] = [failed.collateral, failed.collateral_outputs].map((list) =>
    sum(list.map((it) => it.amount.quantity)),
  );
  expect(failed).toMatchObject({ direction: 'outgoing', amount: lovelace(taken - returned), outputs: [] });
  // cardano-wallet's own client requires these, although its specification does not.
  for (const field of ['collateral', 'collateral_outputs', 'mint', 'burn', 'extra_signatures'])
    expect(all.filter((it) => !it[field])).toEqual([]);

  const refusal = (query) => api.refusal('GET', `${rich}/transactions${query}`);
  expect(await refusal(`?start=${end}&end=${start}`)).toBe('400 start_time_later_than_end_time');
  expect(await refusal('?minWithdrawal=0')).toBe('400 min_withdrawal_wrong');
  expect(await refusal('?start=2024-02-30T00:00:00Z')).toBe('400 bad_request');
  expect(await refusal(`/${'0'.repeat(64)}`)).toBe('404 no_such_transaction');
  expect(await api.refusal('DELETE', `${rich}/transactions/${failed.id}`)).toBe('403 transaction_already_in_ledger');
});

test('pending payments hold their outputs and rewards until they are forgotten', async () => {
  swallowing = true;
  const before = (await api.get(rich)).balance;
  const withdrawing = { ...paying(5n * ADA), withdrawal: 'self', time_to_live: { quantity: 600, unit: 'second' } };
  const pending = await Promise.all(
    [withdrawing, paying(6n * ADA)].map((it) => sent('POST', `${rich}/transactions`, it)),
  );
  expect(pending[0].withdrawals).toEqual([{ stake_address: demo.stakeAddress, amount: before.reward }]);
  expect(Math.abs(Date.parse(pending[0].expires_at.time) - Date.now() - 600_000)).toBeLessThan(120_000);
  const during = (await api.get(rich)).balance;
  expect(during.total.quantity).toBe(before.total.quantity - 11n * ADA - sum(pending.map(({ fee }) => fee.quantity)));
  const held = pending.flatMap(({ inputs }) => inputs).filter((input) => !pending.some(({ id }) => id === input.id));
  expect(during.available.quantity).toBe(before.available.quantity - sum(held.map(({ amount }) => amount.quantity)));
  expect(await api.get(`${rich}/transactions?max_count=2`)).toEqual(expect.arrayContaining(pending));
  expect(await api.refusal('POST', `${rich}/payment-fees`, withdrawing)).toBe('403 already_withdrawing');
  for (const { id } of pending) expect((await api.ask('DELETE', `${rich}/transactions/${id}`)).status).toBe(204);
  expect((await api.get(rich)).balance).toEqual(before);

  swallowing = false;
  const { id } = await settled(other, await sent('POST', `${rich}/transactions`, withdrawing));
  const withdrawingAtLeast = (least) => api.get(`${other}/transactions?minWithdrawal=${least}`);
  expect(await withdrawingAtLeast(before.reward.quantity)).toMatchObject([{ id }]);
  expect(await withdrawingAtLeast(before.reward.quantity + 1n)).toEqual([]);
});

test('a payment that cannot be made says why', async () => {
  const refusal = (body, headers) => api.refusal('POST', `${other}/transactions`, body, headers);
  expect(await refusal({ ...paying(ADA), passphrase: 'not the passphrase' })).toBe('403 wrong_encryption_passphrase');
  expect(await refusal(paying(1n))).toBe('403 utxo_too_small');
  expect(await refusal(paying(1000n * ADA))).toBe('403 not_enough_money');
  for (const body of [
    paying(1.5),
    paying(-1n),
    paying('2000000'),
    paying(ADA, { datum: 'd87980' }),
    paying(ADA, { asset: [] }),
    { ...paying(ADA), meta_data: { 1: 'invoice' } },
    paying(ADA, { address: demo.stakeAddress }),
    '{',
    [],
  ]) {
    expect(await refusal(body)).toBe('400 bad_request');
  }
  expect(await refusal(paying(ADA), { 'Content-Type': 'text/plain' })).toBe('415 unsupported_media_type');
  expect(await api.refusal('GET', other, undefined, { Accept: 'text/html' })).toBe('406 not_acceptable');
});

test('a wallet joins a pool, which counts two epochs on, chooses a DRep, and quits', async () => {
  const pools = await api.get('/stake-pools?stake=1000000');
  const [{ id: pool }, dreps] = [pools[0], await api.get('/dreps')];
  expect([pools.length, dreps.length]).toEqual([5, 3]);
  expect(await api.get(`/dreps/${dreps[0].id}`)).toEqual(dreps[0]);
  expect(BigInt((await api.get('/dreps/summary')).total_drep_stake.quantity)).toBe(
    dreps.reduce((total, it) => total + BigInt(it.voting_power.quantity), 0n),
  );
  await until(async () =>
    expect((await api.get('/stake-pools?stake=1')).map(({ metadata }) => metadata)).toContainEqual({
      ticker: 'HEDGE',
      name: 'Hedgerow Staking',
      description: 'The oldest pool of the demo, with a large pledge.',
      homepage: 'https://hedge.example',
    }),
  );
  expect(await api.refusal('GET', '/stake-pools')).toBe('400 query_param_missing');
  expect(await api.refusal('GET', '/dreps/abstain')).toBe('404 not_found');
  expect(await api.refusal('PUT', `/stake-pools/${'00'.repeat(28)}${other}`, { passphrase })).toBe('404 no_such_pool');
  expect(await api.refusal('DELETE', `/stake-pools/*${other}`, { passphrase })).toBe('403 not_delegating_to');

  const { deposit, estimated_max: fee } = await api.get(`${other}/delegation-fees`);
  const joined = await settled(other, await sent('PUT', `/stake-pools/${pool}${other}`, { passphrase }));
  expect(joined).toMatchObject({
    fee,
    deposit_taken: lovelace(2n * ADA),
    amount: lovelace(fee.quantity + deposit.quantity),
  });
  expect(joined.certificates.map((it) => it.certificate_type)).toEqual(['register_reward_account', 'join_pool']);
  const delegating = { status: 'delegating_and_voting', target: pool, voting: 'abstain' };
  expect((await api.get(other)).delegation).toMatchObject({
    active: { status: 'not_delegating' },
    next: [{ ...delegating, changes_at: { epoch_number: joined.inserted_at.epoch_number + 2 } }],
  });
  expect(await api.refusal('PUT', `/stake-pools/${pool}${other}`, { passphrase })).toBe('403 pool_already_joined');
  expect(await api.refusal('PUT', `/dreps/abstain${other}`, { passphrase })).toBe('403 same_vote');
  await demo.advance(2);
  await until(async () => expect((await api.get(other)).delegation).toEqual({ active: delegating, next: [] }));

  await settled(other, await sent('PUT', `/dreps/${dreps[0].id}${other}`, { passphrase }));
  expect((await api.get(other)).delegation.next).toMatchObject([{ ...delegating, voting: dreps[0].id }]);
  const quit = await settled(other, await sent('DELETE', `/stake-pools/*${other}`, { passphrase }));
  expect(quit).toMatchObject({ direction: 'incoming', deposit_returned: deposit });
  expect((await api.get(other)).delegation).toMatchObject({ active: delegating, next: [{ status: 'not_delegating' }] });
});

test("CIP-19's addresses are inspected", async () => {
  expect(await api.get('/addresses/addr1gx2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzer5pnz75xxcrzqf96k')).toMatchObject(
    {
      address_type: 4,
      network_tag: 1,
      spending_key_hash: '9493315cd92eb5d8c4304e67b7e16ae36d61d34502694657811a2c8e',
      pointer: { slot_num: 2498243, transaction_index: 27, output_index: 3 },
    },
  );
  expect(await api.get('/addresses/addr1w8phkx6acpnf78fuvxn0mkew3l0fd058hzquvz7w36x4gtcyjy7wx')).toMatchObject({
    stake_reference: 'none',
    script_hash_bech32: 'script1cda3khwqv60360rp5m7akt50m6ttapacs8rqhn5w342z7r35m37',
  });
  const icarus = CSL.ByronAddress.icarus_from_key(otherRoot.to_public(), 42).to_base58();
  expect(await api.get(`/addresses/${icarus}`)).toMatchObject({ address_style: 'Icarus', network_tag: 42 });
  expect(await api.refusal('GET', '/addresses/nonsense')).toBe('400 bad_request');
});

test('pages, foreign hosts and large bodies are turned away, and other routes are not implemented', async () => {
  const { port } = new URL(api.direct);
  expect(api.direct).toBe(`http://127.0.0.1:${port}/v2`);
  const hosts = ['wallet.example', `localhost.example:${port}`, `127.0.0.1.example:${port}`].map((Host) => ({ Host }));
  for (const headers of [{ Origin: 'null' }, { 'Sec-Fetch-Site': 'same-origin' }, ...hosts]) {
    const reply = await api.directly(other, { method: 'DELETE', headers });
    expect(reply.status).toBe(403);
  }
  const allowed = await api.directly(other, { headers: { Host: `localhost:${port}` } });
  expect([allowed.status, allowed.headers['access-control-allow-origin']]).toEqual([200, undefined]);
  const large = await api.directly('/wallets', { method: 'POST', headers: { 'Content-Length': 2 ** 21 } });
  expect(large.status).toBe(413);
  expect(await api.refusal('GET', '/settings')).toBe('501 not_implemented');
  expect(await api.refusal('GET', '/dreps/suggested')).toBe('501 not_implemented');
  expect(
    (await perdix('api', '--source', demo.url, '--config', demo.config, '--data', data, '--fallback', 'x')).code,
  ).toBe(2);
});

test('a restart keeps the wallets, offers what is pending to its new source, and a fallback answers for the rest', async () => {
  swallowing = true;
  const pending = await sent('POST', `${other}/transactions`, paying(2n * ADA));
  const [wallets, history] = [await api.get('/wallets'), await api.get(`${other}/transactions`)];
  const { code, stderr } = await api.stop();
  const files = readdirSync(join(data, 'wallets'), { recursive: true }).filter((name) => name.endsWith('.json'));
  const written = stderr + files.map((name) => readFileSync(join(data, 'wallets', name), 'utf8')).join();
  expect([code, written.includes(passphrase), written.includes('abandon')]).toEqual([0, false, false]);

  const theirs = [
    { ...wallets[0], name: 'Hidden' },
    { ...wallets[0], id: STRANGER },
  ];
  const bodies = [];
  const fallback = await listen(async (request, response) => {
    bodies.push(await text(request));
    const answers = { '/v2/wallets': [200, theirs], [`/v2/wallets/${STRANGER}`]: [200, theirs[1]] };
    const [status, json] = answers[request.url] ?? [400, { code: 'bad_request', message: 'From the fallback' }];
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(writeExactly(json));
  });
  api = await startApi(demo, data, replies, '--threads', 2, '--fallback', `${fallback.url}v2/`);
  const brief = ({ id, name, balance }) => ({ id, name, balance });
  expect((await api.get('/wallets')).map(brief)).toEqual([...wallets, theirs[1]].map(brief));
  expect((await api.get(`${other}/transactions`)).map(({ id }) => id)).toEqual(history.map(({ id }) => id));
  expect(await api.get(`/wallets/${STRANGER}`)).toEqual(theirs[1]);
  const { json } = await api.ask('POST', `${other}/transactions-construct?a=%2F`, '{"mint_burn": 9007199254740993}');
  expect([json.message, bodies.at(-1)]).toEqual(['From the fallback', '{"mint_burn": 9007199254740993}']);
  await api.directly('/settings', { headers: { Origin: 'https://page.example' } });
  expect(fallback.requests).toEqual([
    '/v2/wallets',
    `/v2/wallets/${STRANGER}`,
    `/v2${other}/transactions-construct?a=%2F`,
  ]);
  await fallback.stop();
  expect(await api.refusal('GET', '/wallets')).toBe('502 network_unreachable');
  await demo.advance(1);
  await settled(other, pending);
});

test('a store that keeps only wallets rescans for the history of one that is added', async () => {
  const history = await api.get(`${rich}/transactions`);
  await api.stop();
  api = await startApi(demo, lean, replies, '--threads', 2, '--keep', 'wallet');
  await until(async () => expect((await api.get('/network/information')).sync_progress.status).toBe('ready'));
  await api.ask('POST', '/wallets', { name: 'Late', passphrase, mnemonic_sentence: demo.phrase.split(' ') });
  await until(async () => expect((await api.get(rich)).state.status).toBe('ready'));
  const brief = ({ id, amount, direction }) => ({ id, amount, direction });
  expect((await api.get(`${rich}/transactions`)).map(brief)).toEqual(history.map(brief));
});

test('on a stale chain a wallet is syncing and does not pay, and without a source it is not responding', async () => {
  await api.stop();
  api = await startApi({ ...demo, aheadMs: 3_600_000 }, lean, replies, '--threads', 2);
  // With a new block it has caught up, so that only the tip's age is left to hold it back.
  await settled(rich, await demo.pay((await api.get(`${rich}/addresses`))[0].id, 2n * ADA));
  const { state } = await api.get(rich);
  expect([state.status, state.progress.quantity > 0, state.progress.quantity < 50]).toEqual(['syncing', true, true]);
  expect(await api.refusal('POST', `${rich}/transactions`, paying(2n * ADA))).toBe('503 not_synced');
  await demo.stop();
  await until(async () => expect((await api.get(rich)).state).toEqual({ status: 'not_responding' }));
});

describeWithData("cardano-wallet's specification", () => {
  test('allows every reply above', () => {
    expect(replies.length).toBeGreaterThan(80);
    const faults = replies.map((reply) => [reply.method, reply.path, reply.status, faultOf(reply)]);
    expect(faults.filter((fault) => fault[3] !== undefined)).toEqual([]);
  });

  test('would not allow a reply that lacks a field, or has a status or code of its own', () => {
    const sound = replies.find(({ method, status }) => method === 'POST' && status === 201);
    expect(faultOf({ ...sound, text: sound.text.replace('"reward"', '"other"') })).toMatch(/reward/);
    expect(faultOf({ ...sound, status: 200 })).toBeDefined();
    expect(faultOf({ ...sound, status: 409, text: '{"code":"bad_request","message":""}' })).toBeDefined();
  });
});
