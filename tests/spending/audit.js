// What CSL and CIP-21's reference checker, neither of which the product uses, make of a signed transaction.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { validateTx } from 'cardano-hw-interop-lib';
import { expect } from 'vitest';

const number = (value) => CSL.BigNum.from_str(String(value));
const big = (value) => BigInt(value.to_str());
const itemsOf = (list) => Array.from({ length: list?.len() ?? 0 }, (_, at) => list.get(at));

export const addressOf = (address) => CSL.ByronAddress.from_address(address)?.to_base58() ?? address.to_bech32();

/** Ada under `''`, and tokens by asset. What adds up to nothing is left out. */
export function totalOf(values) {
  const total = {};
  for (const { lovelace, assets = {} } of values) {
    for (const [asset, quantity] of [['', lovelace], ...Object.entries(assets)]) {
      total[asset] = (total[asset] ?? 0n) + BigInt(quantity);
    }
  }
  return Object.fromEntries(Object.entries(total).filter(([, quantity]) => quantity !== 0n));
}

function outputOf(output) {
  const { coin, multiasset } = JSON.parse(output.amount().to_json());
  const tokens = Object.entries(multiasset ?? {}).flatMap(([policy, names]) =>
    Object.entries(names).map(([name, quantity]) => [`${policy}.${name}`, quantity]),
  );
  return { address: addressOf(output.address()), lovelace: coin, assets: Object.fromEntries(tokens) };
}

function minimumFee(transaction, size, scriptsSize, { minFeeA, minFeeB, era, refScriptCostPerByte: price }) {
  const bySize = big(CSL.min_fee(transaction, CSL.LinearFee.new(number(minFeeA), number(minFeeB))));
  // CSL measures its own encoding, whose sets have the tags that Babbage does not allow.
  if (era === 'Babbage') return bySize - BigInt(minFeeA) * BigInt(transaction.to_bytes().length - size);
  const perByte = CSL.UnitInterval.new(number(price.numerator), number(price.denominator));
  return bySize + big(CSL.min_ref_script_fee(scriptsSize, perByte));
}

/** Every input's key has signed, and no other key but the stake key where it must. */
function checkWitnesses(witnesses, hash, inputs, stakeAddress) {
  const [keys, byron] = [itemsOf(witnesses.vkeys()), itemsOf(witnesses.bootstraps())];
  for (const witness of [...keys, ...byron]) {
    expect(witness.vkey().public_key().verify(hash, witness.signature())).toBe(true);
  }
  const addresses = [...new Set(inputs.map(({ address }) => address))];
  const shelley = addresses.filter((address) => address.startsWith('addr')).concat(stakeAddress ?? []);
  const needed = new Set(shelley.map((text) => CSL.Address.from_bech32(text).payment_cred().to_keyhash().to_hex()));
  expect(keys.map((witness) => witness.vkey().public_key().hash().to_hex()).sort()).toEqual([...needed].sort());
  const attributes = addresses.filter((address) => !address.startsWith('addr'));
  expect(byron.map((witness) => witness.attributes())).toEqual(
    attributes.map((address) => CSL.ByronAddress.from_base58(address).attributes()),
  );
}

/** Holds a transaction to its draft, to the ledger's arithmetic and to CIP-21. Returns its certificates. */
export function audit(draft, signed, parameters, stakeAddress) {
  const [fixed, transaction] = [CSL.FixedTransaction.from_hex(signed.cbor), CSL.Transaction.from_hex(signed.cbor)];
  const body = transaction.body();
  expect([draft.id, signed.id]).toEqual(Array(2).fill(fixed.transaction_hash().to_hex()));
  expect(signed.cbor.length / 2).toBeLessThanOrEqual(parameters.maxTxSize);

  for (const { cbor } of [draft, signed]) expect(validateTx(Buffer.from(cbor, 'hex'))).toEqual([]);

  const scriptsSize = draft.inputs.reduce((sum, { scriptSize = 0 }) => sum + scriptSize, 0);
  expect(big(body.fee())).toBe(BigInt(draft.fee));
  expect(BigInt(draft.fee) - BigInt(draft.dust)).toBe(
    minimumFee(transaction, signed.cbor.length / 2, scriptsSize, parameters),
  );

  const outputs = itemsOf(body.outputs());
  expect(outputs.map(outputOf)).toEqual(draft.outputs.map((output) => ({ ...output, change: undefined })));
  const cost = CSL.DataCost.new_coins_per_byte(number(parameters.coinsPerUtxoByte));
  for (const output of outputs) {
    expect(big(output.amount().coin())).toBeGreaterThanOrEqual(big(CSL.min_ada_for_output(output, cost)));
    expect(output.amount().to_bytes().length).toBeLessThanOrEqual(parameters.maxValueSize);
  }

  const spent = itemsOf(body.inputs()).map((input) => `${input.transaction_id().to_hex()}#${input.index()}`);
  expect(spent).toEqual(draft.inputs.map(({ tx, index }) => `${tx}#${index}`));
  const deposits = [number(0), number(parameters.keyDeposit)];
  const implied = { lovelace: big(CSL.get_implicit_input(body, ...deposits).coin()) };
  const locked = { lovelace: big(CSL.get_deposit(body, ...deposits)) + big(body.fee()) };
  expect(totalOf([...outputs.map(outputOf), locked])).toEqual(totalOf([...draft.inputs, implied]));
  expect(implied.lovelace).toBe(BigInt(draft.withdrawn) + BigInt(draft.refund));

  const stakes = body.certs() || body.withdrawals();
  checkWitnesses(fixed.witness_set(), fixed.transaction_hash().to_bytes(), draft.inputs, stakes && stakeAddress);
  const metadata = transaction.auxiliary_data();
  expect(body.auxiliary_data_hash()?.to_hex()).toBe(metadata && CSL.hash_auxiliary_data(metadata).to_hex());
  return JSON.parse(body.certs()?.to_json() ?? '[]');
}
