// The project's targets for speed and size, and how a run stands against them.
import { figureAt, type Results } from '../results';
import { showAmount } from './format';

interface Target {
  label: string;
  path: string;
  unit: string;
  rule: 'at most' | 'under' | 'at least';
  limit: number;
  /** Whether a run is of the kind that the limit is set for. Every run is, unless this is given. */
  appliesTo?(results: Results): boolean;
}

const native = ({ yardstick }: Results) => yardstick.library === 'sodium-native';
const previewOnTwoCores = (run: Results) => native(run) && run.chain.kind === 'preview' && run.machine.cores === 2;
const fullSize = ({ scale }: Results) => scale === 1;
const nativeAtFullSize = (run: Results) => native(run) && fullSize(run);

// prettier-ignore
const TARGETS: Target[] = [
  { label: 'A whole sync at full', path: 'sync/full/verifyTimes', unit: 'verify-times', rule: 'at most', limit: 52_000, appliesTo: previewOnTwoCores },
  { label: 'The same from Mithril', path: 'sync/mithril/verifyTimes', unit: 'verify-times', rule: 'at most', limit: 70_000, appliesTo: previewOnTwoCores },
  { label: 'Efficiency on two threads', path: 'threads/2/efficiency', unit: '%', rule: 'at least', limit: 90 },
  { label: "The sequential path's share", path: 'threads/1/sequential', unit: '%', rule: 'under', limit: 4 },
  { label: 'A mainnet witness, batched', path: 'witnesses/all/verifyTimes', unit: 'verify-times', rule: 'at most', limit: 0.6, appliesTo: native },
  { label: 'Babbage and Conway, a thread', path: 'mainnet/recent/scaled', unit: 'MB/s', rule: 'at least', limit: 70, appliesTo: native },
  { label: 'Their mirror, to the raw blocks', path: 'mirror/all/share', unit: '%', rule: 'at most', limit: 25 },
  { label: 'What wallets need of it at consensus', path: 'mirror/wallets/share', unit: '%', rule: 'at most', limit: 15 },
  { label: "Mainnet's transactions with scripts", path: 'scriptTxs/mainnet/verifyTimes', unit: 'verify-times', rule: 'at most', limit: 4570, appliesTo: native },
  { label: 'Blocks from a far relay', path: 'relay/conway/speed', unit: 'MB/s', rule: 'at least', limit: 25 },
  { label: 'Catching up an epoch, to its share', path: 'incremental/1/ratio', unit: '×', rule: 'at most', limit: 1.3 },
  { label: 'Reopening to a first answer', path: 'reopen/first/total', unit: 'ms', rule: 'under', limit: 1000 },
  { label: "A large wallet's first page of history", path: 'wallet/history/time', unit: 'ms', rule: 'at most', limit: 10, appliesTo: fullSize },
  { label: 'Its summary', path: 'wallet/summary/time', unit: 'ms', rule: 'at most', limit: 35, appliesTo: fullSize },
  { label: 'The list of wallets', path: 'wallet/list/time', unit: 'ms', rule: 'at most', limit: 35, appliesTo: fullSize },
  { label: 'Drafting and signing a payment', path: 'wallet/payment/time', unit: 'ms', rule: 'at most', limit: 80, appliesTo: fullSize },
  { label: 'A new address', path: 'wallet/newAddress/time', unit: 'ms', rule: 'at most', limit: 2, appliesTo: fullSize },
  { label: 'Checking an address', path: 'wallet/addressCheck/time', unit: 'ms', rule: 'at most', limit: 1, appliesTo: fullSize },
  { label: "The sync's progress", path: 'wallet/progress/time', unit: 'ms', rule: 'at most', limit: 1, appliesTo: fullSize },
  { label: 'Restoring a large wallet', path: 'restore/restore/time', unit: 's', rule: 'under', limit: 15, appliesTo: fullSize },
  { label: 'Peak memory with a busy wallet, an archive', path: 'busyWallet/archive/resident', unit: 'MB', rule: 'under', limit: 1000, appliesTo: fullSize },
  { label: 'Reopening it', path: 'busyWalletAgain/archive/reopen', unit: 'ms', rule: 'at most', limit: 1000, appliesTo: fullSize },
  { label: 'Its refresh after a fork, to that after a block', path: 'busyWalletAgain/archive/forkRatio', unit: '×', rule: 'at most', limit: 2, appliesTo: fullSize },
  { label: 'Peak memory with a busy wallet, wallets only', path: 'busyWallet/wallet/resident', unit: 'MB', rule: 'under', limit: 1000, appliesTo: fullSize },
  { label: 'Reopening it', path: 'busyWalletAgain/wallet/reopen', unit: 'ms', rule: 'at most', limit: 1000, appliesTo: fullSize },
  { label: 'Its refresh after a fork, to that after a block', path: 'busyWalletAgain/wallet/forkRatio', unit: '×', rule: 'at most', limit: 2, appliesTo: fullSize },
  { label: "Peak memory on the report's state", path: 'report/full/resident', unit: 'MB', rule: 'at most', limit: 1000, appliesTo: fullSize },
  { label: 'Peak memory on the larger state', path: 'large/full/resident', unit: 'MB', rule: 'under', limit: 2000, appliesTo: fullSize },
  { label: 'A full block at the tip', path: 'tip/full/median', unit: 'ms', rule: 'at most', limit: 44, appliesTo: fullSize },
  { label: 'The long chain for wallets, a thread', path: 'long/wallet/scaled', unit: 'MB/s', rule: 'at least', limit: 35, appliesTo: nativeAtFullSize },
  { label: 'As an archive', path: 'long/whole/scaled', unit: 'MB/s', rule: 'at least', limit: 24, appliesTo: nativeAtFullSize },
  { label: 'Its first tenth at full', path: 'long/full/scaled', unit: 'MB/s', rule: 'at least', limit: 16, appliesTo: nativeAtFullSize },
  { label: "A byte's time, to that in a tenth", path: 'long/whole/growth', unit: '×', rule: 'at most', limit: 1.2, appliesTo: fullSize },
  { label: 'Indices, to the raw chain', path: 'longStore/whole/indices', unit: '%', rule: 'at most', limit: 10, appliesTo: fullSize },
  { label: 'The slowest first page of history', path: 'longHistory/all/worst', unit: 'ms', rule: 'under', limit: 100, appliesTo: fullSize },
  { label: 'From a snapshot to a signed payment', path: 'headStart/paid/seconds', unit: 's', rule: 'under', limit: 120, appliesTo: fullSize },
  { label: 'Peak memory, with the proof', path: 'headStart/proven/resident', unit: 'MB', rule: 'under', limit: 2000, appliesTo: fullSize },
  { label: 'A full block during the proof', path: 'proofTip/announced/median', unit: 'ms', rule: 'at most', limit: 100, appliesTo: fullSize },
];

export interface Standing {
  label: string;
  value: number;
  unit: string;
  goal: string;
  verdict: 'met' | 'missed' | 'does not apply';
}

/** Of the targets that the run has a figure for. */
export function standings(results: Results): Standing[] {
  return TARGETS.flatMap(({ label, path, unit, rule, limit, appliesTo }) => {
    const value = figureAt(results, path)?.median;
    if (value === undefined) return [];
    const met = { 'at most': value <= limit, under: value < limit, 'at least': value >= limit }[rule];
    const verdict = appliesTo?.(results) === false ? 'does not apply' : met ? 'met' : 'missed';
    const goal = `${rule} ${showAmount(limit, unit).replace(/(\.\d*[1-9])0+/, '$1')}`;
    return [{ label, value, unit, goal, verdict }];
  });
}
