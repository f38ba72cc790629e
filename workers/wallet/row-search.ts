// Which rows of a history a query asks for.
import { decimalAda } from './export/values';
import { fingerprint, tokenName } from './tokens';
import type { Row, RowQuery } from './wallet-api';

const folded = (text: string) => text.normalize('NFKC').toLowerCase();

function wordsOf({ id, net, amount, assets, transaction }: Row): string {
  const tokens = Object.keys(assets).flatMap((asset) => [
    asset,
    tokenName(asset.split('.')[1] ?? '').name,
    fingerprint(asset),
  ]);
  const delegates = transaction?.certificates.flatMap(({ pool, drep }) => [pool, drep]) ?? [];
  // A long message is cut into lines of 64 bytes, also in the middle of a word.
  const message = transaction?.message?.join('');
  const words = [id, decimalAda(net), decimalAda(amount), message, ...(transaction?.recipients ?? []), ...tokens];
  return folded([...words, ...delegates].join('\n'));
}

export class RowSearch {
  /** By row id. Fingerprints are hashes, so a row's text is made once. */
  readonly #words = new Map<string, string>();

  /** Null if the query takes every row. */
  filter(
    { text = '', kinds, from, to }: RowQuery,
    labels: ReadonlyMap<string, string>,
  ): ((row: Row) => boolean) | null {
    const wanted = folded(text).match(/\S+/g) ?? [];
    if (wanted.length === 0 && !kinds && from === undefined && to === undefined) return null;
    const has = (row: Row, word: string) =>
      this.#wordsOf(row).includes(word) ||
      folded(labels.get(row.id) ?? '').includes(word) ||
      // Amounts are shown, and so copied, with their thousands grouped.
      (/^[\d,.]*\d,\d{3}[\d,.]*$/.test(word) && this.#wordsOf(row).includes(word.replaceAll(',', '')));
    return (row) =>
      (!kinds || kinds.includes(row.kind)) &&
      row.time >= (from ?? -Infinity) &&
      row.time < (to ?? Infinity) &&
      wanted.every((word) => has(row, word));
  }

  #wordsOf(row: Row): string {
    if (!row.transaction) return wordsOf(row);
    const words = this.#words.get(row.id) ?? wordsOf(row);
    this.#words.set(row.id, words);
    return words;
  }
}
