// What the ledger's CIP-68 datums say of fungible tokens. An issuer can change a datum in any block, so they are read
// again at each new tip. An NFT's datum has no decimals, and is read only when it is shown (nfts.ts).
import { same } from '../../base/same';
import { Turns } from '../../base/turns';
import type { Client } from '../../client/client-api';
import { datumClaims, hasLabel, referenceOf } from './cip68';
import type { TokenSetting } from './tokens-api';

/** A datum can have 16 KiB, so this bounds an answer. */
const TOKENS_PER_QUERY = 500;

export class Datums {
  readonly #client: Client;
  readonly #claims = new Map<string, TokenSetting>();
  /** Those that have not been read at this tip. */
  readonly #due = new Set<string>();
  readonly #turns = new Turns();
  #tip: string | undefined;
  #provisional = true;

  constructor(client: Client) {
    this.#client = client;
  }

  /** A false snapshot could state decimals that make a typed amount send far more, so it gets no say in them. */
  get(asset: string): TokenSetting | undefined {
    const claims = this.#claims.get(asset);
    return claims && this.#provisional ? { ...claims, decimals: undefined } : claims;
  }

  /** True if it is new, and has a datum to read. */
  want(asset: string): boolean {
    if (!hasLabel(asset, 'fungible', 'richFungible') || this.#claims.has(asset)) return false;
    this.#claims.set(asset, {});
    this.#due.add(asset);
    return true;
  }

  forget(asset: string): void {
    this.#claims.delete(asset);
    this.#due.delete(asset);
  }

  /** True if that changes what `get` gives. */
  setProvisional(provisional: boolean): boolean {
    const changes = provisional !== this.#provisional && this.#claims.size > 0;
    this.#provisional = provisional;
    return changes;
  }

  moveTo(tip: string | undefined): void {
    if (tip !== this.#tip) for (const asset of this.#claims.keys()) this.#due.add(asset);
    this.#tip = tip;
  }

  /** Reads what is due, and calls `changed` if any of it is news. After a failure the rest stays due. */
  read(changed: () => void): Promise<void> {
    return this.#turns.take(async () => {
      while (this.#due.size > 0) {
        const [assets, tip] = [[...this.#due].slice(0, TOKENS_PER_QUERY), this.#tip];
        const holders = await this.#client.tokenHolders({ assets: assets.map(referenceOf) });
        let news = false;
        for (const [at, asset] of assets.entries()) {
          if (tip === this.#tip) this.#due.delete(asset);
          const claims = datumClaims(asset, holders[at]!);
          if (!this.#claims.has(asset) || same(claims, this.#claims.get(asset))) continue;
          this.#claims.set(asset, claims);
          news = true;
        }
        if (news) changed();
        // A sync can move the tip faster than this reads, and the refresh that moved it reads next.
        if (tip !== this.#tip) return;
      }
    });
  }
}
