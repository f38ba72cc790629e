// What a row of a history can be found by: all that the page shows of it, and the whole of each identifier.
import { deedsOf } from './governance-text';
import { messageText } from './message';
import { namedFigures, phrasesOf, titleOf, TOKENS_IN_A_ROW, type DelegateNames, type Movement } from './movement';
import { formatInteger, formatTime } from './shown';
import { fingerprint, tokenName } from './tokens/asset-name';
import type { Tokens } from './tokens/tokens-api';
import { cautionsOf, formatTokens, labelAfterName, tokensText } from './tokens/wording';

export interface RowText {
  /** What people wrote: its message and its tokens' names. */
  written: string;
  /** What the page says about it, amounts of ada apart. */
  shown: string;
  ids: string[];
  /** Each is negative if it left the account. */
  lovelace: bigint[];
  /** The same for tokens, as `tokensText` writes them. */
  quantities: string[];
}

/** Evens out what a reader does not tell apart: case, width, invisible characters, and kinds of space, dash and quote. */
export function folded(text: string): string {
  // Most of a row's text is plain words, and a search of a long history folds millions of them.
  if (!/[^ -~]| {2}/.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[−\p{Pd}]/gu, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/\s+/g, ' ');
}

const lines = (texts: (string | undefined)[]) => texts.map((text) => folded(text ?? '')).join('\n');

function read(row: Movement, known: Tokens): RowText {
  const { id, kind, time, net, amount = '0', fee = '0', deposit = '0', refund = '0', withdrawn, transaction } = row;
  const tokens = Object.entries(row.assets).map(([asset, quantity]) => ({
    ...known.info(asset),
    quantity,
    own: tokenName(asset.split('.')[1] ?? ''),
  }));
  const chips = tokens.map((token) => {
    const { quantity, ticker, name, own } = token;
    const label = labelAfterName(token);
    const called = ticker ?? name ?? (own.spelling === 'hex' ? `hex ${own.name}` : 'no name');
    const parts = [formatTokens(quantity, token, true), called, label !== undefined && `(${label})`];
    return [...parts, ...cautionsOf(token)].filter(Boolean).join(' ');
  });
  const uncounted = tokens.length - TOKENS_IN_A_ROW;
  const delegates = transaction?.certificates.flatMap(({ pool, drep }) => [pool ?? '', drep ?? '']) ?? [];
  const deeds = deedsOf(transaction ?? {});
  const parts = [BigInt(amount), -BigInt(fee), -BigInt(deposit), BigInt(refund), BigInt(withdrawn)];
  return {
    // A long message is cut into lines of 64 bytes, also in the middle of a word.
    written: lines([
      messageText(transaction?.message),
      transaction?.message?.join(''),
      ...deeds.map(({ anchor }) => anchor?.url),
      ...tokens.flatMap(({ name, ticker, own }) => [name ?? '', ticker ?? '', own.name]),
    ]),
    shown: lines([
      ...[
        titleOf(row),
        kind,
        formatTime(time),
        ...phrasesOf(row),
        ...namedFigures(row).map(([name]) => name),
        ...chips,
      ],
      uncounted > 0 ? `and ${formatInteger(uncounted)} more` : undefined,
    ]),
    ids: [
      ...[id, ...(transaction?.recipients ?? []), ...delegates],
      ...deeds.flatMap(({ action, by, anchor }) => [action, by, anchor?.hash].filter((it) => it !== undefined)),
      ...tokens.flatMap(({ asset }) => [asset, asset.replace('.', ''), fingerprint(asset)]),
    ].map((identifier) => identifier.toLowerCase()),
    lovelace: [BigInt(net), ...parts.filter((part) => part !== 0n)],
    quantities: tokens.map((token) => tokensText(token.quantity, token)),
  };
}

/** A row's text lasts for as long as its page of transactions stays unpacked. */
const texts = new WeakMap<object, { text: RowText; revision: number }>();

/** Fingerprints are hashes, so a row's text is made again only if its tokens may be called differently. */
export function textOf(row: Movement, tokens: Tokens): RowText {
  const key = row.transaction ?? row;
  const known = texts.get(key);
  if (known && (known.revision === tokens.revision || known.text.quantities.length === 0)) return known.text;
  const text = read(row, tokens);
  texts.set(key, { text, revision: tokens.revision });
  return text;
}

/**
 * The names of those to whom a row delegates, and the titles of its actions. They may arrive after the row, so they are not
 * part of its kept text.
 */
export function delegatesIn({ transaction }: Movement, names: DelegateNames | undefined): string[] {
  const found = (transaction?.certificates ?? []).flatMap(({ pool, drep }) => {
    const [ofPool, ofDRep] = [pool ? names?.pool(pool) : undefined, drep ? names?.drep(drep) : undefined];
    return [ofPool?.ticker, ofPool?.name, ofDRep?.name];
  });
  const titles = deedsOf(transaction ?? {}).map(({ action }) => action && names?.action(action)?.title);
  return [...found, ...titles].filter((name) => name !== undefined);
}
