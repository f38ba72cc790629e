// The history in the sent, received and fee columns of Koinly's universal layout, which other tax tools also import.
import { NOT_A_WALLET } from '../not-a-wallet';
import type { LazyStatement, StatementRow, StatementToken } from './statement';
import { table, type Line } from './table';

const COLUMNS = {
  Date: 'text',
  'Sent Amount': 'number',
  'Sent Currency': 'text',
  'Received Amount': 'number',
  'Received Currency': 'text',
  'Fee Amount': 'number',
  'Fee Currency': 'text',
  Label: 'text',
  Description: 'text',
  TxHash: 'text',
} as const;

type KoinlyLine = Line<typeof COLUMNS>;

const isZero = (amount: string) => !/[1-9]/.test(amount);
const sent = (amount: string, currency: string): KoinlyLine => ({ 'Sent Amount': amount, 'Sent Currency': currency });

function moved(change: string, currency: string): KoinlyLine[] {
  if (isZero(change)) return [];
  if (change.startsWith('-')) return [sent(change.slice(1), currency)];
  return [{ 'Received Amount': change, 'Received Currency': currency }];
}

/** A token's currency is its fingerprint: by its name, it could pass for any coin. */
function movementsOf(row: StatementRow, currency: string): KoinlyLine[] {
  const tokens = row.tokens.flatMap((token) => moved(token.amount, token.fingerprint));
  const changes = [...moved(row.amount, currency), ...tokens];
  const [first, second] = changes;
  // With more than one thing on a side, pairing them would be a guess.
  const pair = row.kind === 'traded' && changes.length === 2 && !first?.['Sent Amount'] !== !second?.['Sent Amount'];
  return [
    ...(pair ? [{ ...first, ...second }] : changes),
    ...moved(`-${row.deposit}`, currency).map((line) => ({ ...line, Description: 'deposit' })),
    ...moved(row.refund, currency).map((line) => ({ ...line, Description: 'refund' })),
  ];
}

/** The layout has no column for a token's name or unit. */
function tokenNotes(line: KoinlyLine, tokens: Map<unknown, StatementToken>): string[] {
  return [line['Sent Currency'], line['Received Currency']].flatMap((currency) => {
    const token = tokens.get(currency);
    return token ? [`${token.ticker ?? token.name ?? token.fingerprint} in ${token.unit}`] : [];
  });
}

function linesOf(row: StatementRow, { currency, ownerKind, provisional }: LazyStatement): KoinlyLine[] {
  const lines = movementsOf(row, currency);
  if (!isZero(row.fee)) {
    const fee = { 'Fee Amount': row.fee, 'Fee Currency': currency };
    // A line cannot have a fee alone.
    lines[0] = lines[0] ? { ...lines[0], ...fee } : { ...sent(row.fee, currency), Label: 'cost' };
  }
  // A tax tool shows each line by itself, so each one whose owner is in doubt says so. A reward's owner never is.
  const doubt = row.kind === 'reward' ? null : NOT_A_WALLET[ownerKind]?.title;
  const notes = [row.label, row.message, row.details, doubt, provisional && 'provisional'];
  const tokens = new Map(row.tokens.map((token) => [token.fingerprint, token]));
  return lines.map((line) => ({
    // Koinly wants UTC, wherever its user lives.
    Date: `${row.time.slice(0, 10)} ${row.time.slice(11, 19)} UTC`,
    Label: row.kind === 'reward' ? 'reward' : null,
    TxHash: row.id,
    ...line,
    Description: [line.Description ?? row.kind, ...tokenNotes(line, tokens), ...notes].filter(Boolean).join(' | '),
  }));
}

function* allLines(statement: LazyStatement): Generator<KoinlyLine> {
  // An importer takes no line without an amount, so the warnings go with the first that has one.
  let warning = statement.warnings.length > 0 ? `WARNING: ${statement.warnings.join(' ')}` : undefined;
  for (const row of statement.rows) {
    for (const line of linesOf(row, statement)) {
      yield warning ? { ...line, Description: `${warning} | ${line.Description}` } : line;
      warning = undefined;
    }
  }
  if (warning) yield { Description: warning };
}

export const koinlyLines = (statement: LazyStatement) => table(COLUMNS, allLines(statement));
