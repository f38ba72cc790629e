// The exports, by the names that the page and the command offer. Each is written in pieces, so its memory does not grow
// with the history.
import type { Account } from '../wallet-api';
import { csvLines } from './csv';
import { jsonLines } from './json';
import { koinlyLines } from './koinly';
import type { ExportOptions } from './options';
import { statementOf, type LazyStatement } from './statement';

/** In characters. */
const PIECE_SIZE = 1 << 18;

export type ExportFormat = 'csv' | 'koinly' | 'json';

interface Format {
  lines(statement: LazyStatement, options?: ExportOptions): Iterable<string>;
  extension: string;
  type: string;
}

export const EXPORT_FORMATS: Record<ExportFormat, Format> = {
  csv: { lines: csvLines, extension: 'csv', type: 'text/csv' },
  koinly: { lines: koinlyLines, extension: 'koinly.csv', type: 'text/csv' },
  json: { lines: (statement) => jsonLines(statement), extension: 'json', type: 'application/json' },
};

/** Joins lines into pieces that are worth a write each. */
export function* inPieces(lines: Iterable<string>): Generator<string> {
  let [piece, size]: [string[], number] = [[], 0];
  for (const line of lines) {
    piece.push(line);
    size += line.length;
    if (size < PIECE_SIZE) continue;
    yield piece.join('');
    [piece, size] = [[], 0];
  }
  if (size > 0) yield piece.join('');
}

/** The file's text, of the account as it is now. Each piece is made when it is asked for. */
export const exportInPieces = (account: Account, format: ExportFormat, options?: ExportOptions): Iterable<string> =>
  inPieces(EXPORT_FORMATS[format].lines(statementOf(account, options), options));

const whole = (format: ExportFormat) => (account: Account, options?: ExportOptions) =>
  [...exportInPieces(account, format, options)].join('');

export const exportCsv = whole('csv');
export const exportKoinly = whole('koinly');
export const exportJson = whole('json');
