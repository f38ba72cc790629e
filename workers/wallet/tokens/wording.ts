// A token and its amounts in words, as screens, exports and messages have them.
import type { Amount } from '../../protocol/types';
import { formatDecimal } from '../ada';
import { formatInteger, MINUS } from '../shown';
import { fingerprint, tokenName } from './asset-name';
import type { TokenInfo } from './tokens-api';

type Quantity = Amount | bigint;

/** As the page shows it, such as "+1,200.5". */
export const formatTokens = (quantity: Quantity, { decimals }: Pick<TokenInfo, 'decimals'>, signed = false) =>
  formatDecimal(quantity, decimals ?? 0, { grouped: true, trimmed: true, signed, minus: MINUS });

/** As other programs and the send form read it, such as "-1200.5". */
export const tokensText = (quantity: Quantity, { decimals }: Pick<TokenInfo, 'decimals'>) =>
  formatDecimal(quantity, decimals ?? 0, { trimmed: true });

export const smallestUnits = (quantity: Quantity, signed = false) =>
  `${formatInteger(quantity, signed)} smallest unit${/^-?1$/.test(String(quantity)) ? '' : 's'}`;

/** The CIP-67 label that follows its name where that is the asset's own, and may be that of its other kinds too. */
export function labelAfterName({ asset, name, ticker, decimals }: TokenInfo): number | undefined {
  const own = tokenName(asset.slice(asset.indexOf('.') + 1));
  return own.name === name && ticker === null && (own.label !== 333 || decimals === null) ? own.label : undefined;
}

/** What a reader must be told wherever the token is named. */
export function cautionsOf({ resembles, sources }: TokenInfo): string[] {
  return [
    resembles === 'ada' && 'not ada',
    resembles === 'token' && 'look-alike name',
    Object.values(sources).includes('unverified') && 'unverified',
  ].filter((caution) => typeof caution === 'string');
}

/** One of its names with what must be said about it, for plain text. */
export function withCautions(text: string, info: TokenInfo): string {
  const cautions = cautionsOf(info);
  return cautions.length > 0 ? `${text} (${cautions.join(', ')})` : text;
}

/** For messages: what it is called, with the fingerprint that tells it from others of that name. */
export function tokenTitle(info: TokenInfo): string {
  const called = info.ticker ?? info.name;
  const notes = [fingerprint(info.asset), ...cautionsOf(info)].join(', ');
  return called === null ? fingerprint(info.asset) : `“${called}” (${notes})`;
}

/** In which unit `formatTokens` and `tokensText` count. */
export function unitOf({ decimals, sources }: Pick<TokenInfo, 'decimals' | 'sources'>): string {
  if (decimals === null) return 'smallest units, as its decimals are unknown';
  const doubt = { user: ', set by you', unverified: ', unverified', chain: '', signed: '' }[sources.decimals!];
  return `whole tokens of ${decimals} decimal${decimals === 1 ? '' : 's'}${doubt}`;
}
