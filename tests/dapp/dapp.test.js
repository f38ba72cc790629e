// CIP-30, CIP-8 and CIP-95 on a wallet of the demo network. The tests share it, and run in order.
import verifySignature from '@cardano-foundation/cardano-verify-datasignature';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { decode } from 'cborg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { answer, checkSigning, declined } from '../../workers/dapp/answer.ts';
import { collateral, totalOf } from '../../workers/dapp/outputs.ts';
import { reviewTransaction } from '../../workers/dapp/review.ts';
import { reviewData, signData } from '../../workers/dapp/sign-data.ts';
import { signTransaction } from '../../workers/dapp/sign-transaction.ts';
import { SignedLately } from '../../workers/dapp/signed-lately.ts';
import { vaultSigner } from '../../workers/signer/vault-signer.ts';
import { cborHex } from '../../workers/dapp/values.ts';
import { cautionsOf } from '../../web/views/dapp/wording.ts';
import { valueItem } from '../../workers/wallet/spending/encoding.ts';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';
import * as site from './site.js';

const { ADA, FEE, baseAddress, bytes, cbor, hashOf, hexOf, listOf, map, textOf, transaction } = site;

const ROOT = rootOf(entropyOf(PHRASE));
const key = (role, index, purpose = 1852) => keyOf(ROOT, 0, { purpose, role, index });
const [STAKE, DREP, STRANGER] = [key(2, 0), key(3, 0), rootOf(new Uint8Array(16))];
const own = (role, index) => baseAddress(hashOf(key(role, index)), hashOf(STAKE));
const [CHANGE, ELSEWHERE] = [own(1, 0), site.enterpriseAddress(hashOf(STRANGER))];
const REWARDS = site.rewardAddress(hashOf(STAKE));
const UNKNOWN = { tx: 'ab'.repeat(32), index: 0 };
const MOST = 2n ** 63n - 1n;

let demo, home, account, policy, byron;
/** Outputs by the test that spends them, or by their holder. */
const coins = {};

const ask = (method, ...params) => answer(method, params, { account, sources: home.sources });
const thrown = async (call) => (await expect(call).rejects.toThrow(), call.catch((error) => error.toJSON()));
const codeOf = async (call) => (await thrown(call)).code;
const review = (tx, partial) => reviewTransaction([tx, partial], account);
const signer = (password = PASSWORD) => ({ account, signer: vaultSigner(home.wallets.vault, account, password) });
const warnings = (reviewed) => cautionsOf(reviewed).map(({ title }) => title);
const rolesOf = ({ signers }) => signers.map(({ path }) => path.role).sort();

const utxosOf = (list) => list.map((text) => CSL.TransactionUnspentOutput.from_hex(text));
const amountsOf = (list) => utxosOf(list).map((utxo) => BigInt(utxo.output().amount().coin().to_str()));
const balance = async () => CSL.Value.from_hex(await ask('getBalance'));

/** Spends one of the account's outputs of ada alone, and returns to it whatever `outputs` and `spare` leave. */
function spending(coin, { outputs = [], spare = 0n, ...rest } = {}) {
  const left = outputs.reduce((sum, [, lovelace]) => sum - lovelace, coin.lovelace - FEE + spare);
  return transaction({ inputs: [coin], outputs: [...outputs, [CHANGE, left]], ...rest });
}

/** Signs as the prompt does, and has the network take it. */
async function confirm(reviewed, ...otherKeys) {
  const witnesses = await signTransaction(reviewed, signer());
  const id = await ask('submitTx', site.assemble(reviewed.cbor, witnesses, ...otherKeys));
  expect(id).toBe(site.idOf(reviewed.cbor));
  await home.sync();
  // The history says what the prompt said.
  const { funding, ...figures } = reviewed.change;
  expect(account.rows().rows.find((row) => row.id === id)).toMatchObject({ ...figures, transaction: { funding } });
  return CSL.TransactionWitnessSet.from_hex(witnesses);
}

beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo);
  const { magic } = await home.client.parameters();
  byron = CSL.ByronAddress.icarus_from_key(key(0, 0, 44).to_public(), magic);
  const payments = {
    tokens: [textOf(own(0, 0)), 3n * ADA, { tokens: { Gold: 70 } }],
    plain: [textOf(own(0, 1)), 1000n * ADA],
    small: [textOf(own(0, 1)), 6n * ADA],
    shared: [textOf(own(0, 3)), 20n * ADA],
    byron: [byron.to_address().to_hex(), 10n * ADA],
    stranger: [textOf(ELSEWHERE), 50n * ADA],
  };
  for (const [name, [address, lovelace, options]] of Object.entries(payments)) {
    const paid = await demo.pay(address, lovelace, options);
    coins[name] = { tx: paid.id, index: 0, lovelace };
    policy ??= paid.policy;
  }
  await home.sync();
  account = await home.restore(PHRASE);
});

afterAll(async () => {
  await home?.close();
  await demo?.stop();
});

describe('reading', () => {
  const gold = (quantity) => site.tokens(bytes(policy), hexOf('Gold'), quantity);

  test('gives the network, the addresses and the keys that CSL derives', async () => {
    expect(await ask('getNetworkId')).toBe(0);
    expect(await ask('getUsedAddresses')).toEqual([0, 1, 3].map((index) => hexOf(own(0, index))));
    expect((await ask('getUnusedAddresses')).slice(0, 2)).toEqual([2, 4].map((index) => hexOf(own(0, index))));
    expect(await ask('getChangeAddress')).toBe(hexOf(CHANGE));
    expect(await ask('getRewardAddresses')).toEqual([hexOf(REWARDS)]);
    expect(await ask('getPubDRepKey')).toBe(DREP.to_raw_key().to_public().to_hex());
    expect(await ask('getUnregisteredPubStakeKeys')).toEqual([STAKE.to_raw_key().to_public().to_hex()]);
    expect(await ask('getRegisteredPubStakeKeys')).toEqual([]);
  });

  test('gives outputs that add up to the balance, without the collateral of 6 ada', async () => {
    const outputs = utxosOf(await ask('getUtxos', null, null)).map((utxo) => utxo.output());
    const total = outputs.reduce((sum, output) => sum.checked_add(output.amount()), CSL.Value.zero());
    expect(total.to_hex()).toBe(cbor([1033n * ADA, gold(70)]));
    expect((await balance()).to_hex()).toBe(total.to_hex());
    expect(outputs.map((output) => output.address().to_hex())).toContain(byron.to_address().to_hex());
  });

  test('gives only the outputs that an amount needs, or null', async () => {
    expect(amountsOf(await ask('getUtxos', cbor(1001n * ADA)))).toEqual([1000n * ADA, 20n * ADA]);
    expect(amountsOf(await ask('getUtxos', cbor([3n * ADA, gold(70)])))).toEqual([3n * ADA]);
    expect(amountsOf(await ask('getUtxos', cbor([4n * ADA, gold(1)])))).toEqual([3n * ADA, 1000n * ADA]);
    expect(await ask('getUtxos', cbor(1039n * ADA))).toHaveLength(5);
    for (const amount of [1039n * ADA + 1n, [0, gold(71)], [0, gold(MOST)]])
      expect(await ask('getUtxos', cbor(amount))).toBeNull();
  });

  test('pages, and says how many pages there are', async () => {
    const pages = await Promise.all([0, 1].map((page) => ask('getUtxos', null, { page, limit: 3 })));
    expect(pages.map(({ length }) => length)).toEqual([3, 1]);
    expect(pages.flat()).toEqual(await ask('getUtxos'));
    expect(await thrown(ask('getUtxos', null, { page: 2, limit: 3 }))).toEqual({ maxSize: 2 });
    expect(await thrown(ask('getUsedAddresses', { page: 1, limit: 3 }))).toEqual({ maxSize: 1 });
    expect(await ask('getUtxos', cbor(0), { page: 0, limit: 2 })).toEqual([]);
  });

  test('offers the smallest output of ada alone as collateral, however the amount is spelled', async () => {
    for (const param of [{ amount: cbor(2n * ADA) }, { amount: '2000000' }, { amount: 2e6 }, '1a004c4b40', {}, null])
      expect(amountsOf(await ask('getCollateral', param))).toEqual([6n * ADA]);
  });

  test('offers several outputs as collateral, but no more than the ledger takes', () => {
    const outputs = [1, 2, 1, 1].map((ada) => ({ lovelace: `${ada}000000`, assets: {} }));
    expect(collateral(outputs, { amount: 4e6 }, 3)).toHaveLength(3);
    expect(() => collateral(outputs, { amount: 5e6 }, 3)).toThrow(/add up to 5000000/);
    expect(collateral(outputs, undefined, 3)).toBeNull();
  });

  test('keeps a sum exact past 2^53, and readable past 2^64', () => {
    const held = { lovelace: String(2n ** 53n + 1n), assets: { [`${policy}.${hexOf('Gold')}`]: String(MOST) } };
    const value = CSL.Value.from_hex(cborHex(valueItem(totalOf([held, held, held]))));
    expect(value.to_hex()).toBe(cbor([3n * 2n ** 53n + 3n, gold(2n ** 64n - 1n)]));
  });

  test.each([
    ['constructor'],
    ['getBalance', 1],
    ['getUtxos', 5],
    ['getUtxos', '20'],
    ['getUtxos', '0000'],
    ['getUtxos', '8201a1410001'],
    ['getUtxos', '81'.repeat(100_000)],
    ['getUtxos', null, { page: -1, limit: 1 }],
    ['getUtxos', null, { page: 0, limit: 0 }],
    ['getUsedAddresses', 'all'],
    ['getCollateral', { amount: 5_000_001 }],
    ['getCollateral', { amount: 1.5 }],
    ['submitTx', 'xyz'],
    ['submitTx', '80'],
  ])('calls bad request %# to %s invalid', async (method, ...params) => {
    expect(await thrown(ask(method, ...params))).toEqual({ code: -1, info: expect.stringMatching(/\w+ \w+/) });
  });
});

