// Finds the tokens whose names or tickers look alike.
import { outlineOf } from '../../base/look-alike';
import { hasLabel } from './cip68';
import type { TokenInfo, TokenSetting } from './tokens-api';

type Named = Pick<TokenInfo, 'name' | 'ticker'> | TokenSetting;

/** A dollar sign or a check mark beside a name does not make it another, unless the name has nothing else. */
const withoutSigns = (outline: string) => outline.replace(/\p{S}/gu, '') || outline;

const outlinesOf = ({ name, ticker }: Named) =>
  [name, ticker].map((text) => withoutSigns(outlineOf(text ?? ''))).filter(Boolean);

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

  /** Whether another token is called like this one. The name and the ticker in `allowed` may be shared. */
  hasOther(asset: string, named: Named, allowed: Named = {}): boolean {
    if (hasLabel(asset, 'reference')) return false;
    const shared = outlinesOf(allowed);
    const others = outlinesOf(named).flatMap((text) => (shared.includes(text) ? [] : (this.#tokens.get(text) ?? [])));
    return others.some((other) => other !== asset);
  }
}
