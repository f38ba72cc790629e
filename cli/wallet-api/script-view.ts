// What a transaction has for its scripts, as cardano-wallet describes it: collateral, mints and required signers.
import { hex } from '@scure/base';
import type { Assets, NativeScript, OutputView, Stated } from '../../workers/protocol';
import { bech32Text, fingerprint } from '../../workers/wallet';
import { assetList, lovelace } from './shapes';

const describePlaces = (places: Stated['inputs'] = []) => places.map(({ tx, index }) => ({ id: tx, index }));

const describeReturn = (output: OutputView) => ({
  address: output.address,
  amount: lovelace(output.lovelace),
  assets: assetList(output.assets),
});

function describeNative(script: NativeScript): unknown {
  switch (script.kind) {
    case 'signature':
      return bech32Text('policy_vkh', hex.decode(script.key));
    case 'allOf':
      return { all: script.members.map(describeNative) };
    case 'anyOf':
      return { any: script.members.map(describeNative) };
    case 'atLeast':
      return { some: { at_least: BigInt(script.required), from: script.members.map(describeNative) } };
    case 'notBefore':
      return { active_from: BigInt(script.slot) };
    case 'before':
      return { active_until: BigInt(script.slot) };
  }
}

/** Undefined unless it is among the witnesses, and not too deep to show. */
export function describeWitness(policy: string, scripts: Stated['scripts']) {
  const script = scripts.find(({ hash }) => hash === policy);
  if (!script) return undefined;
  if (script.native === undefined) {
    return {
      script_type: 'plutus',
      script_info: { language_version: `v${script.plutusVersion}`, script_hash: policy },
    };
  }
  return script.native ? { script_type: 'native', script: describeNative(script.native) } : undefined;
}

/** A transaction of Byron's has no `stated`. `mint` is negative where it burns. */
export function describeScriptParts(stated: Stated | undefined, mint: Assets, withoutWitnesses = false) {
  const { inputs, referenceInputs = [], collateral, collateralReturn } = stated ?? {};
  const { scriptDataHash, requiredSigners = [], scripts = [] } = stated ?? {};

  function scriptOf(policy: string) {
    // Without the witnesses, nothing shows that the script was not among them.
    const references = withoutWitnesses ? [] : describePlaces(referenceInputs.length > 0 ? referenceInputs : inputs);
    return describeWitness(policy, scripts) ?? { script_type: 'reference script', script_hash: policy, references };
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
    collateral: describePlaces(collateral),
    collateral_outputs: collateralReturn ? [describeReturn(collateralReturn)] : [],
    mint: { tokens: tokens(1n) },
    burn: { tokens: tokens(-1n) },
    script_integrity: scriptDataHash ? bech32Text('script_data', hex.decode(scriptDataHash)) : undefined,
    extra_signatures: requiredSigners.map((key) => bech32Text('req_signer_vkh', hex.decode(key))),
  };
}