describe('a review', () => {
  test('tells a payment from its fee and its change', async () => {
    const reviewed = await review(spending(coins.plain, { outputs: [[ELSEWHERE, 25n * ADA]] }));
    expect(reviewed.change).toEqual({
      ...{ net: '-25400000', amount: '-25000000', fee: '400000', deposit: '0', refund: '0' },
      ...{ assets: {}, funding: 'own' },
    });
    expect(reviewed.outputs.map(({ holder }) => holder)).toEqual(['other', 'own']);
    expect(reviewed.signers).toMatchObject([{ path: { purpose: 1852, role: 0, index: 1 }, forScript: false }]);
    expect(warnings(reviewed)).toEqual([]);
  });

  test('sees through addresses that are only partly ours, and notes a datum', async () => {
    const outputs = [
      [baseAddress(hashOf(key(0, 0)), hashOf(STRANGER)), 10n * ADA],
      [baseAddress(hashOf(STRANGER), hashOf(STAKE)), 20n * ADA],
      [Uint8Array.of(0x10, ...baseAddress(hashOf(key(0, 0)), hashOf(STAKE)).slice(1)), 40n * ADA],
      // Our Byron address's root in place of a key's hash, which nobody can spend.
      [baseAddress(byron.to_bytes().slice(8, 36), hashOf(STAKE)), 80n * ADA],
      [own(0, 2), 160n * ADA, new Uint8Array(32)],
    ];
    expect(account.pathOf(hexOf(outputs[3][0].slice(1, 29))).purpose).toBe(44);
    const reviewed = await review(spending(coins.plain, { outputs }));
    expect(reviewed.outputs.map(({ holder }) => holder).join()).toBe('otherStake,lookalike,script,lookalike,own,own');
    expect(reviewed.outputs.map(({ attachment }) => attachment).indexOf(true)).toBe(4);
    expect(reviewed.change.amount).toBe('-140000000');
    expect(warnings(reviewed).join()).toMatch(/only looks like yours.*stop staking/);
  });

  test('claims no amount while an input is unknown, but for one that is only read', async () => {
    const tx = transaction({ inputs: [coins.small, UNKNOWN], outputs: [[CHANGE, 100n * ADA]] });
    const reviewed = await review(tx, true);
    expect(reviewed.change).toBeNull();
    expect(cautionsOf(reviewed)).toMatchObject([{ title: expect.stringMatching(/cannot tell/), grave: true }]);
    expect(await codeOf(review(tx, false))).toBe(1);

    const naming = (field) => review(spending(coins.small, { fields: { [field]: [site.inputOf(UNKNOWN)] } }), true);
    expect(await naming(13)).toMatchObject({ collateral: null });
    expect(await naming(18)).toMatchObject({
      change: { net: '-400000' },
      check: { violation: { rule: 'BadInputsUTxO' } },
    });
  });

  test('names the rule that is broken, and still says what would be lost', async () => {
    const reviewed = await review(spending(coins.plain, { outputs: [[ELSEWHERE, 900n * ADA]], fields: { 8: 1e9 } }));
    expect(reviewed).toMatchObject({ change: { amount: '-900000000' } });
    expect(cautionsOf(reviewed)).toMatchObject([
      { text: expect.stringContaining('OutsideValidityInterval'), grave: true },
    ]);
  });

  test('does not count a withdrawal as income, and sees rewards that go elsewhere', async () => {
    const wallet = await home.restore(demo.phrase);
    const rewards = BigInt(wallet.stake.rewardBalance);
    const from = CSL.Address.from_bech32(demo.stakeAddress).to_bytes();
    const paying = (to) => {
      const outputs = [
        [ELSEWHERE, coins.stranger.lovelace - FEE],
        [to, rewards],
      ];
      const tx = transaction({ inputs: [coins.stranger], outputs, fields: { 5: new Map([[from, rewards]]) } });
      return reviewTransaction([tx, true], wallet);
    };
    expect(rewards).toBeGreaterThan(ADA);
    const kept = await paying(CSL.Address.from_bech32(wallet.freshAddress().address).to_bytes());
    expect(kept).toMatchObject({ change: { net: '0' }, withdrawn: String(rewards), check: { violation: null } });
    expect((await paying(ELSEWHERE)).change).toMatchObject({ net: String(-rewards), amount: String(-rewards) });
    expect(rolesOf(kept)).toEqual([2]);
  });

  function minting(program, { returnTo = CHANGE, valid } = {}) {
    const { policy, witnesses, integrity } = site.plutusMint(program, demo.config);
    const minted = site.tokens(policy, '00', 5);
    const outputs = [[CHANGE, [coins.small.lovelace - FEE, minted]]];
    const fields = { 9: minted, 11: integrity, 13: [site.inputOf(coins.plain)], 16: [returnTo, 998n * ADA] };
    return review(transaction({ inputs: [coins.small], outputs, fields, witnesses, valid }));
  }

  test('runs a Plutus script, and says what collateral is at risk', async () => {
    const reviewed = await minting('passes');
    const [script] = reviewed.check.scripts;
    expect(reviewed.check).toMatchObject({ violation: null, scripts: [{ purpose: 'mint', failure: null }] });
    expect(BigInt(script.used.steps)).toBeGreaterThan(0n);
    expect(reviewed.change.assets).toEqual({ [`${script.hash}.00`]: '5' });
    expect(reviewed.collateral).toEqual({ lovelace: '2000000', assets: {} });
    expect((await minting('passes', { returnTo: ELSEWHERE })).collateral.lovelace).toBe('1000000000');

    const failing = await minting('fails');
    expect(failing.check.scripts[0].failure).toBeTypeOf('string');
    expect(warnings(failing)).toEqual(['The network would refuse it as it stands']);
  });

  test('builds on what its site had signed and submits elsewhere, which holds no inputs', async () => {
    const [signed, origin] = [new SignedLately(), 'https://site.example'];
    const reviewFor = (asker, tx) => reviewTransaction([tx], account, signed.of(asker));
    const witness = (tx, by) => CSL.make_vkey_witness(CSL.TransactionHash.from_hex(site.idOf(tx)), by.to_raw_key());
    const keep = (tx, by) => signed.keep(origin, tx, `a10081${witness(tx, by).to_hex()}`, account);
    const changeOf = (tx, { lovelace }) => ({ tx: site.idOf(tx), index: 0, lovelace: lovelace - FEE });

    const first = (await minting('passes')).cbor;
    const { policy } = site.plutusMint('passes', demo.config);
    const minted = changeOf(first, coins.small);
    const second = transaction({
      inputs: [minted],
      outputs: [
        [CHANGE, 3n * ADA - FEE],
        [ELSEWHERE, [minted.lovelace - 3n * ADA, site.tokens(policy, '00', 5)]],
      ],
    });
    const third = spending(changeOf(second, { lovelace: 3n * ADA }), { outputs: [[ELSEWHERE, ADA]] });
    await keep(first, key(0, 1));
    await keep(second, key(1, 0));
    expect(await reviewFor(origin, third)).toMatchObject({ change: { net: '-1400000' }, check: { violation: null } });
    await checkSigning('signTx', [third], account, signed.of(origin));
    expect(await codeOf(reviewFor('https://other.example', third))).toBe(1);
    expect((await reviewFor(origin, spending(coins.small))).check.violation).toBeNull();

    const fillers = Array.from({ length: 31 }, (_, index) => spending({ ...UNKNOWN, index, lovelace: ADA }));
    for (const tx of fillers) await signed.keep(origin, tx, 'a0', account);
    expect(signed.of(origin).map(({ id }) => id)).toEqual([second, ...fillers].map(site.idOf));
    for (let other = 0; other < 8; other++) await signed.keep(`https://${other}.example`, third, 'a0', account);
    expect([signed.of(origin).length, signed.of('https://0.example').length]).toEqual([0, 1]);
  });

  test('warns of a transaction that is marked as failing, which the ledger would take', async () => {
    const reviewed = await minting('fails', { returnTo: ELSEWHERE, valid: false });
    expect(reviewed).toMatchObject({
      check: { violation: null, valid: false },
      collateral: { lovelace: '1000000000' },
    });
    expect(cautionsOf(reviewed)).toMatchObject([{ title: 'It is marked as failing', grave: true }]);
  });

  test("warns when a signature that is needed anyway would also empty a shared wallet's script", async () => {
    const script = [0, hashOf(key(0, 1))];
    const treasury = Uint8Array.of(0x70, ...CSL.NativeScript.from_hex(cbor(script)).hash().to_bytes());
    const held = { tx: (await demo.pay(textOf(treasury), 500n * ADA)).id, index: 0 };
    await home.sync();
    const paying = (to) => {
      const outputs = [
        [to, 500n * ADA],
        [CHANGE, coins.plain.lovelace - FEE],
      ];
      return review(transaction({ inputs: [coins.plain, held], outputs, witnesses: { 1: [script] } }));
    };
    const drained = await paying(ELSEWHERE);
    expect(drained).toMatchObject({ released: { lovelace: String(500n * ADA - FEE) }, check: { violation: null } });
    expect(drained.change).toMatchObject({ funding: 'own', fee: String(FEE), amount: '0' });
    expect(cautionsOf(drained)).toMatchObject([{ title: expect.stringMatching(/release funds/), grave: true }]);
    for (const to of [own(0, 2), treasury]) expect(warnings(await paying(to))).toEqual([]);
  });

  test("gives a pool's terms, and warns an owner whose rewards would go elsewhere", async () => {
    const registering = (...rewardAddresses) => {
      const terms = (rewards) => [7n * ADA, 340n * ADA, 'MARGIN', rewards, [hashOf(STAKE)], [], null];
      const certificates = rewardAddresses.map((to) => [3, hashOf(STRANGER), new Uint8Array(32), ...terms(to)]);
      const spare = -BigInt(account.parameters.poolDeposit);
      // The margin is a tagged ratio, of 1/4.
      const tx = spending(coins.plain, { spare, fields: { 4: certificates } }).replaceAll(cbor('MARGIN'), 'd81e820104');
      return review(tx, true);
    };
    const theirs = await registering(site.rewardAddress(hashOf(STRANGER)));
    expect(theirs.certificates[0].terms).toMatchObject({ pledge: '7000000', margin: 0.25, owner: true, paid: false });
    expect(warnings(theirs)).toEqual(['Your rewards would go to someone else']);
    const ours = await registering(REWARDS);
    expect(warnings(ours)).toEqual(['The deposit is yours only if the pool is']);
    const { poolDeposit } = account.parameters;
    expect(theirs.change).toMatchObject({ amount: `-${poolDeposit}`, deposit: '0' });
    expect(ours.change).toMatchObject({ amount: '0', deposit: poolDeposit });
    const redirected = await registering(REWARDS, site.rewardAddress(hashOf(STRANGER)));
    expect(redirected.change).toMatchObject({ amount: `-${poolDeposit}`, deposit: '0' });
  });

  test('is refused for another network, and where only an unknown input could need a key', async () => {
    const fields = { 14: [hashOf(STAKE)] };
    const onMainnet = Uint8Array.of(0x61, ...hashOf(STRANGER));
    const reason = async (tx) => (await thrown(review(transaction({ inputs: [UNKNOWN], ...tx }), true))).info;
    expect(await reason({ outputs: [[onMainnet, ADA]], fields })).toMatch(/another network/);
    expect(await reason({ outputs: [], fields: { ...fields, 15: 1 } })).toMatch(/another network/);
    expect(await reason({ outputs: [[ELSEWHERE, ADA]] })).toMatch(/not yet known/);
  });

  test('is refused with the standard codes before any prompt', async () => {
    const refusal = (...params) => codeOf(checkSigning('signTx', params, account));
    const sound = spending(coins.plain);
    for (const params of [[], ['84'], [`${sound}00`], [sound.slice(0, -2)], [sound, 'yes'], [sound, true, 1]])
      expect(await refusal(...params)).toBe(-1);
    expect(await refusal(spending(coins.stranger))).toBe(1);
    const hash = new Uint8Array(28);
    for (const certificate of [
      [5, hash, hash, new Uint8Array(32)],
      [6, [0, 1]],
    ])
      expect(await refusal(spending(coins.plain, { fields: { 4: [certificate] } }), true)).toBe(3);

    const watched = await home.wallets.watch({ name: 'Watched', owner: account.info.owner.split('+')[0] });
    expect(await codeOf(checkSigning('signTx', [sound], await home.wallets.account(watched.id)))).toBe(1);
    expect([declined('signTx'), declined('signData')].map((error) => error.toJSON().code)).toEqual([2, 3]);
  });
});

