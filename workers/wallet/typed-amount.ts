// Amounts as people type them, in any country's punctuation. What could mean two amounts is refused, never guessed.
import type { Amount } from '../protocol/types';
import { ADA_PLACES, formatAda } from './ada';
import { counted } from './shown';
import { WalletError } from '../base/wallet-errors';

/** The most that one output can hold of anything. */
export const MAX_QUANTITY = 2n ** 64n - 1n;

const GROUPED = /^[1-9]\d{0,2}([ ,.'’_])\d{3}(?:\1\d{3})*$/;

function refuse(message: string): never {
  throw new WalletError('badAmount', message);
}

function figures(text: string): string {
  const bare = text.replace(/\s+/g, ' ').trim();
  if (bare === '') refuse('Enter an amount.');
  if (/^[-−]/.test(bare)) refuse('An amount cannot be negative.');
  if (!/^[\d ,.'’_]{1,60}$/.test(bare) || !/\d/.test(bare)) refuse('Write the amount in digits.');
  return bare;
}

/** Only full-width forms are folded: folding everything would turn 10² into 102. */
const plain = (text: string) =>
  text.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')).replace(/\p{Default_Ignorable_Code_Point}/gu, '');
const digitsOf = (whole: string) => (/^\d*$/.test(whole) || GROUPED.test(whole) ? whole.replace(/\D/g, '') : undefined);

function bounded(digits: string): Amount {
  const value = BigInt(digits);
  return value <= MAX_QUANTITY ? value.toString() : refuse('This amount is more than an output can hold.');
}

/** In smallest units. A single point is always the decimal point, as it is wherever Perdix shows an amount. */
function readDecimal(bare: string, places: number, tooFine: string): Amount {
  if (/^[1-9]\d{0,2},\d{3}$/.test(bare)) {
    refuse(`${bare} could mean two amounts. Write ${bare.replace(',', '')} or ${bare.replace(',', '.')}.`);
  }
  // The last mark is the decimal one, unless it comes more than once.
  const [, head = '', mark, tail = ''] = /^(.*)([.,])(\d*)$/.exec(bare) ?? [];
  const [whole, fraction] = mark && !head.includes(mark) ? [head, tail.replace(/0+$/, '')] : [bare, ''];
  const digits = digitsOf(whole) ?? refuse('This amount cannot be read. Write it like 1234.5.');
  if (fraction.length > places) refuse(tooFine);
  return bounded(digits + fraction.padEnd(places, '0'));
}

/** Ada as lovelace. */
export function readAda(text: string): Amount {
  const bare = figures(plain(text).replace(/^\s*t?₳|(t?₳|t?ada)\s*$/i, ''));
  return readDecimal(bare, ADA_PLACES, 'Ada has only six decimal places.');
}

/** A token's quantity in its smallest units. The text is in whole tokens, or in that unit if `decimals` are unknown. */
export function readQuantity(text: string, decimals: number | null = null): Amount {
  const bare = figures(plain(text));
  if (decimals) return readDecimal(bare, decimals, `This token has only ${counted(decimals, 'decimal place')}.`);
  const digits = /^\d*\.\d*$/.test(bare) ? undefined : digitsOf(bare);
  const advice = decimals === 0 ? ': this token has no decimal places' : " of the token's smallest units";
  return bounded(digits ?? refuse(`Write a whole number${advice}.`));
}

/** Lovelace as the shortest text that `readAda` reads back. */
export const adaText = (lovelace: Amount | bigint) => formatAda(lovelace, { trimmed: true });
