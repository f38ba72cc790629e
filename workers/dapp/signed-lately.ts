// The transactions that each site has had signed. A site may build the next on their outputs, and submit them all by its
// own means. They may also never be submitted, so they hold no inputs, and count only for one that builds on them.
import { hex } from '@scure/base';
import type { Signed } from '../wallet/spending-api';
import { assemble } from './assemble';
import { readBody, type Body } from './body';

export type SignedTransaction = Signed & Pick<Body, 'parents'>;

/** Each ancestor is checked again, with its scripts, for every transaction that builds on it. */
const MOST_FOR_ONE_SITE = 32;
const MOST_SITES = 8;

export class SignedLately {
  /** The site that signed last comes last. */
  readonly #byOrigin = new Map<string, SignedTransaction[]>();

  /** Oldest first. */
  of(origin: string): SignedTransaction[] {
    return this.#byOrigin.get(origin) ?? [];
  }

  /** Takes the transaction of a `signTx`, and its answer. It never fails, since the site is owed that answer. */
  async keep(origin: string, cbor: string, witnesses: string): Promise<void> {
    const signed = await assemble(cbor, witnesses).catch(() => undefined);
    if (!signed) return;
    const latest = { ...signed, parents: readBody(hex.decode(cbor)).parents };
    // One that is signed again keeps its place before those that build on it.
    const byId = new Map([...this.of(origin), latest].map((transaction) => [transaction.id, transaction]));
    this.#byOrigin.delete(origin);
    this.#byOrigin.set(origin, [...byId.values()].slice(-MOST_FOR_ONE_SITE));
    for (const idle of [...this.#byOrigin.keys()].slice(0, -MOST_SITES)) this.#byOrigin.delete(idle);
  }
}

/** The CBOR of those on which a transaction builds, directly or not. Oldest first, as `earlier` is. */
export function ancestorsOf({ parents }: Body, earlier: SignedTransaction[]): string[] {
  const wanted = new Set(parents);
  for (const { id, parents } of earlier.toReversed()) {
    if (wanted.has(id)) for (const parent of parents) wanted.add(parent);
  }
  return earlier.filter(({ id }) => wanted.has(id)).map(({ cbor }) => cbor);
}