describe('signing', () => {
  test('needs the password, unless no key is needed', async () => {
    const signing = signTransaction(await review(spending(coins.plain)), signer('not the password'));
    await expect(signing).rejects.toMatchObject({ code: 'wrongPassword' });
    expect(await signTransaction(await review(spending(coins.stranger), true), signer(''))).toBe('a0');
  });

  test('is partial in a shared transaction, over its own bytes, with a bootstrap witness and only new ones', async () => {
    const outputs = [
      [CHANGE, 25n * ADA],
      [ELSEWHERE, 55n * ADA - FEE],
    ];
    const canonical = transaction({ inputs: [coins.shared, coins.byron, coins.stranger], outputs });
    // The fee, in eight bytes where four would do.
    const tx = site.assemble(canonical.replace('021a00061a80', '021b0000000000061a80'), 'a0', STRANGER);
    expect(site.idOf(tx)).not.toBe(site.idOf(canonical));
    expect((await review(canonical, true)).otherSigners).toBe(1);

    const reviewed = await review(tx, true);
    expect(reviewed.change).toMatchObject({ net: '-5000000', fee: '0', funding: 'shared' });
    const set = await confirm(reviewed);
    const id = CSL.TransactionHash.from_hex(site.idOf(tx));
    const hexes = (list) => listOf(list).map((witness) => witness.to_hex());
    expect(hexes(set.vkeys())).toEqual([CSL.make_vkey_witness(id, key(0, 3).to_raw_key()).to_hex()]);
    expect(hexes(set.bootstraps())).toEqual([CSL.make_icarus_bootstrap_witness(id, byron, key(0, 0, 44)).to_hex()]);
    expect(account.rows({ limit: 1 }).rows[0]).toMatchObject({ net: '-5000000', fee: '0' });
    expect(await ask('getUsedAddresses', { page: 1, limit: 2 })).toEqual([own(0, 3), CHANGE].map(hexOf));
  });

  test('covers required signers and native scripts, and fails where our keys are not enough', async () => {
    function minting(kind) {
      const script = [kind, [key(0, 5), STRANGER].map((member) => [0, hashOf(member)])];
      const minted = site.tokens(CSL.NativeScript.from_hex(cbor(script)).hash().to_bytes(), '', MOST);
      const outputs = [[CHANGE, [coins.small.lovelace - FEE, minted]]];
      const fields = { 9: minted, 14: [hashOf(STAKE)] };
      return review(transaction({ inputs: [coins.small], outputs, fields, witnesses: { 1: [script] } }), false);
    }
    const [all, any] = [await minting(1), await minting(2)];
    expect(await codeOf(signTransaction(all, signer()))).toBe(1);
    // The script is only a minting policy, and guards no funds.
    expect(warnings(any)).toEqual([]);
    expect((await confirm(any)).vkeys().len()).toBe(3);
  });

  test('counts pending transactions, so that a site can chain them', async () => {
    const { keyDeposit, drepDeposit } = account.parameters;
    const deposit = BigInt(keyDeposit) + BigInt(drepDeposit);
    const [stake, drep] = [STAKE, DREP].map((subject) => [0, hashOf(subject)]);
    const certificates = [
      [16, drep, BigInt(drepDeposit), null],
      [12, stake, drep, BigInt(keyDeposit)],
    ];
    const first = await review(spending(coins.plain, { spare: -deposit, fields: { 4: certificates } }));
    expect(first.change).toMatchObject({ amount: '0', deposit: String(deposit), net: String(-deposit - FEE) });
    expect(first.certificates).toMatchObject([{ own: true }, { own: true, drep: first.certificates[0].subject }]);
    expect(rolesOf(first)).toEqual([0, 2, 3]);

    const before = BigInt((await balance()).coin().to_str());
    const id = await ask('submitTx', site.assemble(first.cbor, await signTransaction(first, signer())));
    expect(account.transaction(id)).toBeUndefined();
    expect((await balance()).coin().to_str()).toBe(String(before - deposit - FEE));
    const sources = utxosOf(await ask('getUtxos')).map((utxo) => utxo.input().transaction_id().to_hex());
    expect([id, coins.plain.tx].map((tx) => sources.includes(tx))).toEqual([true, false]);
    expect(await ask('getRegisteredPubStakeKeys')).toHaveLength(1);

    // The refund leaves for a stranger, although the balance falls only by the fee.
    const change = { tx: id, index: 0, lovelace: coins.plain.lovelace - deposit - FEE };
    const refund = BigInt(keyDeposit);
    const second = await review(
      spending(change, { outputs: [[ELSEWHERE, refund]], spare: refund, fields: { 4: [[8, stake, refund]] } }),
    );
    expect(second.change).toMatchObject({ net: '-400000', refund: keyDeposit, amount: `-${keyDeposit}` });
    await confirm(second);
    expect(await ask('getRegisteredPubStakeKeys')).toEqual([]);
    coins.last = { tx: second.check.id, index: 1, lovelace: change.lovelace - FEE };
  });

  test("shows a vote and a proposal, and whether they are in the account's name", async () => {
    const anchor = ['https://example.com', new Uint8Array(32)];
    const votes = new Map([[[2, hashOf(DREP)], new Map([[site.inputOf(UNKNOWN), [0, null]]])]]);
    const proposals = [[100n * ADA, site.rewardAddress(hashOf(STRANGER)), [6], anchor]];
    const reviewed = await review(spending(coins.last, { spare: -100n * ADA, fields: { 19: votes, 20: proposals } }));
    expect(reviewed).toMatchObject({ votes: [{ own: true, vote: 'no' }], proposals: [{ own: false }] });
    expect(reviewed.change).toMatchObject({ amount: '-100000000', deposit: '0' });
    expect(rolesOf(reviewed)).toEqual([1, 3]);
  });

  test('is followed by a submission that fails with the standard codes', async () => {
    const tx = spending(coins.last);
    expect(await thrown(ask('submitTx', tx))).toEqual({ code: 2, info: expect.stringContaining('MissingVKey') });
    const signed = site.assemble(tx, 'a0', key(1, 0));
    const failure = await thrown(answer('submitTx', [signed], { account, sources: [] }));
    expect(failure.code).toBe(2);
    vi.setSystemTime(Date.now() + 86_400_000);
    onTestFinished(() => vi.useRealTimers());
    expect(await codeOf(ask('submitTx', signed))).toBe(1);
  });
});

