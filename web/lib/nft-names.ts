// The names that NFTs have in their metadata, by asset, for a search.
import type { Account } from '../../workers/wallet';
import { isSingle, type Token } from './tokens';

const MOST_NFTS = 2000;
/** Metadata can hold a whole picture, so only this many are in memory at once. */
const NFTS_PER_QUERY = 200;

export async function nftNames(account: Account, tokens: Token[]): Promise<Map<string, string>> {
  const assets = tokens
    .filter(isSingle)
    .slice(0, MOST_NFTS)
    .map(({ asset }) => asset);
  const names = new Map<string, string>();
  for (let at = 0; at < assets.length; at += NFTS_PER_QUERY) {
    for (const { asset, metadata } of await account.tokens.nfts(account, assets.slice(at, at + NFTS_PER_QUERY))) {
      if (typeof metadata !== 'string' && metadata.name !== null) names.set(asset, metadata.name);
    }
  }
  return names;
}
