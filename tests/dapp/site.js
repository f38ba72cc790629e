// A site's side of CIP-30, on a wallet of the demo network. Its transactions are written by hand, so that they can be
// hostile, and CSL reads what the wallet answers.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { encode } from 'cborg';

export const ADA = 1_000_000n;
export const FEE = 400_000n;

export const bytes = (text) => new Uint8Array(Buffer.from(text, 'hex'));
export const hexOf = (data) => Buffer.from(data).toString('hex');
export const cbor = (item) => hexOf(encode(item));
export const map = (entries) => new Map(Object.entries(entries).map(([key, value]) => [Number(key), value]));

export const hashOf = (key) => key.to_raw_key().to_public().hash().to_bytes();
export const baseAddress = (payment, stake) => Uint8Array.of(0x00, ...payment, ...stake);
export const enterpriseAddress = (payment) => Uint8Array.of(0x60, ...payment);
export const rewardAddress = (stake) => Uint8Array.of(0xe0, ...stake);
export const textOf = (address) => CSL.Address.from_bytes(address).to_bech32();

export const inputOf = ({ tx, index }) => [bytes(tx), index];
export const tokens = (policy, name, quantity) => new Map([[policy, new Map([[bytes(name), quantity]])]]);

/** `fields` and `witnesses` are by their numbers in the CDDL. `witnesses` may also be hex. */
export function transaction({ inputs, outputs, fields = {}, witnesses = {}, valid = true }) {
  const body = map({ 0: inputs.map(inputOf), 1: outputs, 2: FEE, ...fields });
  return `84${cbor(body)}${typeof witnesses === 'string' ? witnesses : cbor(map(witnesses))}${cbor(valid)}f6`;
}

export const idOf = (tx) => CSL.FixedTransaction.from_hex(tx).transaction_hash().to_hex();

export const listOf = (list) => Array.from({ length: list?.len() ?? 0 }, (_, at) => list.get(at));

/** Adds a wallet's witness set, and then signatures by other keys. */
export function assemble(tx, witnessSet, ...keys) {
  const signed = CSL.FixedTransaction.from_hex(tx);
  const set = CSL.TransactionWitnessSet.from_hex(witnessSet);
  for (const witness of listOf(set.vkeys())) signed.add_vkey_witness(witness);
  for (const witness of listOf(set.bootstraps())) signed.add_bootstrap_witness(witness);
  for (const key of keys) signed.sign_and_add_vkey_signature(key.to_raw_key());
  return signed.to_hex();
}

/** In Plutus V3: `(lam context (con unit ()))` and `(lam context (error))`. */
const PROGRAMS = { passes: '450101002499', fails: '450101002601' };

/** The policy, the witnesses and the integrity hash of a mint by a script that `passes` or `fails`. */
export function plutusMint(program, config) {
  const script = CSL.PlutusScript.new_v3(bytes(PROGRAMS[program]));
  const redeemers = CSL.Redeemers.from_hex(
    cbor(
      new Map([
        [
          [1, 0],
          [0, [100_000, 50_000_000]],
        ],
      ]),
    ),
  );
  const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
  const { plutusV3CostModel } = read(join(dirname(config), read(config).ConwayGenesisFile));
  const models = CSL.Costmdls.from_json(JSON.stringify({ PlutusV3: plutusV3CostModel.map(String) }));
  return {
    policy: script.hash().to_bytes(),
    witnesses: `a205${redeemers.to_hex()}07${cbor([script.bytes()])}`,
    integrity: CSL.hash_script_data(redeemers, models).to_bytes(),
  };
}
