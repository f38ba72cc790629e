// Puts witnesses into a transaction. Its id is the hash of its body's bytes, so the body is never decoded or written anew.
import { blake2b } from '@noble/hashes/blake2.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { hex } from '@scure/base';
import { encode } from 'cborg';
import { PerdixError } from '../base/errors';
import { container, fieldsOf, headAt, itemsOf, LIST, MAP, TAG } from '../base/raw-cbor';

type Parts = [body: Uint8Array, witnesses: Uint8Array, ...rest: Uint8Array[]];

/** It looks at the outer list only. Whether the parts are well formed is for the engine to say. */
export function partsOfTransaction(cbor: string): Parts {
  try {
    const bytes = hex.decode(cbor);
    const parts = headAt(bytes, 0).major === LIST ? itemsOf(bytes) : [];
    if (parts.length < 3) throw new Error('it is no list of a body, witnesses and metadata');
    return parts as Parts;
  } catch (error) {
    throw PerdixError.from(error, 'input', 'This transaction cannot be read');
  }
}

export const hash256 = (bytes: Uint8Array) => blake2b(bytes, { dkLen: 32 });

export const transactionId = (cbor: string) => hex.encode(hash256(partsOfTransaction(cbor)[0]));

/** A transaction that says that its scripts pass. `auxiliary` holds its metadata. */
export const joinTransaction = (body: Uint8Array, witnesses: Uint8Array, auxiliary: Uint8Array = encode(null)) =>
  container(LIST, [body, witnesses, encode(true), auxiliary]);

/** The transaction with this witness set in place of the one that it had. */
export function replaceWitnesses(cbor: string, witnesses: Uint8Array): string {
  const parts = partsOfTransaction(cbor);
  return hex.encode(joinTransaction(parts[0], witnesses, parts.at(-1)));
}

/** The transaction with those of the signatures that it lacks. Its scripts and datums keep their bytes. */
export function addWitnesses(cbor: string, witnesses: string): string {
  const [body, given, ...rest] = partsOfTransaction(cbor);
  const fields = fieldsOf(given);
  for (const [field, added] of fieldsOf(hex.decode(witnesses))) {
    const before = fields.get(field);
    const { major, end } = headAt(before ?? added, 0);
    const setTag = (before ?? added).subarray(0, major === TAG ? end : 0);
    const distinct = new Map([...itemsOf(before), ...itemsOf(added)].map((item) => [hex.encode(item), item]));
    fields.set(field, concatBytes(setTag, container(LIST, [...distinct.values()])));
  }
  const all = [...fields].map(([field, value]) => concatBytes(encode(field), value));
  return hex.encode(container(LIST, [body, container(MAP, all), ...rest]));
}
