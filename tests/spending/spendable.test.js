// What an account says that it can spend is what a draft can send, and rewards make up a shortfall.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { expect, test } from 'vitest';
import { ADA, addressAt, coin, digest, imagine, PARAMETERS, strangerAddress } from './imagined.js';

const pay = (lovelace, more) => ({
  payments: [{ address: strangerAddress('alice'), lovelace: `${lovelace}` }],
  ...more,
});
const REWARDED = { registered: true, deposit: '2000000', rewardBalance: String(50n * ADA), drep: 'alwaysAbstain' };

test('ada that must stay with tokens is not spendable, and the rest is', async () => {
  const policies = Array.from({ length: 20 }, (_, at) => digest(at, 28));
  const spending = imagine([coin(8n * ADA, { assets: Object.fromEntries(policies.map((id) => [`${id}.01`, '1'])) })]);

  const tokens = CSL.MultiAsset.new();
  const name = CSL.AssetName.new(Uint8Array.of(1));
  for (const id of policies) tokens.set_asset(CSL.ScriptHash.from_hex(id), name, CSL.BigNum.one());
  const address = CSL.Address.from_bech32(addressAt('base', { purpose: 1852, role: 1, index: 0 }));
  const change = CSL.TransactionOutput.new(address, CSL.Value.new_with_assets(CSL.BigNum.from_str('8000000'), tokens));
  const cost = CSL.DataCost.new_coins_per_byte(CSL.BigNum.from_str(PARAMETERS.coinsPerUtxoByte));
  const least = BigInt(CSL.min_ada_for_output(change, cost).to_str());

  const { lovelace, withTokens } = spending.spendable();
  expect([lovelace, withTokens]).toEqual([String(8n * ADA - least), String(least)]);
  const { fee, outputs } = await spending.draft(pay(BigInt(lovelace) - 250_000n));
  expect(BigInt(outputs[1].lovelace)).toBe(least + 250_000n - BigInt(fee));
  await expect(spending.draft(pay(lovelace))).rejects.toMatchObject({ details: { shortfall: fee } });
});

test('rewards are withdrawn for a payment that needs them, and only then', async () => {
  const spending = imagine([coin(10n * ADA)], { stake: REWARDED });
  expect((await spending.draft(pay(5n * ADA))).withdrawn).toBe('0');
  expect((await spending.draft(pay(30n * ADA))).withdrawn).toBe(REWARDED.rewardBalance);
  await expect(spending.draft(pay(70n * ADA))).rejects.toThrow(
    /You need 10\.1\d+ ada more.*rewards of 50 ada are counted/,
  );
});

test.each([
  ['are left out on purpose', REWARDED, { withdraw: false }, /rewards of 50 ada are not counted/],
  ['wait for a vote', { ...REWARDED, drep: undefined }, {}, /rewards of 50 ada.*choose a DRep, or abstain/],
])('a shortfall names the rewards that %s', async (_, stake, more, message) => {
  const drafting = imagine([coin(10n * ADA)], { stake }).draft(pay(30n * ADA, more));
  await expect(drafting).rejects.toMatchObject({ code: 'notEnoughMoney', message: expect.stringMatching(message) });
});
