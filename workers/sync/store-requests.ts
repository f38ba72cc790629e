// Carries out source selection's requests to the engine. A round is a `syncBegin`, chunks in order, and the `syncEnd`
// that commits what was valid.
import { PerdixError } from '../base/errors';
import type { SyncOptions } from './sync-api';
import type { ChainState } from './chain-state';
import { MAX_CHUNK_BYTES } from '../protocol/limits';
import type { Point, Status } from '../protocol/types';
import { concatenate } from '../sources/bytes';
import type { SourceChunk } from '../sources/source';
import type { Performers } from './driver';
import { isOurOwn } from './failures';
import { indexAfter, indexAt, indexBeyond, locate } from './locate';
import { samePoint } from './machine/listing';
import type { RoundEnd, RoundStart, RoundStarted, StoreRequests } from './machine/requests';
import type { Progress } from './progress';
import { isChecked } from './source-requests';
import { WitnessPlan } from './witness-plan';

/** What may be offered before the engine has parsed a new block: it passes over old ones, and parses ahead. */
const SLACK = { chunks: 1024, bytes: 3 * MAX_CHUNK_BYTES };
const LEAST_BLOCK_BYTES = 64;

interface Options extends Pick<SyncOptions, 'validation' | 'toSlot'> {
  /** For a front: the snapshot's block. */
  startsAfter?: Point;
  progress(): Progress;
}

interface OpenRound {
  start: RoundStart;
  offered: { chunks: number; bytes: number };
  withoutWitnesses?: Set<SourceChunk>;
}

export class StoreRequester {
  readonly #engine: ChainState;
  readonly #options: Options;
  readonly #byronEpochSlots: number;
  /** Only for a store that does not need all witnesses. */
  readonly #witnessPlan: WitnessPlan | undefined;
  #chainBytes: number;
  #round: OpenRound | undefined;
  #hasHadRound = false;

  constructor(engine: ChainState, status: Status, options: Options) {
    this.#engine = engine;
    this.#options = options;
    this.#byronEpochSlots = status.network.byronEpochSlots;
    this.#chainBytes = status.chainBytes;
    const skipsWitnesses = status.keeping === 'wallet' && options.validation === 'consensus' && !options.startsAfter;
    this.#witnessPlan = skipsWitnesses ? new WitnessPlan(status.securityParam) : undefined;
  }

