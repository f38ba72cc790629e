// A program builds script transactions with Mesh, whose only provider is our library on the demo network.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { MeshTxBuilder } from '@meshsdk/transaction';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addSignatures } from '../../workers/index.ts';
import { bytes, cbor, idOf, map, transaction } from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';

/** `(lam context (con unit ()))`, `(lam context (error))`, and a program that applies itself for ever. */
const [PASSES, FAILS, LOOPS] = ['450101002499', '450101002601', '4c010100323001001230010011'];
/** By the machine's cost model: 100 of each to start, then four steps of 100 memory and 16,000 steps each. */
const BUDGET = { memory: '500', steps: '64100' };
const DATUM = '182a';

const scriptOf = (program) => CSL.PlutusScript.new_v3(bytes(program));
const addressOf = (program) =>
  CSL.EnterpriseAddress.new(0, CSL.Credential.from_scripthash(scriptOf(program).hash())).to_address();
const [locker, scriptHash] = [addressOf(PASSES).to_bech32(), scriptOf(PASSES).hash().to_hex()];
const wrapped = (program) => cbor(bytes(program));
const ada = (lovelace) => [{ unit: 'lovelace', quantity: String(lovelace) }];

let demo, host, account, lock;

const forMesh = ({ tx, index, address, lovelace, assets }) => ({
  input: { txHash: tx, outputIndex: index },
  output: {
    address,
    amount: [
      ...ada(lovelace),
      ...Object.entries(assets).map(([id, quantity]) => ({ unit: id.replace('.', ''), quantity })),
    ],
  },
});

const evaluator = {
  async evaluateTx(draft, _, after) {
    const budgets = await host.client.evaluateTransaction(draft, { after });
    return budgets.map(({ purpose, index, budget }) => ({
      tag: purpose.toUpperCase(),
      index,
      budget: { mem: Number(budget.memory), steps: Number(budget.steps) },
    }));
  },
};

function builder() {
  const { costModels, minFeeA, minFeeB } = account.parameters;
  const { spending } = account;
  const kept = spending.collateral();
  const others = spending.usable().filter(({ tx, index }) => tx !== kept.tx || index !== kept.index);
  return new MeshTxBuilder({ evaluator, params: { minFeeA: Number(minFeeA), minFeeB: Number(minFeeB) } })
    .setCostModels(Object.values(costModels).map((model) => model.map(Number)))
    .changeAddress(account.freshAddress({ role: 1 }).address)
    .selectUtxosFrom(others.map(forMesh));
}

async function confirm(signed) {
  const { id } = await account.spending.send(signed, { sources: host.sources });
  await host.sync();
  return host.client.transaction(id);
}

const signAndConfirm = async (unsigned) => confirm(await addSignatures(host.wallets, account, unsigned, PASSWORD));

/** It does not balance, has no collateral, and gives its script a budget of zero. */
function spendingDraft(place, program = PASSES, witnesses = { 7: [bytes(program)] }) {
  const redeemers = new Map([
    [
      [0, 0],
      [0, [0, 0]],
    ],
  ]);
  return transaction({ inputs: [place], outputs: [], witnesses: { 5: redeemers, ...witnesses } });
}

beforeAll(async () => {
  demo = await startDemo();
  host = await walletsOn(demo);
  account = await host.restore(demo.phrase);
  if (!account.spending.collateral()) {
    await confirm((await account.spending.sign(await account.spending.draft({ collateral: true }), PASSWORD)).cbor);
  }
  lock = await builder()
    .txOut(locker, ada(7_000_000))
    .txOutInlineDatumValue(DATUM, 'CBOR')
    .txOut(locker, ada(8_000_000))
    .txOutDatumHashValue(DATUM, 'CBOR')
    .txOut(locker, ada(9_000_000))
    .txOutReferenceScript(wrapped(PASSES), 'V3')
    .complete();
});

afterAll(async () => {
  await host?.close();
  await demo?.stop();
});

