// A balance and its history, for people.
import { MAY_LACK_TRANSACTIONS, provisionalStart } from '../../workers/client';
import type { History, HistoryEntry, Status } from '../../workers/protocol';
import { formatTokens, unitOf, withCautions, type Tokens } from '../../workers/wallet';
import { describeAge } from './status';
import { ada, fields, number, table, time } from './text';

const CREDIT_NAMES = {
  poolDepositRefund: 'pool deposit refund',
  instantReward: 'instant reward',
  treasuryWithdrawal: 'treasury withdrawal',
  proposalRefund: 'proposal refund',
};

function notesOn({ valid, assets, withdrawn }: HistoryEntry): string {
  const tokens = Object.keys(assets).length;
  const notes = [
    !valid && 'a script failed, and collateral was taken',
    BigInt(withdrawn) > 0n && `withdrew ${ada(withdrawn)} of rewards`,
    tokens > 0 && (tokens === 1 ? '1 token' : `${number(tokens)} tokens`),
  ];
  return notes.filter(Boolean).join('; ');
}

/** Nothing, if there are no rows. */
const section = (head: string[], rows: string[][], alignment: string) =>
  rows.length > 0 ? [table([head, ...rows], alignment)] : [];

function caveatsOf(
  { missingBefore, mayLackAddresses, mayLackTransactions }: History,
  isProvisional: boolean,
): string[] {
  const caveats = [
    missingBefore !== undefined && `Transactions before slot ${number(missingBefore)} are missing.`,
    mayLackAddresses && 'Funds beyond a long run of emptied addresses may not be counted.',
    mayLackTransactions && MAY_LACK_TRANSACTIONS,
  ].filter(Boolean);
  const remedy = isProvisional
    ? 'They arrive with the proof, which "perdix sync" runs.'
    : '"perdix rescan" finds them.';
  return caveats.length > 0 ? [`Warning: ${caveats.join(' ')} ${remedy}`] : [];
}

export function describeHistory(id: string, history: History, status: Status, known: Tokens): string {
  const isProvisional = provisionalStart(status) !== null;
  const { asOf, transactions, rewards = [], otherCredits = [] } = history;
  const summary = fields([
    ['Balance', `${ada(history.lovelace)} ada${isProvisional ? ' (provisional)' : ''}`],
    ['As of', asOf ? `${describeAge(asOf.time)} (slot ${number(asOf.slot)})` : 'genesis: the store has no block yet'],
    ['Unspent outputs', number(history.utxos)],
    ['Transactions', number(transactions.length)],
    ['Reward balance', history.rewardBalance && `${ada(history.rewardBalance)} ada`],
    ['Stake address', history.stakeAddress],
    ['Pool', history.pool],
    ['DRep', history.drep],
  ]);
  const tokens = Object.entries(history.assets).map(([asset, quantity]) => {
    const info = known.info(asset);
    return [asset, formatTokens(quantity, info), unitOf(info), withCautions(info.ticker ?? info.name ?? '', info)];
  });
  const credits = [
    ...rewards.map(({ earnedEpoch, lovelace }) => [String(earnedEpoch), ada(lovelace), 'reward']),
    ...otherCredits.map(({ epoch, lovelace, kind }) => [String(epoch), ada(lovelace), CREDIT_NAMES[kind]]),
  ];
  const entries = transactions.map((entry) => [
    time(entry.time),
    number(entry.slot),
    ada(entry.lovelace, { signed: true }),
    entry.id,
    notesOn(entry),
  ]);
  return [
    `${id}\n${summary}`,
    ...caveatsOf(history, isProvisional),
    ...section(['Token', 'Quantity', 'Counted in', 'Name'], tokens, 'lrll'),
    ...section(['Epoch', 'Ada', 'Credited as'], credits, 'rrl'),
    ...section(['Time', 'Slot', 'Ada', 'Transaction', ''], entries, 'lrrll'),
  ].join('\n\n');
}
