// CIP-103, and what a prompt says of native scripts, on a wallet of the demo network. The tests run in order.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import sodium from 'libsodium-wrappers-sumo';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { cautionsOf } from '../../web/views/dapp/wording.ts';
import { answer, checkSigning, declined } from '../../workers/dapp/answer.ts';
import { reviewBatch, signBatch } from '../../workers/dapp/batch.ts';
import { reviewTransaction } from '../../workers/dapp/review.ts';
import { vaultSigner } from '../../workers/signer/vault-signer.ts';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';
import * as site from './site.js';

const { ADA, FEE, hashOf, textOf, transaction } = site;
const key = (role, index = 0) => keyOf(rootOf(entropyOf(PHRASE)), 0, { purpose: 1852, role, index });
const STRANGER = rootOf(new Uint8Array(16));
const [OWN, ELSEWHERE] = [site.baseAddress(hashOf(key(0)), hashOf(key(2))), site.enterpriseAddress(hashOf(STRANGER))];
const SCRIPT = [0, hashOf(key(0, 7))];
const POLICY = CSL.NativeScript.from_hex(site.cbor(SCRIPT)).hash().to_bytes();

let demo, home, account;
const coins = {};

const review = (...txs) => reviewBatch([txs.map((cbor) => ({ cbor }))], account);
const failure = (call) =>
  call.then(
    () => 'no failure',
    (error) => error.toJSON(),
  );
const submit = (txs) => answer('submitTxs', [txs], { account, sources: home.sources });

/** Each pays 2 ada away, from the change of the one before. */
function chain(coin, length) {
  return Array.from({ length }, () => {
    const lovelace = coin.lovelace - 2n * ADA - FEE;
    const tx = transaction({
      inputs: [coin],
      outputs: [
        [OWN, lovelace],
        [ELSEWHERE, 2n * ADA],
      ],
    });
    coin = { tx: site.idOf(tx), index: 0, lovelace };
    return tx;
  });
}

beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo);
  for (const [name, address] of Object.entries({
    own: OWN,
    other: OWN,
    stranger: ELSEWHERE,
    script: Uint8Array.of(0x70, ...POLICY),
  })) {
    coins[name] = { tx: (await demo.pay(textOf(address), 200n * ADA)).id, index: 0, lovelace: 200n * ADA };
  }
  await home.sync();
  account = await home.restore(PHRASE);
});

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

test('a mint under a key of the wallet raises no alarm, unless the same key also opens funds', async () => {
  const minted = site.tokens(POLICY, '01', 5);
  async function warnings(...inputs) {
    const outputs = [[OWN, [BigInt(inputs.length) * 200n * ADA - FEE, minted]]];
    const reviewed = await reviewTransaction(
      [transaction({ inputs, outputs, fields: { 9: minted }, witnesses: { 1: [SCRIPT] } })],
      account,
    );
    expect(reviewed.signers.map(({ path }) => path.index)).toEqual([0, 7]);
    return cautionsOf(reviewed).map(({ title }) => title);
  }
  expect(await warnings(coins.own)).toEqual([]);
  expect(await warnings(coins.own, coins.script)).toEqual(['You would sign for a script']);
});

test('refuses the whole request before any prompt, and names the transaction', async () => {
  const [first, second] = chain(coins.own, 2);
  const refusal = (...params) => failure(checkSigning('signTxs', params, account));
  for (const wrong of [undefined, [], first, [first], chain(coins.own, 51).map((cbor) => ({ cbor }))]) {
    expect(await refusal(wrong)).toMatchObject({ code: -1 });
  }
  const at = (index, code) => ({ code, info: expect.stringContaining(`index ${index}:`) });
  expect(await failure(review(second, first))).toEqual(at(0, 1));
  expect(await failure(review(first, first))).toEqual(at(1, -1));
  expect(await failure(review(first, 'zz'))).toEqual(at(1, -1));
  expect(await failure(review(first, ...chain(coins.stranger, 1)))).toEqual(at(1, 1));
  // The first has spent its input.
  expect(
    await failure(review(first, transaction({ inputs: [coins.own], outputs: [[OWN, 200n * ADA - FEE]] }))),
  ).toEqual(at(1, 1));
  expect(declined('signTxs').code).toBe(2);
});

test('shows what is lost if the site leaves out the transaction that pays back', async () => {
  const gives = transaction({ inputs: [coins.own], outputs: [[ELSEWHERE, 200n * ADA - FEE]] });
  const gets = transaction({ inputs: [coins.stranger], outputs: [[OWN, 200n * ADA - FEE]] });
  const { total } = await reviewBatch([[{ cbor: gives }, { cbor: gets, partialSign: true }]], account);
  expect(total).toMatchObject({ change: { lovelace: `${-FEE}` }, losses: { lovelace: `${-200n * ADA}` } });
});

test('checks the longest chain, each after those before it', async () => {
  const { reviews, total } = await review(...chain(coins.own, 50));
  expect(reviews.flatMap(cautionsOf)).toEqual([]);
  expect(total).toEqual({ change: { lovelace: `${-120n * ADA}`, assets: {} }, fee: `${20n * ADA}`, losses: null });
});

test('signs a chain with one hash of the password, and submits each in order even after a failure', async () => {
  const txs = chain(coins.own, 3);
  const signer = vaultSigner(home.wallets.vault, account, PASSWORD);
  const hashing = vi.spyOn(sodium, 'crypto_pwhash');
  const witnessSets = await signBatch(await review(...txs), { account, signer });
  expect(hashing).toHaveBeenCalledOnce();
  const signed = txs.map((tx, index) => site.assemble(tx, witnessSets[index]));
  const ids = txs.map(site.idOf);
  const [unsigned] = chain(coins.other, 1);
  expect(await failure(submit([signed[0], 'zz']))).toMatchObject({ code: -1 });
  expect(account.spending.sent()).toEqual([]);
  const failed = { code: 2, info: expect.any(String) };
  expect(await failure(submit([signed[0], unsigned, '00', signed[1]]))).toEqual([ids[0], failed, failed, ids[1]]);
  expect(await submit(signed)).toEqual(ids);
  await home.sync();
  expect(ids.map((id) => account.transaction(id).lovelace)).toEqual(ids.map(() => '-2400000'));
});