test('a draft gets its budgets from outputs that are pending or given, and otherwise an error that says why', async () => {
  const { evaluateTransaction } = host.client;
  const place = { tx: idOf(lock), index: 0 };
  const expected = [{ purpose: 'spend', index: 0, hash: scriptHash, language: 'Plutus V3', budget: BUDGET }];
  const at = (program) => ({
    outputs: [{ ...place, cbor: cbor(map({ 0: addressOf(program).to_bytes(), 1: 2_000_000 })) }],
  });
  expect(await evaluateTransaction(spendingDraft(place), { after: [lock] })).toEqual(expected);
  expect(await evaluateTransaction(spendingDraft(place), at(PASSES))).toEqual(expected);
  expect(await evaluateTransaction(lock)).toEqual([]);

  const own = account.spending.usable()[0];
  const refusals = [
    [spendingDraft(place), {}, /does not exist/],
    [spendingDraft(place, FAILS), at(FAILS), /for input 0, failed/],
    [spendingDraft(place, LOOPS), at(LOOPS), /ran out of budget/],
    [spendingDraft(place, PASSES, {}), at(PASSES), /is missing/],
    // The ledger's own output counts, and no script locks it.
    [
      spendingDraft(own),
      { outputs: [{ ...at(PASSES).outputs[0], tx: own.tx, index: own.index }] },
      /for no Plutus script/,
    ],
    [spendingDraft(place), { outputs: [{ ...place, cbor: '8200' }] }, /cannot be read/],
    ['8400', {}, /no transaction/],
  ];
  for (const [draft, options, message] of refusals) {
    await expect(evaluateTransaction(draft, options)).rejects.toMatchObject({
      kind: 'input',
      message: expect.stringMatching(message),
    });
  }
});

test("a script's outputs are listed with their datums and scripts, in pages and in both keeping modes", async () => {
  const { id } = await signAndConfirm(lock);
  const { outputs, cursor } = await host.client.outputs(locker);
  const common = (index, lovelace) => {
    const whole = CSL.FixedTransaction.from_hex(lock).body().outputs().get(index).to_hex();
    return { tx: id, index, address: locker, lovelace, assets: {}, cbor: whole };
  };
  expect(cursor).toBeNull();
  expect(outputs).toEqual([
    { ...common(0, '7000000'), datum: DATUM },
    { ...common(1, '8000000'), datumHash: CSL.hash_plutus_data(CSL.PlutusData.from_hex(DATUM)).to_hex() },
    { ...common(2, '9000000'), script: { hash: scriptHash, bytes: PASSES, plutusVersion: 3 } },
  ]);

  const lean = await walletsOn(demo, { keeping: 'wallet' });
  async function paged(owner, limit) {
    const pages = [await lean.client.outputs(owner, { limit })];
    while (pages.at(-1).cursor) pages.push(await lean.client.outputs(owner, { limit, cursor: pages.at(-1).cursor }));
    return pages.map((page) => page.outputs);
  }
  try {
    expect(await paged(locker, 2)).toEqual([outputs.slice(0, 2), outputs.slice(2)]);
    expect(await paged(locker, 3)).toEqual([outputs]);
    const places = (await paged(account.info.owner, 2)).flat().map(({ tx, index }) => `${tx}#${index}`);
    expect(places.sort()).toEqual([...account.outputs().keys()].sort());
    await expect(lean.client.outputs(locker, { cursor: 'ab' })).rejects.toThrow(/cursor/);
  } finally {
    await lean.close();
  }
});

test('Mesh spends from a script with our collateral and our budgets, and the network confirms it', async () => {
  const [{ tx, index, lovelace }] = (await host.client.outputs(locker)).outputs;
  const { input, output } = forMesh(account.spending.collateral());
  const unsigned = await builder()
    .spendingPlutusScriptV3()
    .txIn(tx, index, ada(lovelace), locker, 0)
    .txInScript(wrapped(PASSES))
    .txInInlineDatumPresent()
    .txInRedeemerValue('00', 'CBOR')
    .txInCollateral(input.txHash, input.outputIndex, output.amount, output.address)
    .complete();
  const confirmed = await signAndConfirm(unsigned);
  expect(confirmed).toMatchObject({
    valid: true,
    scripts: [{ hash: scriptHash, budget: BUDGET, used: BUDGET }],
    stated: { collateral: [{ tx: input.txHash, index: input.outputIndex }] },
  });
  expect((await host.client.outputs(locker)).outputs.map((left) => left.index)).toEqual([1, 2]);
});
