// A transaction's bytes, written by CML in the one form that hardware wallets can sign (CIP-21).
import type * as Library from '@dcspark/cardano-multiplatform-lib-browser';
import { decode, encode } from 'cborg';
import type { OwnOutput } from '../../account-types';
import { PerdixError } from '../../client-api';
import type { Era } from '../../types';
import type { Signature } from '../../vault/vault-api';
import type { Cml } from '../cml';
import type { DRep } from '../delegate-ids';
import { pathName } from '../key-ring';
import { freeing, type Keep } from './freeing';
import type { Output } from './outputs';
import { POLICY_DIGITS } from './sizes';
import type { Staking } from './staking';
import type { Witnesses } from './witnesses';

export interface Contents {
  era: Era;
  inputs: OwnOutput[];
  outputs: Output[];
  fee: bigint;
  expiresSlot: number;
  staking: Staking | undefined;
  metadata: Uint8Array | undefined;
}

const MESSAGE_LABEL = 674n;
/** A registration to vote in Catalyst (CIP-36). */
const CATALYST_LABEL = 61284n;
const SET_TAG = 258;

/** CML always tags sets, which only Conway allows. */
function forEra(bytes: Uint8Array, era: Era): Uint8Array {
  if (era !== 'Babbage') return bytes;
  return encode(decode(bytes, { useMaps: true, tags: { [SET_TAG]: (contents) => contents() } }));
}

function outputOf(cml: Cml, keep: Keep, { to, lovelace, assets }: Output) {
  const tokens = keep(cml.MultiAsset.new());
  for (const [asset, quantity] of Object.entries(assets)) {
    const policy = keep(cml.ScriptHash.from_hex(asset.slice(0, POLICY_DIGITS)));
    tokens.set(policy, keep(cml.AssetName.from_hex(asset.slice(POLICY_DIGITS + 1))), BigInt(quantity));
  }
  const value = keep(cml.Value.new(lovelace, tokens));
  return keep(cml.TransactionOutput.new(keep(cml.Address.from_raw_bytes(to.bytes)), value));
}

function drepOf(cml: Cml, keep: Keep, { id, credential }: DRep) {
  if (!credential) return id === 'alwaysAbstain' ? cml.DRep.new_always_abstain() : cml.DRep.new_always_no_confidence();
  if (credential.script) return cml.DRep.new_script(keep(cml.ScriptHash.from_hex(credential.hash)));
  return cml.DRep.new_key(keep(cml.Ed25519KeyHash.from_hex(credential.hash)));
}

/** One for each step, since CIP-21 forbids Conway's certificates that combine several. */
function certificatesOf(cml: Cml, keep: Keep, key: Library.Credential, staking: Staking, era: Era) {
  const { Certificate } = cml;
  const { deposit, refund, pool, drep } = staking;
  const isBabbage = era === 'Babbage';
  const certificates: Library.Certificate[] = [];
  if (deposit !== undefined) {
    certificates.push(isBabbage ? Certificate.new_stake_registration(key) : Certificate.new_reg_cert(key, deposit));
  }
  if (pool) certificates.push(Certificate.new_stake_delegation(key, keep(cml.Ed25519KeyHash.from_hex(pool))));
  if (drep) certificates.push(Certificate.new_vote_deleg_cert(key, keep(drepOf(cml, keep, drep))));
  if (refund !== undefined) {
    certificates.push(isBabbage ? Certificate.new_stake_deregistration(key) : Certificate.new_unreg_cert(key, refund));
  }
  return certificates;
}

function addStaking(cml: Cml, keep: Keep, body: Library.TransactionBody, staking: Staking, era: Era): void {
  const { stake, networkId } = staking.account;
  const key = keep(cml.Credential.new_pub_key(keep(cml.Ed25519KeyHash.from_hex(stake!.hash))));
  const certificates = keep(cml.CertificateList.new());
  for (const certificate of certificatesOf(cml, keep, key, staking, era)) certificates.add(keep(certificate));
  if (certificates.len() > 0) body.set_certs(certificates);
  if (staking.withdrawn === 0n) return;
  const withdrawals = keep(cml.MapRewardAccountToCoin.new());
  withdrawals.insert(keep(cml.RewardAddress.new(networkId, key)), staking.withdrawn);
  body.set_withdrawals(withdrawals);
}

