// Transactions and witnesses as files: the text envelopes that cardano-cli and cardano-hw-cli sign, assemble and submit.
import { ed25519 } from '@noble/curves/ed25519.js';
import { hex } from '@scure/base';
import { decode, encode } from 'cborg';
import { PerdixError } from '../../base/errors';
import { fieldsOf, itemsOf } from '../../base/raw-cbor';
import { addWitnesses, partsOfTransaction, transactionId } from '../../signer/transaction-bytes';
import { WITNESS_FIELDS } from '../../signer/witness-set';
import { MAX_SUBMIT_BYTES } from '../../sources/mirror/submit';
import type { Era } from '../../protocol/types';

/** Hex doubles a transaction, and as much again is left for its description. */
const MAX_FILE_BYTES = 4 * MAX_SUBMIT_BYTES;

/** What a witness file calls a key's witness and a Byron one. cardano-hw-cli calls the second 2. */
const WITNESS_KINDS = { key: 0, byron: 1 };

const envelope = (type: string, description: string, cborHex: string) =>
  `${JSON.stringify({ type, description, cborHex }, null, 4)}\n`;

/** Under the type that old and new versions of cardano-cli both read. */
export function transactionFile(cbor: string, era: Era, { signed = true } = {}): string {
  return envelope(`${signed ? 'Witnessed' : 'Unwitnessed'} Tx ${era}Era`, 'Ledger Cddl Format', cbor);
}

/** One file for each signature in a witness set, as `cardano-cli transaction assemble` takes them. */
export function witnessFiles(witnesses: string, era: Era): string[] {
  return [...fieldsOf(hex.decode(witnesses))].flatMap(([field, list]) => {
    const isKey = field === WITNESS_FIELDS.keys;
    const description = isKey ? 'Key Witness ShelleyEra' : 'Key BootstrapWitness ShelleyEra';
    const kind = isKey ? WITNESS_KINDS.key : WITNESS_KINDS.byron;
    return itemsOf(list).map((item) =>
      envelope(`TxWitness ${era}Era`, description, hex.encode(encode([kind, decode(item)]))),
    );
  });
}

function envelopeOf(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    // The parser's message would quote the file.
    return {};
  }
}

/** A key's file has the same envelope, so the type is checked before the contents go anywhere. */
async function readFile(file: Blob): Promise<{ isWitness: boolean; cbor: string }> {
  if (file.size > MAX_FILE_BYTES) throw new PerdixError('input', 'This file is too large to be a transaction.');
  const text = await file.text().catch((error: unknown) => {
    throw PerdixError.from(error, 'input', 'This file cannot be read');
  });
  const { type, cborHex } = envelopeOf(text);
  const kind = typeof type === 'string' && /^(?:(?:Witnessed |Unwitnessed )?Tx|(TxWitness)) \w+Era$/.exec(type);
  if (kind && typeof cborHex === 'string' && /^([0-9a-f]{2})+$/i.test(cborHex)) {
    return { isWitness: kind[1] !== undefined, cbor: cborHex.toLowerCase() };
  }
  throw new PerdixError('input', "This is not a transaction in cardano-cli's format.");
}

/** A witness's parts: a key and a signature, and for Byron a chain code and attributes too. */
function partsOfWitness(cbor: string): Uint8Array[] {
  try {
    const item: unknown[] = decode(hex.decode(cbor));
    // The programs number the kinds differently, or not at all, so the parts decide.
    const parts = (typeof item[0] === 'number' ? item[1] : item) as Uint8Array[];
    const sizes = parts.map((part) => (part instanceof Uint8Array ? part.length : -1)).join();
    if (/^32,64(,32,\d+)?$/.test(sizes)) return parts;
  } catch {
    // It gets the same message as a list of the wrong shape.
  }
  throw new PerdixError('input', 'This witness file holds no signature that Perdix can read.');
}

function withWitness(transaction: string, witness: string): string {
  const parts = partsOfWitness(witness);
  if (!ed25519.verify(parts[1]!, hex.decode(transactionId(transaction)), parts[0]!, { zip215: false })) {
    throw new PerdixError(
      'input',
      'This witness does not sign this transaction. It was made for another one, or the transaction has been changed since.',
    );
  }
  const field = parts.length === 2 ? WITNESS_FIELDS.keys : WITNESS_FIELDS.bootstraps;
  return addWitnesses(transaction, hex.encode(encode(new Map([[field, [parts]]]))));
}

/** The signatures in a copy of the transaction that someone else has signed. */
function withCopy(transaction: string, copy: string): string {
  if (transactionId(copy) !== transactionId(transaction)) {
    throw new PerdixError('input', 'These files are of different transactions. Open one at a time.');
  }
  const fields = fieldsOf(partsOfTransaction(copy)[1]);
  const witnesses = Object.values(WITNESS_FIELDS).flatMap((field) => itemsOf(fields.get(field)));
  return witnesses.map((item) => hex.encode(item)).reduce(withWitness, transaction);
}

/**
 * One transaction with the signatures of all the files, in hex. They are copies of it and witness files, in any order.
 * `opened` is a transaction to which they add.
 */
export async function readSigningFiles(files: Blob[], opened?: string): Promise<string> {
  const read = await Promise.all(files.map(readFile));
  const cborOf = (witnesses: boolean) => read.flatMap(({ isWitness, cbor }) => (isWitness === witnesses ? [cbor] : []));
  const [first, ...copies] = [...(opened ? [opened] : []), ...cborOf(false)];
  if (!first)
    throw new PerdixError('input', 'A witness file holds only a signature. Choose the transaction’s file with it.');
  return cborOf(true).reduce(withWitness, copies.reduce(withCopy, first));
}