  readonly requests: Performers<keyof StoreRequests> = {
    locate: (params) => locate(this.#engine, params, this.#byronEpochSlots, this.#options),
    compare: ({ runs }) => {
      const candidates = runs.map(({ size, complete }) => ({ size, complete }));
      const headers = concatenate(runs.flatMap(({ files }) => files));
      return this.#engine.call('compareChains', { now: Date.now(), candidates }, headers);
    },
    holds: async ({ points }) => {
      const bare = points.map(({ slot, hash }) => ({ slot, hash }));
      return (await this.#engine.call('hasBlocks', { points: bare })).held;
    },
    countChunks: ({ chunks, slot }) => indexBeyond(chunks, slot, this.#byronEpochSlots),
    beginRound: (start) => this.#begin(start),
    offer: ({ chunk, bytes }) => this.#offer(chunk, bytes),
    endRound: () => this.#end(),
  };

  /** Ends a round that the job has left open. With `abort`, only what is nearly done is committed. */
  async close(abort: boolean) {
    if (!this.#round) return;
    this.#round = undefined;
    await this.#engine.call('syncEnd', { abort }).catch(unlessOurOwn);
  }

  async #begin(start: RoundStart): Promise<RoundStarted> {
    const { name, listing, toSlot, after, isFork } = start;
    const { validation = 'full' } = this.#options;
    const params = { source: name, validation, toSlot, keepRefusals: this.#hasHadRound, ...(isFork && { after }) };
    const begun = await this.#engine.call('syncBegin', params);
    const round: OpenRound = (this.#round = { start, offered: { chunks: 0, bytes: 0 } });
    this.#hasHadRound = true;

    // A wallet store may have to go back further than the fork does.
    const isEarlier = !samePoint(begun.after, after);
    if (isEarlier && listing.from && listing.from.slot > (begun.after?.slot ?? -1)) {
      return { startsTooLate: begun.after };
    }
    const from = isEarlier ? await this.#indexAfter(listing.chunks, begun.after, start.from) : start.from;
    this.#options.progress().expect(name, listing.chunks.slice(from, start.to));
    const chunks = listing.chunks.slice(from, start.stopBefore);
    // A fork commits nothing until it has won, so all of it would have to come again if the engine needed witnesses.
    round.withoutWitnesses = isFork ? undefined : this.#witnessPlan?.beginRound(chunks, toSlot);
    return { chunks, held: new Set(begun.held), withoutWitnesses: round.withoutWitnesses };
  }

  /** Where the source's hints cannot be read, its round will show what is wrong with it. */
  #indexAfter(chunks: SourceChunk[], after: Point | null, otherwise: number) {
    return indexAfter(chunks, after, this.#byronEpochSlots).catch((error: unknown) => {
      unlessOurOwn(error);
      return otherwise;
    });
  }

  async #offer(chunk: SourceChunk, bytes: Uint8Array | undefined) {
    const { name, hash } = chunk;
    const round = this.#round;
    const delivery = bytes && { isChecked: isChecked(bytes), withoutWitnesses: round?.withoutWitnesses?.has(chunk) };
    const content =
      hash === undefined ? ({ kind: 'raw' } as const) : ({ kind: bytes ? 'zstd' : 'held', hash, ...delivery } as const);
    if (round) round.offered = { chunks: round.offered.chunks + 1, bytes: round.offered.bytes + (bytes?.length ?? 0) };
    const { more } = await this.#engine.call('syncOffer', { name, now: Date.now(), ...content }, bytes);
    if (more && round) this.#checkPadding(round.offered);
    return { more };
  }

  /** Stops a source that sends chunk after chunk with next to no new blocks in them. */
  #checkPadding({ chunks, bytes }: OpenRound['offered']) {
    if (chunks <= SLACK.chunks && bytes <= SLACK.bytes) return;
    const parsed = this.#engine.progress?.parsed.bytes ?? Infinity;
    if (chunks <= SLACK.chunks + parsed / LEAST_BLOCK_BYTES && bytes <= SLACK.bytes + 2 * parsed) return;
    throw new PerdixError('source', `It sent ${bytes} bytes in ${chunks} chunks, with ${parsed} bytes of new blocks.`);
  }

  async #end(): Promise<RoundEnd> {
    const { listing, from = 0, after } = this.#round?.start ?? {};
    const chunks = listing?.chunks ?? [];
    const offered = this.#round?.offered.chunks ?? 0;
    this.#round = undefined;
    const ended = await this.#engine.call('syncEnd', { abort: false }).catch(unlessOurOwn);
    const status = await this.#engine.call('status', {});
    const gained = status.chainBytes - this.#chainBytes;
    this.#options.progress().reach(status.tip?.slot ?? 0, gained);
    this.#chainBytes = status.chainBytes;

    if (ended instanceof PerdixError) {
      const next = gained === 0 || samePoint(status.tip, after) ? from : this.#indexAfter(chunks, status.tip, from);
      return { status, elsewhere: false, damage: ended, faultyChunk: chunks[await next] };
    }
    const { refusal, elsewhere, needsWitnesses } = ended;
    if (needsWitnesses) this.#witnessPlan?.noteWanted(offered, status.tip?.slot ?? -1);
    const wrongHint = ended.wrongHint && {
      message: `${ended.wrongHint.chunk} has a wrong hint for the block at slot ${ended.wrongHint.slot}.`,
      chunk: chunks.find(({ name }) => name === ended.wrongHint?.chunk),
    };
    if (!refusal) return { status, elsewhere, needsWitnesses, wrongHint };
    const at = await indexAt(chunks, refusal, this.#byronEpochSlots).catch(() => from);
    return { status, elsewhere, refusal, faultyChunk: chunks[Math.max(at, from)] };
  }
}

/** Returns a failure that is a source's doing, and throws any other. */
function unlessOurOwn(thrown: unknown): PerdixError {
  const failure = PerdixError.from(thrown);
  if (isOurOwn(failure)) throw failure;
  return failure;
}
