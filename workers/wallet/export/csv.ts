// The history as a table. Ada and tokens have separate columns, so the plain sum of `net_ada` is the balance.
import { tokensText } from '../tokens/wording';
import type { ExportOptions } from './options';
import type { LazyStatement, StatementRow } from './statement';
import { table, type Line } from './table';

const COLUMNS = {
  time_utc: 'text',
  kind: 'text',
  id: 'text',
  net_ada: 'number',
  amount_ada: 'number',
  fee_ada: 'number',
  deposit_ada: 'number',
  refund_ada: 'number',
  withdrawn_ada: 'number',
  balance_ada: 'number',
  token_name: 'text',
  token_net: 'number',
  token_balance: 'number',
  token_fingerprint: 'text',
  token_id: 'text',
  epoch: 'number',
  earned_epoch: 'number',
  slot: 'number',
  recipients: 'text',
  label: 'text',
  message: 'text',
  note: 'text',
} as const;

const LOCAL_TIME = { time_local: 'text' } as const;

/** New columns go at the end, so that a program which counts the earlier ones still finds them. */
const LATER_COLUMNS = {
  token_ticker: 'text',
  token_unit: 'text',
  token_decimals: 'number',
  token_net_smallest: 'number',
} as const;

type CsvLine = Line<typeof COLUMNS & typeof LOCAL_TIME & typeof LATER_COLUMNS>;

const tokenCells = (token: StatementRow['tokens'][number]): CsvLine => ({
  token_name: token.name,
  token_ticker: token.ticker,
  token_net: token.amount,
  token_balance: tokensText(token.balance, token),
  token_unit: token.unit,
  token_decimals: token.decimals,
  token_net_smallest: token.quantity,
  token_fingerprint: token.fingerprint,
  token_id: token.asset,
});

/** One for its ada, and one for each token. */
function linesOf(row: StatementRow): CsvLine[] {
  const { time, kind, id, epoch, slot, balance, label } = row;
  const shared = { time_utc: time, time_local: row.localTime, kind, id, epoch, slot, balance_ada: balance, label };
  const ada = {
    net_ada: row.net,
    amount_ada: row.amount,
    fee_ada: row.fee,
    deposit_ada: row.deposit,
    refund_ada: row.refund,
    withdrawn_ada: row.withdrawn,
    earned_epoch: row.earnedEpoch,
    recipients: row.recipients.join(' '),
    message: row.message,
    note: row.details,
  };
  return [ada, ...row.tokens.map(tokenCells)].map((cells) => Object.assign(cells, shared));
}

/** What was held before a range began, so that its lines add up to their balances. Filtered lines cannot add up. */
function broughtForward({ from, opening, filter }: LazyStatement): CsvLine[] {
  if (from === null || filter) return [];
  const shared = { time_utc: from, kind: 'broughtForward', balance_ada: opening.ada };
  const tokens = opening.tokens.map((token) => tokenCells({ ...token, balance: token.quantity }));
  return [{ net_ada: opening.ada }, ...tokens].map((cells) => ({ ...shared, ...cells }));
}

function* allLines(statement: LazyStatement): Generator<CsvLine> {
  const first = broughtForward(statement);
  yield* first;
  let time = first[0]?.time_utc ?? statement.asOf;
  for (const row of statement.rows) {
    yield* linesOf(row);
    time = row.time;
  }
  for (const note of statement.warnings)
    yield { time_utc: time, balance_ada: statement.closing.ada, kind: 'warning', note };
}

export const csvLines = (statement: LazyStatement, options?: ExportOptions) =>
  table({ ...COLUMNS, ...(options?.timeZone !== undefined && LOCAL_TIME), ...LATER_COLUMNS }, allLines(statement));
