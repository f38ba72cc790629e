// Decides a token's name, ticker and decimals from what its sources say, and whether it could pass for something else.
import { outlineOf, plainLetters } from '../../base/look-alike';
import { tokenName } from './asset-name';
import { hasLabel } from './cip68';
import type { TokenInfo, TokenSetting, TokenSource } from './tokens-api';

const NAMES_OF_ADA = new Set(
  ['ada', 'tada', 'testada', 'lovelace', 'lovelaces', 'cardano', 'cardanoada', 'adacardano'].map(outlineOf),
);

/** Digits around the word change nothing for a reader, who takes "000 ADA" for a part of the amount. */
export function passesForAda(text: string): boolean {
  const letters = plainLetters(text).replace(/[^\p{L}₳]/gu, '');
  const readings = [text.replaceAll('4', 'A'), letters.replaceAll('₳', 'A'), letters.replaceAll('₳', '')];
  return /^t?₳$/i.test(letters) || readings.some((it) => NAMES_OF_ADA.has(outlineOf(it)));
}

/** In the order in which they count. `datum` is the CIP-68 datum's, or a handle's name. */
export interface Claims {
  user?: TokenSetting;
  datum?: TokenSetting;
  signed?: TokenSetting;
  unverified?: TokenSetting;
}

/** What the asset's own name says. */
function ownClaims(asset: string): TokenSetting {
  const { name, spelling } = tokenName(asset.slice(asset.indexOf('.') + 1));
  return { name: spelling === 'text' ? name : undefined };
}

/** `resembles` says only whether it passes for ada: comparing it with other tokens is for whoever knows those. */
export function decide(asset: string, { user, datum, signed, unverified }: Claims = {}): TokenInfo {
  const byLabel = hasLabel(asset, 'nft', 'reference') ? { decimals: 0 } : undefined;
  const ranked: [TokenSource, TokenSetting | undefined][] = [
    ['user', user],
    ['chain', { ...byLabel, ...datum }],
    ['signed', signed],
    ['unverified', unverified],
    ['chain', ownClaims(asset)],
  ];
  const sources: TokenInfo['sources'] = {};
  function first<Key extends keyof TokenSetting>(key: Key) {
    for (const [source, claims] of ranked) {
      const value = claims?.[key];
      if (value === undefined || (key === 'ticker' && passesForAda(String(value)))) continue;
      sources[key] = source;
      return value;
    }
    return null;
  }
  const [name, ticker, decimals] = [first('name'), first('ticker'), first('decimals')];
  const resembles = name !== null && passesForAda(name) ? 'ada' : null;
  return { asset, name, ticker, decimals, sources, resembles, forgedEntry: false };
}
