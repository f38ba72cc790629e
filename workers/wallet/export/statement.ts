// An account's history over a span of time, from which every export is written (docs/reference/history.md). It is also
// the JSON export, so fields may be added, but none changes or goes for as long as `version` stays.
import { printable } from '../../base/printable';
import type { Amount, Assets, OwnerKind } from '../../protocol/types';
import { formatAda } from '../ada';
import type { TimeZone } from '../days';
import { wholePhrases } from '../governance-text';
import { Holdings } from '../holdings';
import { messageText } from '../message';
import { fingerprint } from '../tokens/asset-name';
import type { TokenInfo, Tokens, TokenSource } from '../tokens/tokens-api';
import { labelAfterName, tokensText, unitOf, withCautions } from '../tokens/wording';
import type { Account, AccountHistory, Row, RowKind } from '../wallet-api';
import { exportScopeOf, type ExportFilter, type ExportOptions, type ExportScope } from './options';
import { earnedEpoch, tipTime } from './values';
import { exportWarnings } from './warnings';

/** Ada with a point and all six decimals. */
type Ada = string;

export interface StatementToken {
  /** `policyHex.nameHex`. */
  asset: string;
  fingerprint: string;
  /** Null unless it is printable text. A name that is unverified, or could pass for another, says so in brackets. */
  name: string | null;
  /** Likewise. */
  ticker: string | null;
  /** Always in the token's smallest unit. */
  quantity: Amount;
  /** The same in whole tokens, such as "25.5", or in the smallest unit if `decimals` is null. */
  amount: string;
  decimals: number | null;
  /** Who says that it has those decimals. */
  decimalsSource: TokenSource | null;
  /** The unit of `amount`, in words. */
  unit: string;
}

export interface StatementBalance {
  ada: Ada;
  tokens: StatementToken[];
}

export interface StatementRow {
  /** In UTC. */
  time: string;
  /** The same moment in the statement's `timeZone`, with its offset. Absent if no zone was given. */
  localTime?: string;
  kind: RowKind;
  id: string;
  epoch: number;
  slot: number;
  earnedEpoch: number | null;
  net: Ada;
  amount: Ada;
  fee: Ada;
  deposit: Ada;
  refund: Ada;
  withdrawn: Ada;
  balance: Ada;
  /** `quantity` and `amount` are the change. `balance` is in the smallest unit. */
  tokens: (StatementToken & { balance: Amount })[];
  recipients: string[];
  label: string | null;
  message: string | null;
  /** Its votes, proposals and DRep certificates with their anchors, its metadata's labels and its datums. Absent if none. */
  details?: string;
}

export interface Statement {
  format: 'perdix-history';
  version: 1;
  networkMagic: number;
  currency: 'ADA' | 'tADA';
  /** What kind of ID was exported. Only an `account` is a wallet's own money: `warnings` says how the others differ. */
  ownerKind: OwnerKind;
  from: string | null;
  to: string | null;
  timeZone: string;
  /** Null if `rows` has every row from `from` to `to`. */
  filter: ExportFilter | null;
  /** The time of the newest block that was checked. */
  asOf: string;
  /** Set while the figures rest on a snapshot that is not proven yet. `warnings` then says on whose word. */
  provisional?: true;
  /** Why it may not be the whole truth, in sentences. */
  warnings: string[];
  /** With the rows' changes, `opening` adds up to `closing`, unless a `filter` left some rows out. */
  opening: StatementBalance;
  rows: StatementRow[];
  closing: StatementBalance;
}

/** A statement whose rows are made as they are read, which can be done once. */
export type LazyStatement = Omit<Statement, 'rows'> & { rows: Iterable<StatementRow> };

const iso = (time: number) => new Date(time).toISOString();

type TokensIn = (assets: Assets) => StatementToken[];

