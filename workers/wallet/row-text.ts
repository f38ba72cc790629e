// What a row of a history can be found by: all that the page shows of it, and the whole of each identifier.
import { messageText } from './message';
import { namedFigures, phrasesOf, titleOf, TOKENS_IN_A_ROW, type DelegateNames, type Movement } from './movement';
import { formatInteger, formatTime } from './shown';
import { fingerprint, tokenName } from './tokens';

export interface RowText {
  /** What people wrote: its message and its tokens' names. */
  written: string;
  /** What the page says about it, amounts of ada apart. */
  shown: string;
  ids: string[];
  /** Each is negative if it left the account. */
  lovelace: bigint[];
  quantities: bigint[];
}

/** Evens out what a reader does not tell apart: case, width, invisible characters, and kinds of space, dash and quote. */
export const folded = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[−\p{Pd}]/gu, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/\s+/g, ' ');

const lines = (texts: (string | undefined)[]) => texts.map((text) => folded(text ?? '')).join('\n');

function read(row: Movement): RowText {
  const { id, kind, time, net, amount = '0', fee = '0', deposit = '0', refund = '0', withdrawn, transaction } = row;
  const tokens = Object.entries(row.assets).map(([asset, quantity]) => ({
    asset,
    quantity: BigInt(quantity),
    ...tokenName(asset.split('.')[1] ?? ''),
  }));
  const chips = tokens.map(({ quantity, name, spelling, label }) => {
    const shown = { text: label === undefined ? name : `${name} (${label})`, hex: `hex ${name}`, empty: 'no name' };
    return `${formatInteger(quantity, true)} ${shown[spelling]}`;
  });
  const uncounted = tokens.length - TOKENS_IN_A_ROW;
  const delegates = transaction?.certificates.flatMap(({ pool, drep }) => [pool ?? '', drep ?? '']) ?? [];
  const parts = [BigInt(amount), -BigInt(fee), -BigInt(deposit), BigInt(refund), BigInt(withdrawn)];
  return {
    // A long message is cut into lines of 64 bytes, also in the middle of a word.
    written: lines([
      messageText(transaction?.message),
      transaction?.message?.join(''),
      ...tokens.map(({ name }) => name),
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
      ...tokens.flatMap(({ asset }) => [asset, asset.replace('.', ''), fingerprint(asset)]),
    ].map((identifier) => identifier.toLowerCase()),
    lovelace: [BigInt(net), ...parts.filter((part) => part !== 0n)],
    quantities: tokens.map(({ quantity }) => quantity),
  };
}

/** Rows are made again whenever the history grows, but their transactions are kept until a rollback. */
const known = new WeakMap<object, RowText>();

/** Fingerprints are hashes, so a row's text is made only once. */
export function textOf(row: Movement): RowText {
  const key = row.transaction ?? row;
  let text = known.get(key);
  if (!text) known.set(key, (text = read(row)));
  return text;
}

/** The names of those to whom a row delegates. They may arrive after the row, so they are not part of its kept text. */
export function delegatesIn({ transaction }: Movement, names: DelegateNames | undefined): string[] {
  const found = (transaction?.certificates ?? []).flatMap(({ pool, drep }) => {
    const [ofPool, ofDRep] = [pool ? names?.pool(pool) : undefined, drep ? names?.drep(drep) : undefined];
    return [ofPool?.ticker, ofPool?.name, ofDRep?.name];
  });
  return found.filter((name) => name !== undefined);
}
