// Finds the tokens whose names or tickers look alike.
import { outlineOf } from '../../base/look-alike';
import { hasLabel } from './cip68';
import type { TokenInfo, TokenSetting } from './tokens-api';

type Named = Pick<TokenInfo, 'name' | 'ticker'> | TokenSetting;

/** Tickers are often written after a dollar sign. */
const outlinesOf = ({ name, ticker }: Named) =>
  [name, ticker].map((text) => outlineOf(text ?? '').replace(/^\$/, '')).filter(Boolean);

export class Namesakes {
  /** By outline, the first two tokens that have it. */
  readonly #tokens = new Map<string, string[]>();

  add(asset: string, named: Named): void {
    // A reference token has its user token's name by design.
    if (hasLabel(asset, 'reference')) return;
    for (const text of outlinesOf(named)) {
      const tokens = this.#tokens.get(text) ?? [];
      if (tokens.length < 2 && !tokens.includes(asset)) this.#tokens.set(text, [...tokens, asset]);
    }
  }

  hasOther(asset: string, named: Named): boolean {
    if (hasLabel(asset, 'reference')) return false;
    return outlinesOf(named).some((text) => this.#tokens.get(text)?.some((other) => other !== asset));
  }
}
