// Decodes a transaction's body for a Ledger. The device never sees the body's bytes: it is told the parts, writes them
// in the one form of CIP-21, and signs the hash of that. So a body in any other form cannot be signed, and is refused here.
import { equalBytes } from '@noble/curves/utils.js';
import { decode, encode, Tagged } from 'cborg';
import { cannotSign } from './failures';

/** By their numbers in the ledger's CDDL. */
export const FIELD = {
  inputs: 0,
  outputs: 1,
  fee: 2,
  expiry: 3,
  certificates: 4,
  withdrawals: 5,
  metadataHash: 7,
  validFrom: 8,
  mint: 9,
  scriptDataHash: 11,
  collateral: 13,
  requiredSigners: 14,
  networkId: 15,
  collateralReturn: 16,
  totalCollateral: 17,
  referenceInputs: 18,
  votes: 19,
  treasury: 21,
  donation: 22,
};

const PROPOSALS = 20;
const [EMBEDDED_TAG, RATIO_TAG, SET_TAG] = [24, 30, 258];

export type Integer = number | bigint;

/** For a transaction that the ledger would take as it is, and that its author could write in another way. */
export const badForm = (fault: string) =>
  cannotSign(`${fault}. Whoever built it must write it in the form for hardware wallets (CIP-21)`);

const notCanonical = () => badForm('its CBOR is not canonical');

export class Body {
  readonly #bytes: Uint8Array;
  readonly #fields: Map<number, unknown>;
  /** For the sets that have been read, whether they had their tag. */
  readonly #tagged = new Set<boolean>();

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    try {
      this.#fields = decode(bytes, { useMaps: true, tags: Tagged.preserve(EMBEDDED_TAG, RATIO_TAG, SET_TAG) });
    } catch {
      throw notCanonical();
    }
    if (this.#fields.has(PROPOSALS)) throw cannotSign('it proposes a governance action');
    for (const [number, value] of this.#fields) {
      if (!Object.values(FIELD).includes(number))
        throw cannotSign(`its body has field ${number}, which is unknown to it`);
      const content: unknown = value instanceof Tagged ? value.value : value;
      const size = content instanceof Map ? content.size : Array.isArray(content) ? content.length : 1;
      if (size === 0 && number > FIELD.outputs) throw badForm('it has an empty list that should be left out');
    }
  }

  /** The engine has already checked that each field has its type. */
  get<Value>(name: keyof typeof FIELD): Value | undefined {
    return this.#fields.get(FIELD[name]) as Value | undefined;
  }

  /** The items of a set, which may be absent. */
  items<Item>(set: unknown): Item[] {
    if (set === undefined) return [];
    this.#tagged.add(set instanceof Tagged);
    return (set instanceof Tagged ? set.value : set) as Item[];
  }

  /** Call once every set has been read. Says whether they have their tag. */
  checkForm(): { tagCborSets: boolean } {
    if (this.#tagged.size > 1) throw badForm('some of its sets have the tag 258 and others do not');
    if (!equalBytes(encode(this.#fields), this.#bytes)) throw notCanonical();
    return { tagCborSets: this.#tagged.has(true) };
  }
}
