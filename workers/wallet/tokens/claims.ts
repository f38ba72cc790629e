// What a source may claim about a token. Whatever is outside these bounds is left out, as if it had not been said.
import { isPlainText } from './asset-name';
import type { TokenSetting } from './tokens-api';

/** A quantity has at most 20 digits. */
export const MOST_DECIMALS = 19;
export const LONGEST_NAME = 64;
export const LONGEST_TICKER = 12;

export function shortText(value: unknown, longest: number): string | undefined {
  const text = typeof value === 'string' ? value.trim().replace(/ +/g, ' ') : '';
  return isPlainText(text) && [...text].length <= longest ? text : undefined;
}

function decimalsOf(value: unknown): number | undefined {
  const number = typeof value === 'bigint' ? Number(value) : value;
  return typeof number === 'number' && Number.isInteger(number) && number >= 0 && number <= MOST_DECIMALS
    ? number
    : undefined;
}

export const claimsOf = ({ name, ticker, decimals }: Partial<Record<keyof TokenSetting, unknown>>): TokenSetting => ({
  name: shortText(name, LONGEST_NAME),
  ticker: shortText(ticker, LONGEST_TICKER),
  decimals: decimalsOf(decimals),
});
