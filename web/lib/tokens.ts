// Assets as a list for the page.
import type { Assets } from '../../workers/protocol';
import { fingerprint, tokenName, type TokenInfo, type Tokens } from '../../workers/wallet';

export interface Token {
  /** `policyHex.nameHex`. */
  asset: string;
  /** In its smallest unit. */
  quantity: bigint;
}

export const policyOf = (asset: string) => asset.slice(0, asset.indexOf('.'));
export const ownNameOf = (asset: string) => tokenName(asset.slice(asset.indexOf('.') + 1));

/** For a label or a title, where its cautions are shown nearby. */
export const calledOf = ({ asset, name, ticker }: TokenInfo) =>
  ticker ?? name ?? (ownNameOf(asset).name || 'a nameless token');

/** In the order of their policies and names, which does not change as quantities do. */
export function tokensOf(assets: Assets): Token[] {
  return Object.entries(assets)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([asset, quantity]) => ({ asset, quantity: BigInt(quantity) }));
}

/** The same, with those of which there is only one at the end, so that NFTs do not hide the currencies. */
export const holdingsOf = (assets: Assets): Token[] =>
  tokensOf(assets).sort((left, right) => Number(left.quantity === 1n) - Number(right.quantity === 1n));

/** By a part of a name or of the ticker, or by how the policy or the fingerprint begins. */
export function tokensMatching(tokens: Token[], text: string, known: Tokens): Token[] {
  const sought = text.trim().toLowerCase();
  if (sought === '') return tokens;
  // A fingerprint is a hash, so it is made only for a search that can be one.
  const byFingerprint = (asset: string) => sought.startsWith('asset1') && fingerprint(asset).startsWith(sought);
  const byName = (asset: string) => {
    const { name, ticker } = known.info(asset);
    return [name, ticker, ownNameOf(asset).name].some((it) => it?.toLowerCase().includes(sought));
  };
  return tokens.filter(({ asset }) => asset.startsWith(sought) || byFingerprint(asset) || byName(asset));
}
