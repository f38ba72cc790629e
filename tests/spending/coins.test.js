// Collateral, frozen outputs and chosen outputs: what drafts spend, and what sites are told.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { answer } from '../../workers/dapp/answer.ts';
import { recordsIn } from '../../workers/platform/node/records.ts';
import { scratch } from '../support/scratch.js';
import { ADA, addressAt, coin, digest, imagine, PARAMETERS, strangerAddress } from './imagined.js';

const ALICE = strangerAddress('alice');
const TOKEN = { assets: { [`${digest('policy', 28)}.01`]: '1' } };
const REWARDED = { registered: true, deposit: '2000000', rewardBalance: String(50n * ADA), drep: 'alwaysAbstain' };

const placeOf = ({ tx, index }) => `${tx}#${index}`;
const pay = (ada, more) => ({ payments: [{ address: ALICE, lovelace: String(ada * ADA) }], ...more });
const adaIn = (outputs) => outputs.map(({ lovelace }) => BigInt(lovelace) / ADA).sort((a, b) => Number(a - b));
const spentBy = async (spending, intent) => adaIn((await spending.draft(intent)).inputs);

/** The ada in each output that a site gets, as CSL reads them. */
async function siteGets(spending, method, ...params) {
  const account = { spending, parameters: { ...PARAMETERS, maxCollateralInputs: 3 } };
  const outputs = await answer(method, params, { account, sources: [] });
  const lovelaceOf = (hex) => CSL.TransactionUnspentOutput.from_hex(hex).output().amount().coin().to_str();
  return outputs && adaIn(outputs.map((hex) => ({ lovelace: lovelaceOf(hex) })));
}
const valueOf = (ada) => CSL.Value.new(CSL.BigNum.from_str(String(ada * ADA))).to_hex();

describe('collateral', () => {
  test('stays unspent while other outputs will do, and is spent when they will not', async () => {
    const spending = imagine([coin(5n * ADA), coin(100n * ADA, TOKEN)]);
    expect(await spentBy(spending, pay(2n))).toEqual([100n]);
    expect(await spentBy(spending, pay(101n))).toEqual([5n, 100n]);
    expect(await spentBy(spending, { everythingTo: ALICE })).toEqual([5n, 100n]);
  });

  test('is left out of what a site may spend, unless the site needs it', async () => {
    const spending = imagine([coin(7n * ADA), coin(5n * ADA), coin(100n * ADA)]);
    expect(await siteGets(spending, 'getCollateral')).toEqual([5n]);
    expect(await siteGets(spending, 'getUtxos')).toEqual([7n, 100n]);
    expect(await siteGets(spending, 'getUtxos', valueOf(105n))).toEqual([7n, 100n]);
    expect(await siteGets(spending, 'getUtxos', valueOf(110n))).toEqual([5n, 7n, 100n]);
    expect(await answer('getBalance', [], { account: { spending } })).toBe(valueOf(107n));
    expect(await siteGets(imagine([coin(5n * ADA), coin(2n * ADA, TOKEN)]), 'getUtxos')).toEqual([2n, 5n]);
  });

  test('is never a large output', async () => {
    const spending = imagine([coin(400n * ADA), coin(50n * ADA, TOKEN)]);
    expect(await siteGets(spending, 'getCollateral')).toBeNull();
    await expect(siteGets(spending, 'getCollateral', { amount: 2e6 })).rejects.toThrow('Set collateral aside');
  });

  test('can be made from ada that lies beside tokens', async () => {
    const spending = imagine([coin(50n * ADA, TOKEN)]);
    expect(spending.collateral()).toBeNull();
    const { cbor, outputs } = await spending.draft({ collateral: true });
    const first = CSL.Transaction.from_hex(cbor).body().outputs().get(0);
    expect([first.address().to_bech32(), first.amount().to_hex()]).toEqual([
      addressAt('base', { purpose: 1852, role: 1, index: 0 }),
      valueOf(5n),
    ]);
    expect(outputs.every(({ change }) => change)).toBe(true);
  });
});

describe('a frozen output', () => {
  const coins = [coin(5n * ADA), coin(30n * ADA), coin(100n * ADA)];
  async function freezing(frozen, records = recordsIn(scratch())) {
    const spending = imagine(coins, { records });
    await spending.setFrozen(frozen.map(placeOf), true);
    return spending;
  }

  test('is spent by no draft, shown to no site, and not counted as spendable', async () => {
    const spending = await freezing([coins[0], coins[1]]);
    expect(await spentBy(spending, pay(20n))).toEqual([100n]);
    expect(await spentBy(spending, { everythingTo: ALICE })).toEqual([100n]);
    await expect(spending.draft(pay(110n))).rejects.toThrow('Your frozen outputs are not counted');
    await expect(spending.draft(pay(2n, { inputs: [placeOf(coins[1])] }))).rejects.toThrow('is frozen');
    expect(spending.spendable().lovelace).toBe(String(100n * ADA));
    expect(await siteGets(spending, 'getUtxos')).toEqual([100n]);
    expect(await siteGets(spending, 'getUtxos', valueOf(110n))).toBeNull();
    expect(await siteGets(spending, 'getCollateral')).toBeNull();
  });

  test('is frozen in another tab too, until either unfreezes it', async () => {
    const records = recordsIn(scratch());
    const other = imagine(coins, { records });
    const spending = await freezing([coins[1]], records);
    expect(await spentBy(other, pay(20n))).toEqual([100n]);
    await other.setFrozen([placeOf(coins[1])], false);
    expect(await spentBy(spending, pay(20n))).toEqual([30n]);
  });

  test('stays safe if its record is damaged: nothing is spent until that is cleared', async () => {
    const records = recordsIn(scratch());
    const spending = await freezing([coins[1]], records);
    await records('frozen', 1, v.any()).change('imagined/0', () => ({ version: 1, outputs: 7 }));
    await expect(spending.draft(pay(20n))).rejects.toMatchObject({ code: 'damagedRecord' });
    expect(await siteGets(spending, 'getUtxos')).toEqual([]);
  });

  test('must be one of the account', async () => {
    await expect(freezing([coin(ADA)])).rejects.toMatchObject({ code: 'badInput' });
  });
});

describe('chosen outputs', () => {
  const coins = [coin(5n * ADA), coin(30n * ADA), coin(100n * ADA)];
  const spending = imagine(coins, { stake: REWARDED });
  const inputs = [placeOf(coins[0]), placeOf(coins[1])];

  test('are all spent, however they are written, and nothing else is', async () => {
    expect(await spentBy(spending, pay(2n, { inputs }))).toEqual([5n, 30n]);
    expect(await spentBy(spending, pay(2n, { inputs: [` ${inputs[1].toUpperCase()} `, inputs[1]] }))).toEqual([30n]);
    const all = await spending.draft({ everythingTo: ALICE, inputs });
    expect([adaIn(all.inputs), all.withdrawn, all.left]).toEqual([[5n, 30n], '0', undefined]);
  });

  test('are not made up by other outputs, or by rewards', async () => {
    await expect(spending.draft(pay(40n, { inputs }))).rejects.toThrow('Only the outputs that you chose are counted');
  });

  test.each([[[]], [['nonsense']], [[placeOf(coin(ADA))]]])('cannot be %j', async (bad) => {
    await expect(spending.draft(pay(2n, { inputs: bad }))).rejects.toMatchObject({ kind: 'input' });
  });
});
