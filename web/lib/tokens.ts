// A token's name is up to 32 bytes of the minter's choosing. It is shown as text only if the reader can see all of it.
import type { Assets } from '../../workers/types';

export interface Token {
  /** `policyHex.nameHex`. */
  asset: string;
  policy: string;
  name: string;
  spelling: 'text' | 'hex' | 'empty';
  quantity: bigint;
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Controls, direction overrides, unassigned and invisible characters, and any space but a single plain inner one. */
const UNPRINTABLE = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\S ]|^[ \p{M}]| $| {2}/u;

function printableText(hex: string): string | null {
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  try {
    const text = utf8.decode(bytes);
    return UNPRINTABLE.test(text) ? null : text;
  } catch {
    return null;
  }
}

export function tokenName(hex: string): Pick<Token, 'name' | 'spelling'> {
  if (hex === '') return { name: '', spelling: 'empty' };
  const text = printableText(hex);
  return text === null ? { name: hex, spelling: 'hex' } : { name: text, spelling: 'text' };
}

/** In the order of their policies and names, which does not change as quantities do. */
export function tokensOf(assets: Assets): Token[] {
  return Object.entries(assets)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([asset, quantity]) => {
      const [policy = '', name = ''] = asset.split('.');
      return { asset, policy, ...tokenName(name), quantity: BigInt(quantity) };
    });
}
