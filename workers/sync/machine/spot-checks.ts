// Tests sources whose listings alone would prove nothing: one that lists the store's chain but has never sent a chunk,
// one whose file of some blocks differs from another source's, one with a verdict against it, and one that has none
// of the store's blocks.
import { PerdixError } from '../../base/errors';
import type { Point, Refusal } from '../../protocol/types';
import { Unreachable, type SourceChunk } from '../../sources/source';
import { invalidBlock } from '../failures';
import { findChunk, keyOf, samePoint } from './listing';
import type { TrackedSource } from './tracked-source';

/** How soon a chunk that is still damaged is tested again, while following. */
const RETEST_MS = 10 * 60_000;

/** A chain of up to this size costs little to download again, so all of it is tested. */
const WHOLE_TEST_BYTES = 16 * 1024 * 1024;
/** A sync is not held up for longer than this by such a test. The chunks that have passed by then must do. */
const WHOLE_TEST_MS = 5000;

/** Otherwise only the last chunk is: of a large chain, a slow source, or a relay, whose blocks may come from any relay. */
export function isTestedWhole({ listing, startsLast, penalty }: TrackedSource): boolean {
  if (!listing || startsLast || penalty > 0) return false;
  return listing.chunks.reduce((sum, { size }) => sum + size, 0) <= WHOLE_TEST_BYTES;
}

/** Credits a source with a sound chunk. Where other sources share the downloads, it has yet to send the rest. */
export function noteSound(source: TrackedSource, chunk: SourceChunk, pool: TrackedSource[]) {
  if (source.record.tested) return;
  if (pool.length > 1 && isTestedWhole(source)) source.soundChunks.add(keyOf(chunk));
  else source.record = { ...source.record, tested: true };
}

/** The next chunk that an untested source must send, newest first. */
function untestedChunk(source: TrackedSource, now: number): SourceChunk | undefined {
  const { state, soundChunks } = source;
  if (state.is !== 'onChain' || !state.lastChunk) return undefined;
  const isLate = now - (source.testedSince ??= now) > WHOLE_TEST_MS;
  if (isLate || !isTestedWhole(source)) return soundChunks.size > 0 ? undefined : state.lastChunk;
  const { chunks } = state.listing;
  const wanted = chunks.slice(0, chunks.indexOf(state.lastChunk) + 1);
  return wanted.findLast((chunk) => !soundChunks.has(keyOf(chunk)));
}

export function clearVerdict(source: TrackedSource) {
  source.record = { tested: true };
  source.refused = undefined;
}

/** The chunk that a source has to send before it is believed, if there is one now. */
function chunkToTest(source: TrackedSource, tip: Point | null, now: number): SourceChunk | undefined {
  const { state, listing, record } = source;
  if (!listing || source.isBusy) return undefined;
  const { verdict } = record;
  if (!verdict) {
    const claimsTip = state.is === 'onChain' && samePoint(state.shares, tip) && !source.isContinuing;
    if (!claimsTip || record.tested || !state.lastChunk) return undefined;
    const chunk = untestedChunk(source, now);
    if (!chunk) clearVerdict(source);
    return chunk;
  }
  if (verdict.fault === 'damage' && now < source.retestAt) return undefined;
  const faulty = findChunk(listing, verdict.chunk);
  // Only validation can clear an invalid block or a wrong hint, so that verdict stands for as long as its chunk is listed.
  if (faulty) return verdict.fault === 'damage' ? faulty : undefined;
  if (state.is !== 'onChain') return undefined;
  if (!state.lastChunk) clearVerdict(source);
  return state.lastChunk;
}

export function spotCheck(source: TrackedSource, tip: Point | null, now: number) {
  const chunk = chunkToTest(source, tip, now);
  if (!chunk) return;
  const { verdict } = source.record;
  const isRetest = source.listing !== undefined && findChunk(source.listing, verdict?.chunk) === chunk;

  function failed(failure: PerdixError) {
    source.owesChunk = failure instanceof Unreachable;
    if (!isRetest || failure instanceof Unreachable) return source.fail(failure, { fault: 'damage', chunk });
    // Its other chunks may be sound, and no other source may have them. So it stays in use, as a last resort.
    source.retestAt = now + RETEST_MS;
  }
  const answered = ({ isWhole }: { isWhole: boolean }) => {
    if (source.owesChunk) [source.owesChunk, source.outage] = [false, undefined];
    // A node may be writing its last block, so a broken end counts only against a chunk that was damaged before.
    if (isRetest && !isWhole) failed(new PerdixError('source', `${chunk?.name} is still damaged.`));
    else if (verdict) clearVerdict(source);
    else source.soundChunks.add(keyOf(chunk));
  };
  source.request('inspect', { chunk, bodies: true }, { answered, failed });
}

/** The first of a source's chunks that has the same blocks as one of another's, by their listings, but not the same hash. */
function differingChunk(ours: SourceChunk[], theirs: SourceChunk[]): SourceChunk | undefined {
  const rangeAt = (chunks: SourceChunk[], index: number) =>
    `${chunks[index - 1]?.last?.hash} ${chunks[index]?.last?.hash}`;
  const hashes = new Map(theirs.map(({ hash }, index) => [rangeAt(theirs, index), hash]));
  return ours.find(({ hash, last }, index) => hash && last && (hashes.get(rangeAt(ours, index)) ?? hash) !== hash);
}

/**
 * A block's hash covers only its header, so a source can list the store's chain and still have a block with another body.
 * Where two sources of that chain disagree about a file, each has its own copy checked, once for each pair.
 */
export function crossCheck(source: TrackedSource, others: TrackedSource[]) {
  const { state, crossChecked } = source;
  if (state.is !== 'onChain' || source.record.verdict) return;
  for (const other of others) {
    if (source.isBusy) return;
    if (other === source || other.state.is !== 'onChain' || crossChecked.has(other)) continue;
    crossChecked.add(other);
    const chunk = differingChunk(state.listing.chunks, other.state.listing.chunks);
    if (!chunk || crossChecked.has(chunk)) continue;
    crossChecked.add(chunk);
    const answered = (refusal: Refusal | undefined) => {
      if (refusal) source.fail(invalidBlock(refusal), { fault: 'invalidBlock', chunk });
    };
    const failed = (failure: PerdixError) => {
      // Any other failure means that the check could not be made, as with a configuration that cannot be read.
      if (failure.kind === 'source') source.fail(failure, { fault: 'damage', chunk });
    };
    source.request('checkChunk', { location: source.location.source, chunk }, { answered, failed });
  }
}

/** A source that had none of the store's blocks may serve another network, which is the better thing to say of it. */
export function checkNetwork(source: TrackedSource) {
  if (source.network !== 'suspect' || source.isBusy) return;
  source.network = 'checked';
  function failed(failure: PerdixError) {
    if (failure.kind !== 'input') return;
    // Its blocks may well be valid on their own network.
    source.record = { tested: false };
    source.refused = undefined;
    source.fail(failure);
  }
  source.request('checkNetwork', { location: source.location.source }, { answered() {}, failed });
}
