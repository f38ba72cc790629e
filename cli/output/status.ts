// A store's status and epochs, for people.
import { chainWarnings } from '../../workers/client';
import type { EpochRow, Refusal, Status, Watched } from '../../workers/protocol';
import type { SourceReport, SyncResult } from '../../workers/sync';
import { EXIT } from '../command';
import { describeDisproof, describeStart } from './start';
import { ada, bytes, duration, fields, number, table, time } from './text';

export function describeRefusal({ source, slot, rule, message, block, transaction }: Refusal): string {
  return fields([
    ['Refused', `${rule}, at slot ${number(slot)}`],
    ['Why', message],
    ['Block', block],
    ['Transaction', transaction],
    ['Source', source],
  ]);
}

export function describeAge(tipTime: number): string {
  const seconds = (Date.now() - tipTime) / 1000;
  return `${time(tipTime)}, ${duration(Math.abs(seconds))} ${seconds < 0 ? 'from now' : 'ago'}`;
}

const SOURCE_STATES: Record<SourceReport['state'], string> = {
  asking: 'no answer yet',
  offering: 'offers blocks that are not checked yet',
  serving: 'serving',
  behind: 'behind',
  outweighed: 'outweighed',
  unreachable: 'unreachable',
  setAside: 'set aside',
};

export const describeSource = ({ state, reason }: SourceReport) =>
  SOURCE_STATES[state] + (reason ? `. ${reason.replaceAll('\n', ' ')}` : '');

function describeSources(sources: SourceReport[]): string {
  const rows = sources.map((report) => [report.source, bytes(report.transferred), describeSource(report)]);
  return table([['Source', 'Sent', 'State'], ...rows], 'lrl');
}

export function describeWatched(watched: Watched[]): string {
  if (watched.length === 0) return 'No ID is watched.';
  const history = ({ missingBefore, mayLackTransactions }: Watched) =>
    missingBefore !== null ? `from slot ${number(missingBefore)}` : mayLackTransactions ? 'may lack some' : 'whole';
  return table([['Watched', 'History'], ...watched.map((it) => [it.id, history(it)])], 'll');
}

/** Undefined unless the store itself decides it. */
export const exitCodeOf = ({ start }: Status) => (start?.state === 'disproven' ? EXIT.refused : undefined);

export function describeStatus(status: Status & Partial<SyncResult>): string {
  const { network, tip, tipTime, ranges, verified, seconds, sources } = status;
  const place = (block: Status['coreTip']) =>
    block ? `slot ${number(block.slot)}, height ${number(block.height)}` : undefined;
  const levels = ranges.map(
    (range) => `${range.validation} for slots ${number(range.fromSlot)} to ${number(range.toSlot)}`,
  );
  const summary = fields([
    ['Network', `${network.name} (magic ${network.magic})`],
    [
      'Tip',
      tip
        ? `slot ${number(tip.slot)}, height ${number(tip.height)}, epoch ${status.epoch} (${status.era})`
        : 'no block yet',
    ],
    ['Tip hash', tip?.hash],
    ['Tip time', tipTime === null ? undefined : describeAge(tipTime)],
    ['Core tip', place(status.coreTip)],
    ['Immutable tip', place(status.immutableTip)],
    ['Start', status.start ? describeStart(status.start) : undefined],
    ['Validation', levels.join('; ') || undefined],
    [
      'Verified',
      `${number(verified.vrfProofs)} VRF proofs, ${number(verified.headerSignatures)} header signatures, ` +
        `${number(verified.witnesses)} witnesses, ${number(verified.scripts)} scripts`,
    ],
    [
      'Chain',
      `${number(status.blocks)} blocks, ${number(status.transactions)} transactions, ${bytes(status.chainBytes)}`,
    ],
    ['Unspent', `${number(status.utxos)} outputs, ${ada(status.utxoLovelace)} ada`],
    ['Store', `${bytes(status.storeBytes)} (${status.keeping})`],
    ['Damage', status.damage ?? undefined],
    ['Took', seconds === undefined ? undefined : `${duration(seconds)} (threads: ${status.threads})`],
  ]);
  return [
    summary,
    ...(sources ? [describeSources(sources)] : []),
    ...(status.start?.report ? [describeDisproof(status.start.report)] : []),
    ...status.refused.map(describeRefusal),
    ...chainWarnings(status).map(({ message }) => `Warning: ${message}`),
  ].join('\n\n');
}

export function describeEpochs(epochs: EpochRow[]): string {
  const head = [
    'Epoch',
    'Era',
    'Protocol',
    'Blocks',
    'Txs',
    'Fees',
    'Reserves',
    'Treasury',
    'Active stake',
    'Pools',
    'Nonce',
  ];
  const rows = epochs.map((row) => [
    String(row.epoch),
    row.era,
    String(row.protocolMajor),
    number(row.blocks),
    number(row.transactions),
    ...[row.fees, row.reserves, row.treasury, row.activeStake].map((lovelace) => ada(lovelace)),
    number(row.poolCount),
    row.nonce ? `${row.nonce.slice(0, 12)}…` : '',
  ]);
  const partial = epochs.find((row) => row.partial);
  const notes = [
    "Amounts are in ada. --json has whole nonces, and each pool's stake.",
    ...(partial ? [`The blocks, transactions and fees of epoch ${partial.epoch} count from the snapshot on.`] : []),
  ];
  return `${table([head, ...rows], 'rlrrrrrrrrl')}\n\n${notes.join('\n')}`;
}