/** Each token is looked up once, so a file gives it one unit throughout, and a fingerprint is hashed once. */
function tokensOf(tokens: Tokens): TokensIn {
  const known = new Map<string, { info: TokenInfo; named: Pick<StatementToken, 'fingerprint' | 'name' | 'ticker'> }>();
  function lookUp(asset: string) {
    const info = tokens.info(asset);
    const { name, ticker } = info;
    const label = labelAfterName(info);
    const named = {
      fingerprint: fingerprint(asset),
      name: name && withCautions(label === undefined ? name : `${name} (${label})`, info),
      ticker: ticker && withCautions(ticker, info),
    };
    return { info, named };
  }
  return (assets) =>
    Object.entries(assets)
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .map(([asset, quantity]) => {
        if (!known.has(asset)) known.set(asset, lookUp(asset));
        const { info, named } = known.get(asset)!;
        return {
          asset,
          ...named,
          quantity,
          amount: tokensText(quantity, info),
          decimals: info.decimals,
          decimalsSource: info.sources.decimals ?? null,
          unit: unitOf(info),
        };
      });
}

/** `held` includes the row. */
function describe(row: Row, held: Holdings, zone: TimeZone | null, tokensIn: TokensIn): StatementRow {
  const details = row.transaction && printable(wholePhrases(row.transaction).join('. '));
  return {
    time: iso(row.time),
    ...(zone && { localTime: zone.clockAt(row.time) }),
    kind: row.kind,
    id: row.id,
    epoch: row.epoch,
    slot: row.slot,
    earnedEpoch: earnedEpoch(row) ?? null,
    net: formatAda(row.net),
    amount: formatAda(row.amount),
    fee: formatAda(row.fee),
    deposit: formatAda(row.deposit),
    refund: formatAda(row.refund),
    withdrawn: formatAda(row.withdrawn),
    balance: formatAda(row.balance),
    tokens: tokensIn(row.assets).map((token) => ({ ...token, balance: String(held.quantityOf(token.asset)) })),
    recipients: row.transaction?.recipients ?? [],
    label: row.label ? printable(row.label) : null,
    message: messageText(row.transaction?.message) || null,
    ...(details && { details }),
  };
}

function* rowsOf(history: AccountHistory, scope: ExportScope, tokensIn: TokensIn): Generator<StatementRow> {
  const { from = -Infinity, to, zone, filter } = scope;
  const range = { from, to, oldestFirst: true };
  const held = new Holdings().add(history.heldBefore(from));
  const query = filter && { ...range, text: filter.text ?? undefined, kinds: filter.kinds ?? undefined };
  const matching = query && history.rows(query)[Symbol.iterator]();
  let match = matching?.next();
  for (const row of history.rows(range)) {
    if (match?.done) return;
    // A row that is left out still counts in the balances of later ones.
    held.add({ lovelace: row.net, assets: row.assets });
    if (match && match.value.id !== row.id) continue;
    yield describe(row, held, zone, tokensIn);
    match = matching?.next();
  }
}

/** It holds for the account as it is now, however late its rows are read. */
export function statementOf(account: Account, options?: ExportOptions): LazyStatement {
  const scope = exportScopeOf(options);
  const { from = -Infinity, to = Infinity, zone, filter } = scope;
  const [history, tokensIn] = [account.history(), tokensOf(account.tokens)];
  function balanceAt(time: number): StatementBalance {
    const { lovelace, assets } = history.heldBefore(time);
    return { ada: formatAda(lovelace), tokens: tokensIn(assets) };
  }
  return {
    format: 'perdix-history',
    version: 1,
    networkMagic: account.parameters.magic,
    currency: account.parameters.networkId === 1 ? 'ADA' : 'tADA',
    ownerKind: account.kind,
    from: scope.from === undefined ? null : iso(from),
    to: scope.to === undefined ? null : iso(to),
    timeZone: zone?.name ?? 'UTC',
    filter: filter && { ...filter, text: filter.text && printable(filter.text) },
    asOf: iso(tipTime(account.parameters)),
    ...(account.provisional && { provisional: true }),
    warnings: exportWarnings(account, scope),
    opening: balanceAt(from),
    rows: rowsOf(history, scope, tokensIn),
    closing: balanceAt(to),
  };
}
