// Has a signer sign transactions, and writes the signatures of each as a witness set.
import { encode } from 'cborg';
import { fieldsOf, itemsOf } from '../base/raw-cbor';
import type { KeyPath } from '../protocol/account-types';
import type { Signature } from '../vault/vault-api';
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

type AsSet = (list: unknown[]) => unknown;

function witnessSetOf(wanted: WantedWitness[], signatures: Signature[], asSet: AsSet): Uint8Array {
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

/** One key can have several addresses, and signs once for all of them. */
const pathsOf = (wanted: WantedWitness[]) => [...new Map(wanted.map(({ path }) => [pathName(path), path])).values()];

/**
 * A set for each transaction. The signer is asked once, and only about those that want a witness. `asSet` wraps each
 * list of witnesses. They are plain lists unless it is given, which every era accepts.
 */
export async function witnessSets(
  signer: Signer,
  transactions: { cbor: string; wanted: WantedWitness[] }[],
  asSet: AsSet = (list) => list,
): Promise<Uint8Array[]> {
  const asked = transactions.filter(({ wanted }) => wanted.length > 0);
  const requests = asked.map(({ cbor, wanted }) => ({ cbor, paths: pathsOf(wanted) }));
  const signatures = asked.length > 0 ? await signer.signTransactions(requests) : [];
  return transactions.map((it) => witnessSetOf(it.wanted, signatures[asked.indexOf(it)] ?? [], asSet));
}
