// Which rows of a history a query asks for. The text is cut into terms, and a row must match every one. A term is a
// day, an epoch, a number with or without "ada", or any other word.
import { formatAda } from './ada';
import type { Contact } from './contacts';
import { contactAt, type DelegateNames, type Movement } from './movement';
import { delegatesIn, folded, textOf, type RowText } from './row-text';
import { magnitude } from './shown';
import type { Tokens } from './tokens/tokens-api';
import { adaText, readAda } from './typed-amount';
import type { RowQuery } from './wallet-api';

/** `written` has the row's label too, and the names of those to whom it delegates. */
type Term = (row: RowText) => boolean;

/** What comes along when a row is copied, and says nothing lasting about it: confirmations change with each block. */
const IGNORED =
  /(?<=^| )(?:[\d,]+ confirmations?,?|not settled|behind the core tip|immutable|message:|label:|·)(?= |$)/g;

const DAY = String.raw`\d\d? (?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec) \d{4}(?:,(?: \d\d:\d\d)?)?`;
const NUMBER = String.raw`(?<sign>[-+])?(?<symbol>t?₳ ?)?(?<digits>\d[\d,.'_]*)(?<unit> ?t?(?:ada|₳))?`;
const TERM = new RegExp(String.raw`(?:(?<phrase>${DAY}|epoch \d+)|${NUMBER})(?= |$)|\S+`, 'g');

/** Anything shorter turns up by chance in the middle of a hash or an address. */
const SHORTEST_ID_PART = 6;

/** Finds the text where it is not part of a longer number. */
function standingAlone(text: string): RegExp {
  return new RegExp(String.raw`(?<!\d[.,]?)${text.replace(/[.+]/g, '\\$&')}(?![.,]?\d)`);
}

/** Digits with at most a point. A comma before three digits groups thousands, as it does wherever Perdix shows one. */
function plainNumber(digits: string): string | undefined {
  const ungrouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits) ? digits.replaceAll(',', '') : digits;
  if (/^\d+(\.\d*)?$/.test(ungrouped)) return ungrouped;
  try {
    return adaText(readAda(digits));
  } catch {
    return undefined;
  }
}

function inAnId(word: string, ids: string[]): boolean {
  const [head = '', tail] = word.split('...');
  if (head && tail) return ids.some((id) => id.startsWith(head) && id.endsWith(tail));
  return ids.some((id) => (word.length < SHORTEST_ID_PART ? id.startsWith(word) : id.includes(word)));
}

/** An amount of ada is matched as far as it was typed: 8,750 finds 8,750.500000, and 750 does not. */
function numberTerm(typed: string, { sign, symbol, digits = '', unit }: Partial<Record<string, string>>): Term {
  const number = plainNumber(digits);
  const start = number?.includes('.') ? number : `${number}.`;
  const hasSign = (value: bigint) => !sign || value < 0n === (sign === '-');
  const signs = sign ? [sign.replace('+', '')] : ['', '-'];
  const quantity = number?.includes('.') ? number.replace(/\.?0*$/, '') : number;
  const [isAda, literal] = [Boolean(symbol ?? unit), standingAlone(typed)];
  return ({ written, shown, ids, lovelace, quantities }) =>
    lovelace.some((value) => hasSign(value) && formatAda(magnitude(value)).startsWith(start)) ||
    (!isAda && quantities.some((text) => signs.some((it) => text === it + quantity))) ||
    written.includes(typed) ||
    literal.test(shown) ||
    (typed.length >= SHORTEST_ID_PART && inAnId(typed, ids));
}

function wordTerm(typed: string): Term {
  const word = typed.replace(/^["'«(]+|["'»,;)]+$/g, '') || typed;
  return ({ written, shown, ids }) => written.includes(word) || shown.includes(word) || inAnId(word, ids);
}

function termOf({ 0: typed, groups = {} }: RegExpMatchArray): Term {
  if (groups.digits) return numberTerm(typed, groups);
  if (!groups.phrase) return wordTerm(typed);
  const phrase = standingAlone(typed.replace(/,$/, ''));
  return ({ written, shown }) => phrase.test(shown) || phrase.test(written);
}

/** A word by itself may be any part of an identifier or of an amount. */
function partTerm(word: string): Term {
  return ({ ids, lovelace }) =>
    ids.some((id) => id.includes(word)) || lovelace.some((value) => formatAda(value).includes(word));
}

/** Each reading is a list of terms. A row is found if it matches all terms of any one. */
function readingsOf(text: string): Term[][] {
  // Some countries group thousands with spaces, so "4 200" is two numbers or one.
  const spellings = new Set([text, text.replace(/(?<=\d) (?=\d{3}(?!\d))/g, '')]);
  const readings = [...spellings].map((spelling) => [...spelling.matchAll(TERM)].map(termOf));
  return text.includes(' ') ? readings : [...readings, [partTerm(text)]];
}

/** Null if the query takes every row. */
export function rowFilter(
  { text = '', kinds, from, to }: RowQuery,
  tokens: Tokens,
  names?: DelegateNames,
  contacts: Contact[] = [],
): ((row: Movement, label?: string) => boolean) | null {
  const wanted = folded(folded(text).replace(IGNORED, '')).trim();
  if (wanted === '' && !kinds && from === undefined && to === undefined) return null;
  const readings = readingsOf(wanted);
  function matches(row: Movement, label?: string): boolean {
    const own = textOf(row, tokens);
    const paid = row.transaction?.funding === 'own' ? row.transaction.recipients : [];
    const payees = paid.flatMap((address) => contactAt(address, contacts) ?? []);
    const more = [...(label ? [label] : []), ...delegatesIn(row, names), ...payees];
    const found = more.length > 0 ? { ...own, written: [own.written, ...more.map(folded)].join('\n') } : own;
    return readings.some((terms) => terms.every((term) => term(found)));
  }
  return (row, label) =>
    (!kinds || kinds.some((kind) => kind === row.kind)) &&
    row.time >= (from ?? -Infinity) &&
    row.time < (to ?? Infinity) &&
    (wanted === '' || matches(row, label));
}
