// A running sum of ada and tokens, in integers of any size.
import type { Amount, Assets } from '../protocol/types';

/** It makes no list of the names, since it is asked of every output of a large account. */
export function hasTokens({ assets }: { assets: Assets }): boolean {
  for (const _ in assets) return true;
  return false;
}

export class Holdings {
  lovelace = 0n;
  readonly #tokens = new Map<string, bigint>();

  add({ lovelace, assets }: { lovelace: Amount; assets: Assets }, sign: 1n | -1n = 1n): this {
    this.lovelace += sign * BigInt(lovelace);
    for (const [asset, quantity] of Object.entries(assets)) {
      const sum = this.quantityOf(asset) + sign * BigInt(quantity);
      if (sum === 0n) this.#tokens.delete(asset);
      else this.#tokens.set(asset, sum);
    }
    return this;
  }

  quantityOf(asset: string): bigint {
    return this.#tokens.get(asset) ?? 0n;
  }

  get assets(): Assets {
    return Object.fromEntries([...this.#tokens].map(([asset, quantity]) => [asset, String(quantity)]));
  }

  get empty(): boolean {
    return this.lovelace === 0n && this.#tokens.size === 0;
  }
}
