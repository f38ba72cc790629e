// Reads one snapshot into a new store.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import type { SnapshotFormat } from '../protocol/start-methods';
import { concatenate } from '../sources/bytes';
import { MAX_SNAPSHOT_BYTES } from '../sources/source';
import { scoped } from '../sources/waiting';
import { Feeder } from './feeder';
import { FIRST_BYTES, NotASnapshot, formatOf } from './formats';
import type { Candidate, SnapshotFile } from './snapshot-file';
import type { ImportOptions } from './start-api';

export interface ReadOptions extends Pick<ImportOptions, 'network' | 'keeping' | 'toSlot' | 'signal' | 'onProgress'> {
  /** These two are 64 hex digits. */
  digest: string | undefined;
  ancillaryKey: string | undefined;
}

/** `kEndingSize` in engine/snapshot/file.hpp. */
export const ENDING_BYTES = 44;
/** A smaller download is over before a second request for its end would pay. */
const LEAST_BYTES_FOR_ENDING = 16 * 1024 * 1024;
const PROGRESS_MS = 200;

export function checkSize(name: string, bytes: number) {
  if (bytes <= MAX_SNAPSHOT_BYTES) return;
  const inGiB = (count: number) => Math.ceil(count / 1024 ** 3);
  const sizes = `it has ${inGiB(bytes)} GiB, and the limit is ${inGiB(MAX_SNAPSHOT_BYTES)} GiB`;
  throw new PerdixError('input', `${name} is too large for a snapshot: ${sizes}.`);
}

/** A file's first bytes, and then all of its pieces, those first ones too. */
async function peek(file: SnapshotFile, signal: AbortSignal) {
  const rest = file.read(signal)[Symbol.asyncIterator]();
  const first: Uint8Array[] = [];
  for (let length = 0; length < FIRST_BYTES;) {
    const { done, value } = await rest.next();
    if (done) break;
    length += value.length;
    first.push(value);
  }
  async function* pieces() {
    yield* first.splice(0);
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { start: concatenate(first.map((piece) => piece.subarray(0, FIRST_BYTES))), pieces: pieces() };
}

/** An archive is taken only if Mithril's key has signed it, wherever it came from. */
function voucherOf({ kind, name }: Candidate, format: SnapshotFormat) {
  if (format === 'ancillary') return { kind: 'mithril' as const, name };
  return { kind: kind === 'file' && format === 'node' ? ('node' as const) : kind, name };
}

async function readFiles(engine: Engine, candidate: Candidate, options: ReadOptions, scope: AbortController) {
  const { network, keeping, toSlot, digest, ancillaryKey, onProgress } = options;
  const { signal } = scope;
  const { name, kind } = candidate;
  const [[firstRole, first], ...others] = candidate.files as [Candidate['files'][0], ...Candidate['files']];
  const downloaded = kind !== 'file' && kind !== 'node';

  const { start, pieces } = await peek(first, signal);
  const format = firstRole === 'ledger' ? formatOf(start, name, downloaded ? 'source' : 'input') : 'node';
  if (format !== (candidate.format ?? format)) {
    throw new NotASnapshot('source', `${name} sent another kind of file in the place of its snapshot.`);
  }
  const files = format === 'node' ? others : [];
  const sizes = () => [first.size, ...files.map(([, { size }]) => size)];
  const knownBytes = () => sizes().reduce((sum: number, size) => sum + (size ?? 0), 0);
  checkSize(name, knownBytes());

  const wantsEnding = format === 'perdix' && (!downloaded || knownBytes() >= LEAST_BYTES_FOR_ENDING);
  const ending = wantsEnding ? await first.ending?.(ENDING_BYTES, signal) : undefined;
  const params = {
    ...network,
    keeping,
    format,
    voucher: voucherOf(candidate, format),
    downloaded,
    digest,
    ancillaryKey,
    now: Date.now(),
    toSlot,
  };
  await engine.call('startBegin', params, ending && concatenate([start, ending]));

  let [bytes, toldAt] = [0, -Infinity];
  function tell() {
    toldAt = performance.now();
    onProgress?.({ bytes, totalBytes: sizes().includes(null) ? null : Math.max(knownBytes(), bytes) });
  }
  function onRead(count: number) {
    bytes += count;
    if (performance.now() - toldAt >= PROGRESS_MS) tell();
  }
  const feeder = new Feeder(engine, onRead, (error) => scope.abort(error));
  await feeder.feedFile(pieces, format === 'node' ? firstRole : undefined, signal);
  for (const [role, file] of files) await feeder.feedFile(file.read(signal), role, signal);
  await feeder.drain();
  tell();
  signal.throwIfAborted();
}

/** If it fails or is stopped, nothing of the snapshot is left. */
export async function readSnapshot(engine: Engine, candidate: Candidate, options: ReadOptions): Promise<void> {
  try {
    await scoped(options.signal, (scope) => readFiles(engine, candidate, options, scope));
  } catch (error) {
    // If the engine itself has failed, whatever next makes a store here deletes the files.
    await engine.call('startCancel', {}).catch(() => {});
    throw error;
  }
  await engine.call('startEnd', {});
}