describe('data', () => {
  const MESSAGE = 'Sign in to example.com\nNonce: 42';
  const reviewed = (address, payload = hexOf(MESSAGE)) => reviewData([address, payload], account);
  const refusal = (...params) => codeOf(checkSigning('signData', params, account));

  test.each([
    ['a payment address', own(0, 1), textOf],
    ['a reward address in hex', REWARDS, hexOf],
  ])('is signed for %s', async (_, address, spell) => {
    const { signature, key } = await signData(reviewed(spell(address)), signer().signer);
    expect(verifySignature(signature, key, MESSAGE, textOf(address))).toBe(true);
    expect(verifySignature(signature, key, `${MESSAGE}.`, textOf(address))).toBe(false);
    const [headers, unprotected] = decode(bytes(signature));
    expect([...decode(headers, { useMaps: true })]).toEqual([
      [1, -8],
      ['address', address],
    ]);
    expect(unprotected).toEqual({ hashed: false });
  });

  test('is signed for the DRep, however it is named', async () => {
    const hash = hexOf(hashOf(DREP));
    const id = CSL.DRep.new_key_hash(CSL.Ed25519KeyHash.from_hex(hash));
    for (const name of [`22${hash}`, `60${hash}`, id.to_bech32(true), id.to_bech32(false)])
      expect(reviewed(name).path.role).toBe(3);
    const { signature, key } = await signData(reviewed(hash), signer().signer);
    expect(verifySignature(signature, key, MESSAGE)).toBe(true);
    const publicKey = DREP.to_raw_key().to_public().as_bytes();
    expect(decode(bytes(key), { useMaps: true })).toEqual(map({ 1: 1, 3: -8, [-1]: 6, [-2]: publicKey }));
  });

  test("that is a transaction's id is flagged, and its signature is no witness", async () => {
    const id = site.idOf(spending(coins.last));
    expect(reviewed(hexOf(CHANGE), hexOf(id)).likeHash).toBe(true);
    const review = reviewed(hexOf(CHANGE), id);
    expect(review).toMatchObject({ likeHash: true, text: null });
    const signature = CSL.Ed25519Signature.from_bytes(
      decode(bytes((await signData(review, signer().signer)).signature))[3],
    );
    expect(key(1, 0).to_raw_key().to_public().verify(bytes(id), signature)).toBe(false);
  });

  test('is shown as text only if nothing in it can hide', () => {
    expect(reviewed(hexOf(CHANGE))).toMatchObject({ text: MESSAGE, likeHash: false, otherStake: false });
    for (const text of ['pay \u202eecila', 'a\u0000b', '\ufeffa'])
      expect(reviewed(hexOf(CHANGE), hexOf(text)).text).toBeNull();
    expect(reviewed(hexOf(baseAddress(hashOf(key(0, 0)), hashOf(STRANGER)))).otherStake).toBe(true);
  });

  test('is refused with the standard codes', async () => {
    const hash = hexOf(hashOf(key(0, 0)));
    const lookalike = hexOf(baseAddress(hashOf(STRANGER), hashOf(STAKE)));
    for (const address of [lookalike, `61${hash}`, byron.to_base58(), hash, `22${hash}`])
      expect(await refusal(address, '00')).toBe(1);
    for (const address of [`70${hash}`, `f0${hash}`, `23${hash}`]) expect(await refusal(address, '00')).toBe(2);
    for (const params of [
      [`60${hash}`, 'text'],
      [`60${hash}`],
      ['addr1x', '00'],
      ['', '00'],
      [7, '00'],
      ['drep', '00'],
    ])
      expect(await refusal(...params)).toBe(-1);
  });
});
