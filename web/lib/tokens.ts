// Assets as a list for the page.
import type { Names } from '../../workers/names';
import type { Assets } from '../../workers/protocol';
import { fingerprint, hasLabel, tokenName, type TokenInfo, type Tokens } from '../../workers/wallet';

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

/**
 * As a holder wants them: the currencies that someone has described, then the other currencies, each by name, and last the
 * tokens of which there is only one. It does not call `tokens.info`, which may have signatures to check.
 */
export function holdingsOf(
  assets: Assets,
  { tokens, names }: { tokens: Tokens; names: Pick<Names, 'registryEntry'> },
): Token[] {
  const all = tokensOf(assets);
  const currencies = all
    .filter(({ quantity }) => quantity !== 1n)
    .map((token) => {
      const { asset } = token;
      const setting = tokens.setting(asset);
      const isDescribed = Object.keys(setting).length > 0 || hasLabel(asset, 'fungible') || names.registryEntry(asset);
      return { token, rank: isDescribed ? 0 : 1, name: setting.name ?? ownNameOf(asset).name };
    })
    .sort((left, right) => left.rank - right.rank || left.name.localeCompare(right.name));
  return [...currencies.map(({ token }) => token), ...all.filter(({ quantity }) => quantity === 1n)];
}

/** Whether it is an NFT whatever its metadata says. An edition of several copies is one only if it has metadata. */
export const isSingle = ({ asset, quantity }: Token) => quantity === 1n || hasLabel(asset, 'nft');

/** By a part of a name or of the ticker, or by how the policy or the fingerprint begins. `nftNames` are from metadata. */
export function tokensMatching(tokens: Token[], text: string, known: Tokens, nftNames?: Map<string, string>): Token[] {
  const sought = text.trim().toLowerCase();
  if (sought === '') return tokens;
  // A fingerprint is a hash, so it is made only for a search that can be one.
  const byFingerprint = (asset: string) => sought.startsWith('asset1') && fingerprint(asset).startsWith(sought);
  const byName = (asset: string) => {
    const { name, ticker } = known.info(asset);
    return [name, ticker, ownNameOf(asset).name, nftNames?.get(asset)].some((it) => it?.toLowerCase().includes(sought));
  };
  return tokens.filter(({ asset }) => asset.startsWith(sought) || byFingerprint(asset) || byName(asset));
}
