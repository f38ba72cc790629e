// What a transaction has for its scripts, as cardano-wallet describes it: collateral, mints and required signers. The
// engine's view leaves most of that out, so it is read from the transaction's bytes.
import { blake2b } from '@noble/hashes/blake2.js';
import { hex } from '@scure/base';
import type { Assets } from '../../workers/types';
import { addressText } from '../../workers/wallet/address';
import { bech32Text } from '../../workers/wallet/pasted';
import { fingerprint } from '../../workers/wallet/tokens';
import { bytesOf, fieldsOf, headAt, integerOf, itemsOf, LIST, MAP, pairsOf } from './cbor';
import { MAX_DEPTH } from './metadatum';
import { assetList, lovelace } from './shapes';

const BODY = { inputs: 0, integrity: 11, collateral: 13, requiredSigners: 14, collateralReturn: 16, references: 18 };
/** The witnesses' field for each language. Its place here is the byte that precedes a script in its hash. */
const SCRIPT_FIELDS = [1, 3, 6, 7];
const NATIVE = 0;

const hexOf = (item: Buffer) => hex.encode(bytesOf(item));

const describePlaces = (inputs: Buffer | undefined) =>
  itemsOf(inputs)
    .map(itemsOf)
    .map(([id, index]) => ({ id: hexOf(id!), index: Number(integerOf(index!)) }));

function describeReturn(output: Buffer) {
  const fields = headAt(output, 0).major === MAP ? fieldsOf(output) : new Map(itemsOf(output).entries());
  const value = fields.get(1)!;
  const [coin, policies] = headAt(value, 0).major === LIST ? itemsOf(value) : [value];
  const assets = pairsOf(policies).flatMap(([policy, names]) =>
    pairsOf(names).map(([name, quantity]) => [`${hexOf(policy)}.${hexOf(name)}`, String(integerOf(quantity))]),
  );
  return {
    address: addressText(bytesOf(fields.get(0)!)),
    amount: lovelace(integerOf(coin!)),
    assets: assetList(Object.fromEntries(assets)),
  };
}

function describeNative(script: Buffer, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new RangeError('too deep');
  const [kind, first, second] = itemsOf(script) as [Buffer, Buffer, Buffer?];
  const each = (list: Buffer | undefined) => itemsOf(list).map((inner) => describeNative(inner, depth + 1));
  const kinds = [
    () => bech32Text('policy_vkh', bytesOf(first)),
    () => ({ all: each(first) }),
    () => ({ any: each(first) }),
    () => ({ some: { at_least: integerOf(first), from: each(second) } }),
    () => ({ active_from: integerOf(first) }),
    () => ({ active_until: integerOf(first) }),
  ];
  return kinds[Number(integerOf(kind))]!();
}

/** Undefined unless it is among the witnesses. A stranger can send a wallet a script that is nested thousands deep. */
function describeWitness(policy: string, witnesses: Map<number, Buffer>) {
  for (const [language, field] of SCRIPT_FIELDS.entries()) {
    const script = itemsOf(witnesses.get(field)).find((item) => {
      const hashed = Buffer.concat([Buffer.of(language), language === NATIVE ? item : bytesOf(item)]);
      return hex.encode(blake2b(hashed, { dkLen: 28 })) === policy;
    });
    if (!script) continue;
    if (language !== NATIVE) {
      return { script_type: 'plutus', script_info: { language_version: `v${language}`, script_hash: policy } };
    }
    try {
      return { script_type: 'native', script: describeNative(script) };
    } catch (thrown) {
      if (!(thrown instanceof RangeError)) throw thrown;
    }
  }
  return undefined;
}

/** A transaction of Byron's has no `cbor`. `mint` is negative where it burns. */
export function describeScriptParts(cbor: string | undefined, mint: Assets) {
  const parts = cbor === undefined ? [] : itemsOf(Buffer.from(cbor, 'hex'));
  const [body, witnesses] = [fieldsOf(parts[0]), fieldsOf(parts[1])];
  const [returned, integrity] = [body.get(BODY.collateralReturn), body.get(BODY.integrity)];

  function scriptOf(policy: string) {
    const references = describePlaces(body.get(BODY.references) ?? body.get(BODY.inputs));
    return describeWitness(policy, witnesses) ?? { script_type: 'reference script', script_hash: policy, references };
  }

  function tokens(sign: bigint) {
    const byPolicy = new Map<string, object[]>();
    for (const { policy_id: policy, asset_name, quantity } of assetList(mint)) {
      if (quantity * sign <= 0n) continue;
      const asset = { asset_name, quantity: quantity * sign, fingerprint: fingerprint(`${policy}.${asset_name}`) };
      byPolicy.set(policy!, [...(byPolicy.get(policy!) ?? []), asset]);
    }
    return [...byPolicy].map(([policy, assets]) => ({ policy_id: policy, policy_script: scriptOf(policy), assets }));
  }

  return {
    collateral: describePlaces(body.get(BODY.collateral)),
    collateral_outputs: returned ? [describeReturn(returned)] : [],
    mint: { tokens: tokens(1n) },
    burn: { tokens: tokens(-1n) },
    script_integrity: integrity && bech32Text('script_data', bytesOf(integrity)),
    extra_signatures: itemsOf(body.get(BODY.requiredSigners)).map((key) => bech32Text('req_signer_vkh', bytesOf(key))),
  };
}
