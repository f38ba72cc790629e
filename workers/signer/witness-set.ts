// Has a signer sign a transaction, and writes its signatures as a witness set.
import { encode } from 'cborg';
import { fieldsOf, itemsOf } from '../base/raw-cbor';
import type { KeyPath } from '../protocol/account-types';
import { pathName, type Signer } from './signer';
import { partsOfTransaction } from './transaction-bytes';

export interface WantedWitness {
  path: KeyPath;
  /** Those of the Byron address that it is for, as CBOR. Other addresses take a plain key witness. */
  attributes?: Uint8Array;
}

export const WITNESS_FIELDS = { keys: 0, bootstraps: 2 };

/** How many signatures of each kind a transaction has. */
export function countWitnesses(cbor: string): Record<keyof typeof WITNESS_FIELDS, number> {
  const fields = fieldsOf(partsOfTransaction(cbor)[1]);
  const count = (field: number) => itemsOf(fields.get(field)).length;
  return { keys: count(WITNESS_FIELDS.keys), bootstraps: count(WITNESS_FIELDS.bootstraps) };
}

/** `asSet` wraps each list of witnesses. They are plain lists unless it is given, which every era accepts. */
export async function witnessSet(
  signer: Signer,
  cbor: string,
  wanted: WantedWitness[],
  asSet = (list: unknown[]): unknown => list,
): Promise<Uint8Array> {
  // One key can have several addresses, and signs once for all of them.
  const paths = new Map(wanted.map(({ path }) => [pathName(path), path]));
  const signatures = await signer.signTransaction(cbor, [...paths.values()]);
  const byPath = new Map(signatures.map((signature) => [pathName(signature.path), signature]));

  const [keys, bootstraps]: [unknown[], unknown[]] = [[], []];
  for (const { path, attributes } of wanted) {
    const { publicKey, signature, chainCode } = byPath.get(pathName(path))!;
    if (attributes) bootstraps.push([publicKey, signature, chainCode, attributes]);
    else keys.push([publicKey, signature]);
  }
  const fields = new Map<number, unknown>();
  if (keys.length > 0) fields.set(WITNESS_FIELDS.keys, asSet(keys));
  if (bootstraps.length > 0) fields.set(WITNESS_FIELDS.bootstraps, asSet(bootstraps));
  return encode(fields);
}