/** CIP-21 wants a Catalyst registration in a pair with an empty list of scripts. Other metadata stands alone. */
function auxiliaryOf(cml: Cml, keep: Keep, metadata: Library.Metadata) {
  if (!keep(metadata.get(CATALYST_LABEL))) return keep(cml.AuxiliaryData.new_shelley(metadata));
  const pair = keep(cml.ShelleyMAFormatAuxData.new(metadata, keep(cml.NativeScriptList.new())));
  return keep(cml.AuxiliaryData.new_shelley_ma(pair));
}

/** `given` is the hex of a map from labels to values, which a message's `lines` join. */
export function encodeMetadata(cml: Cml, given: string | undefined, lines: string[]): Uint8Array | undefined {
  const refuse = (why: string) => new PerdixError('input', `The metadata ${why}.`);
  return freeing((keep) => {
    let metadata;
    try {
      metadata = keep(keep(cml.AuxiliaryData.from_cbor_hex(given ?? 'a0')).as_shelley());
    } catch {
      // CML's account of the failure lists every format that it tried.
    }
    if (!metadata) throw refuse('must be a CBOR map from labels to values, with no text or bytes longer than 64 bytes');
    if (lines.length > 0) {
      if (keep(metadata.get(MESSAGE_LABEL)))
        throw refuse(`already has the label ${MESSAGE_LABEL}, which a message takes`);
      metadata.set(MESSAGE_LABEL, keep(cml.TransactionMetadatum.from_cbor_bytes(encode({ msg: lines }))));
    }
    return metadata.len() > 0 ? auxiliaryOf(cml, keep, metadata).to_canonical_cbor_bytes() : undefined;
  });
}

/** Without witnesses. */
export function encodeTransaction(cml: Cml, contents: Contents): { id: string; bytes: Uint8Array } {
  const { era, staking } = contents;
  return freeing((keep) => {
    const [inputs, outputs] = [keep(cml.TransactionInputList.new()), keep(cml.TransactionOutputList.new())];
    for (const { tx, index } of contents.inputs) {
      inputs.add(keep(cml.TransactionInput.new(keep(cml.TransactionHash.from_hex(tx)), BigInt(index))));
    }
    for (const output of contents.outputs) outputs.add(outputOf(cml, keep, output));
    const built = keep(cml.TransactionBody.new(inputs, outputs, contents.fee));
    built.set_ttl(BigInt(contents.expiresSlot));
    if (staking) addStaking(cml, keep, built, staking, era);
    const metadata = contents.metadata && cml.AuxiliaryData.from_cbor_bytes(contents.metadata);
    if (metadata) built.set_auxiliary_data_hash(keep(cml.hash_auxiliary_data(metadata)));

    const body = keep(cml.TransactionBody.from_cbor_bytes(forEra(built.to_canonical_cbor_bytes(), era)));
    // The transaction takes the metadata over, and frees it.
    const transaction = keep(cml.Transaction.new(body, keep(cml.TransactionWitnessSet.new()), true, metadata));
    return { id: keep(cml.hash_transaction(body)).to_hex(), bytes: transaction.to_cbor_bytes() };
  });
}

/** The transaction with these witnesses in place of any that it had. CML keeps the bytes of its body as they came. */
export function withWitnesses(cml: Cml, cbor: string, witnesses: Witnesses, signatures: Signature[], era: Era): string {
  const byPath = new Map(signatures.map((signature) => [pathName(signature.path), signature]));
  return freeing((keep) => {
    const pair = ({ publicKey, signature }: Signature) =>
      [keep(cml.PublicKey.from_bytes(publicKey)), keep(cml.Ed25519Signature.from_raw_bytes(signature))] as const;
    const [keys, byron] = [keep(cml.VkeywitnessList.new()), keep(cml.BootstrapWitnessList.new())];
    for (const name of witnesses.keys.keys()) keys.add(keep(cml.Vkeywitness.new(...pair(byPath.get(name)!))));
    for (const { path, attributes } of witnesses.byron.values()) {
      const signed = byPath.get(pathName(path))!;
      const own = keep(cml.AddrAttributes.from_cbor_bytes(attributes));
      byron.add(keep(cml.BootstrapWitness.new(...pair(signed), signed.chainCode, own)));
    }
    const built = keep(cml.TransactionWitnessSet.new());
    if (keys.len() > 0) built.set_vkeywitnesses(keys);
    if (byron.len() > 0) built.set_bootstrap_witnesses(byron);

    const set = keep(cml.TransactionWitnessSet.from_cbor_bytes(forEra(built.to_cbor_bytes(), era)));
    const unsigned = keep(cml.Transaction.from_cbor_hex(cbor));
    return keep(cml.Transaction.new(keep(unsigned.body()), set, true, unsigned.auxiliary_data())).to_cbor_hex();
  });
}
