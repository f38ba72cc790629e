// The parts of replies that the demo network cannot show. CSL gives the hashes, addresses and Bech32.
import { json } from 'node:stream/consumers';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { blake2b } from '@noble/hashes/blake2.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Backend } from '../../cli/wallet-api/backend.ts';
import { describeScriptParts } from '../../cli/wallet-api/script-view.ts';
import { describeSettled } from '../../cli/wallet-api/transaction-view.ts';
import { listTransactions } from '../../cli/wallet-api/transactions.ts';
import { listWallets } from '../../cli/wallet-api/wallets.ts';
import { WalletError } from '../../workers/base/wallet-errors.ts';
import { bytes, cbor, enterpriseAddress, map, textOf, tokens, transaction } from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { walletsOn } from '../support/wallets.js';

const KEY = new Uint8Array(28).fill(7);
const keyHash = CSL.Ed25519KeyHash.from_bytes(KEY);
const [SPENT, READ] = ['aa', 'bb'].map((byte) => byte.repeat(32));
/** From CIP-14's vectors. */
const POLICY = '7eae28af2208be856f7a119668ae52a49b73725e326dc16579dcc373';
const FINGERPRINTS = {
  '': 'asset1rjklcrnsdzqp65wjgrg55sy9723kw09mlgvlc3',
  504154415445: 'asset13n25uv0yaf5kus35fm2k86cqy60z58d9xmde92',
};

let demo, home;
beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo);
});
afterAll(async () => {
  await home?.close();
  await demo?.stop();
});

async function partsOf(more, mint = {}) {
  const given = transaction({ inputs: [{ tx: SPENT, index: 0 }], outputs: [], ...more });
  return describeScriptParts((await home.client.checkTransaction(given)).stated, mint);
}
const scriptOf = async (policy, witnesses) =>
  (await partsOf({ witnesses }, { [`${policy}.`]: '1' })).mint.tokens[0].policy_script;

test("Byron's transactions have every field that a client requires", () => {
  const none = { tokens: [] };
  const parts = { collateral: [], collateral_outputs: [], mint: none, burn: none, extra_signatures: [] };
  expect(describeScriptParts(undefined, {})).toEqual(parts);
});

test('collateral that was not taken is given, with its return in either format, and the required signers', async () => {
  const [address, most] = [enterpriseAddress(KEY), 2n ** 64n - 1n];
  const value = [2n ** 53n + 1n, tokens(bytes(POLICY), '00', most)];
  for (const returned of [[address, value], map({ 0: address, 1: value })]) {
    expect(await partsOf({ fields: { 13: [[bytes(READ), 300]], 14: [KEY], 16: returned } })).toMatchObject({
      collateral: [{ id: READ, index: 300 }],
      collateral_outputs: [
        {
          address: textOf(address),
          amount: { quantity: value[0], unit: 'lovelace' },
          assets: [{ policy_id: POLICY, asset_name: '00', quantity: most }],
        },
      ],
      extra_signatures: [keyHash.to_bech32('req_signer_vkh')],
    });
  }
});

test('one policy mints and burns, by a script that it refers to', async () => {
  const mint = { [`${POLICY}.`]: '9007199254740993', [`${POLICY}.504154415445`]: '-2' };
  const parts = await partsOf({ fields: { 18: [[bytes(READ), 1]] } }, mint);
  const script = { script_type: 'reference script', script_hash: POLICY, references: [{ id: READ, index: 1 }] };
  const listing = (name, quantity) => {
    const assets = [{ asset_name: name, quantity, fingerprint: FINGERPRINTS[name] }];
    return { tokens: [{ policy_id: POLICY, policy_script: script, assets }] };
  };
  expect([parts.mint, parts.burn]).toEqual([listing('', 9007199254740993n), listing('504154415445', 2n)]);
});

test('a native script is spelled out, from a tagged set that follows a datum in pieces', async () => {
  const script = cbor([
    1,
    [
      [3, 1, [[0, KEY]]],
      [
        2,
        [
          [4, 5],
          [5, 2n ** 63n],
        ],
      ],
    ],
  ]);
  const witnesses = `a2049fd8799f5f41014102ffa0ffff01d9010282${cbor([4, 0])}${script}`;
  expect(await scriptOf(CSL.NativeScript.from_hex(script).hash().to_hex(), witnesses)).toEqual({
    script_type: 'native',
    script: {
      all: [
        { some: { at_least: 1n, from: [keyHash.to_bech32('policy_vkh')] } },
        { any: [{ active_from: 5n }, { active_until: 2n ** 63n }] },
      ],
    },
  });
});

test('a native script that is nested too deep is named by its hash', async () => {
  const script = '820181'.repeat(5000) + cbor([0, KEY]);
  const hash = Buffer.from(blake2b(bytes(`00${script}`), { dkLen: 28 })).toString('hex');
  expect(await scriptOf(hash, `a10181${script}`)).toMatchObject({ script_type: 'reference script', script_hash: hash });
});

test.each([
  ['v1', 3, 'new'],
  ['v2', 6, 'new_v2'],
  ['v3', 7, 'new_v3'],
])('a Plutus script of %s is named with its language', async (language_version, field, make) => {
  const program = bytes('450101002499');
  const script_hash = CSL.PlutusScript[make](program).hash().to_hex();
  const script = await scriptOf(script_hash, { [field]: [program] });
  expect(script).toEqual({ script_type: 'plutus', script_info: { language_version, script_hash } });
});

test('a wallet that is deleted while the wallets are listed is left out', async () => {
  const listing = (code) => {
    const account = () => Promise.reject(new WalletError(code, 'It failed.'));
    const never = () => new Promise(() => {});
    const client = { status: never, sync: never, subscribe() {} };
    const wallets = { client, account, list: async () => [{ id: 'gone' }], damaged: async () => [] };
    return listWallets({ backend: new Backend(wallets, { sources: [], signal: new AbortController().signal }) });
  };
  expect(await listing('noSuchWallet')).toEqual([]);
  await expect(listing('noKeys')).rejects.toThrow('It failed.');
});

test('a list fails, and does not end early, if a wallet store drops its transactions meanwhile', async () => {
  const [lean, owner] = [await walletsOn(demo, { keeping: 'wallet' }), textOf(enterpriseAddress(KEY))];
  onTestFinished(lean.close);
  const { id } = await lean.wallets.watch({ name: 'Short-lived', owner });
  const paid = await demo.pay(owner, 5e6);
  await lean.sync();
  const backend = { wallets: lean.wallets, account: () => lean.wallets.account(id) };
  const ask = () => listTransactions({ backend, part: () => id, query: new URLSearchParams() });
  expect(await json((await ask()).pieces())).toMatchObject([{ id: paid.id }]);

  const list = await ask();
  await lean.wallets.remove(id);
  await expect(json(list.pieces())).rejects.toThrow(paid.id);
});

test('a mint whose witnesses were not downloaded names no output as the holder of its script', async () => {
  const owner = textOf(enterpriseAddress(KEY));
  const { id } = await demo.pay(owner, 5e6);
  await home.sync();
  const account = await home.wallets.view(owner);
  const [whole] = await home.client.transactionContents({ ids: [id] });
  const kept = { ...whole, mint: { [`${POLICY}.`]: '1' }, withoutWitnesses: true };
  const shown = describeSettled(account.transaction(id), kept, account, 'detailed');
  expect(shown.without_witnesses).toBe(true);
  expect(shown.mint.tokens[0].policy_script).toMatchObject({ script_hash: POLICY, references: [] });
});
