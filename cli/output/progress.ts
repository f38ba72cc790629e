// Progress and warnings, on standard error.
import { printable } from '../../workers/base';
import { isAtWork, reachOf } from '../../workers/session';
import type { ProofProgress, SyncProgress } from '../../workers/sync';
import { bytes, duration, number } from './text';

const LOG_INTERVAL_MS = 5000;
const ERASE_LINE = '\r\x1b[K';

export function warn(message: string) {
  process.stderr.write(`${process.stderr.isTTY ? ERASE_LINE : ''}perdix: ${printable(message)}\n`);
}

/** On a terminal, one line that is written over. In a log, a line every few seconds. */
export class ProgressLine {
  #logged = performance.now();

  show(text: string) {
    if (process.stderr.isTTY) {
      process.stderr.write(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
    } else if (performance.now() - this.#logged >= LOG_INTERVAL_MS) {
      this.#logged = performance.now();
      process.stderr.write(`${text}\n`);
    }
  }

  clear() {
    if (process.stderr.isTTY) process.stderr.write(ERASE_LINE);
  }
}

export function describeSyncProgress(progress: SyncProgress): string {
  const { snapshot, proof, totalBytes, sources } = progress;
  if (snapshot) {
    const total = snapshot.totalBytes === null ? '' : ` of ${bytes(snapshot.totalBytes)}`;
    return `Reading the snapshot: ${bytes(snapshot.bytes)}${total}`;
  }
  // The line is the front's while it catches up. Its glance at the sources for each new block would only flicker.
  const isFronts = !proof || (sources && (totalBytes > 0 || !isAtWork(proof)));
  return isFronts ? describeWork(progress) : describeProof(proof);
}

function describeProof(proof: ProofProgress): string {
  const doings = {
    replaying: `Proving the snapshot: ${describeWork(proof)}`,
    rescanning: `Fetching earlier history: ${describeWork(proof)}`,
    comparing: 'Comparing the snapshot with the chain…',
    waiting: 'The proof is waiting.',
    paused: 'The proof is paused.',
    failed: 'The proof has failed, and will try again.',
  };
  return doings[proof.state];
}

function describeWork(progress: SyncProgress): string {
  const { totalBytes, stages, seconds } = progress;
  const { committed } = stages;
  if (totalBytes === 0) return 'Asking the sources…';
  if (committed.bytes === 0) return `Validating ${bytes(totalBytes)}…`;
  const { done, total, fraction } = reachOf(progress);
  const speed = committed.bytes / seconds;
  return (
    `${Math.floor(100 * fraction)}%  slot ${number(committed.slot)}  ` +
    `${bytes(done)} of ${bytes(total)}  ${bytes(speed)}/s  ${duration((total - done) / speed)} left`
  );
}
