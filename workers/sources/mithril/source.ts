// Mithril's archives as a source: one for each of a node's chunk files, with no hash, no headers and no genesis.
import { PerdixError } from '../../base/errors';
import type { Engine } from '../../engine/engine';
import { httpFiles } from '../http';
import {
  Unreachable,
  jointlyUnreachable,
  type Ancillary,
  type OnBytes,
  type ReadFile,
  type Source,
  type SourceChunk,
} from '../source';
import { Turns } from '../../base/turns';
import { Aggregator, FRESH_MS, type MithrilSnapshot } from './aggregator';
import { MAX_ARCHIVE_BYTES, fileNumber, unpackChunk } from './archive';
import type { FetchFor } from './reach';

/** Sizes decide how many chunks are loaded ahead, so an aggregator may not call them all tiny. */
const LEAST_SIZE = 1024 * 1024;

/** If so many of the newest snapshots have no ancillary archive, the older ones will not have one either. */
const MOST_ANCILLARIES = 5;

export class MithrilSource implements Source {
  readonly pollMs = FRESH_MS;
  readonly #engine: Pick<Engine, 'exchange'>;
  readonly #url: URL;
  readonly #fetch: Ancillary['fetch'];
  readonly #read: ReadFile;
  readonly #aggregator: Aggregator;
  /** The first that was heard, so that a chunk is the same in every listing. */
  #size: number | undefined;
  /** The template that last gave a chunk. It is tried first, so a dead location is waited for only once. */
  #working: string | undefined;
  readonly #unpacking = new Turns();

  constructor(aggregator: URL, engine: Pick<Engine, 'exchange'>, fetchFor: FetchFor) {
    this.#engine = engine;
    this.#url = aggregator;
    this.#fetch = fetchFor(aggregator);
    this.#read = httpFiles(aggregator.href, { fetch: this.#fetch });
    this.#aggregator = new Aggregator(aggregator, this.#read);
  }

  /** The public network that it claims to be of. Good only for telling that it serves another. */
  async networkName(signal: AbortSignal) {
    return (await this.#aggregator.snapshot(signal)).network;
  }

  async list(signal: AbortSignal, onBytes?: OnBytes): Promise<SourceChunk[]> {
    const snapshot = await this.#aggregator.snapshot(signal, onBytes);
    const size = (this.#size ??= Math.max(snapshot.averageSize, LEAST_SIZE));
    return Array.from({ length: snapshot.lastNumber + 1 }, (_, number) => ({
      name: `${fileNumber(number)}.tar.zst`,
      size,
      rawSize: snapshot.averageSize,
      // In every era, a node's chunk spans as many slots as a Byron epoch.
      firstSlot: async (byronEpochSlots) => number * byronEpochSlots,
      lastSlot: (byronEpochSlots) => (number + 1) * byronEpochSlots - 1,
      load: (stop, onLoaded) => this.#load(snapshot, number, stop, onLoaded),
    }));
  }

  async *ancillaries(signal: AbortSignal): AsyncGenerator<Ancillary> {
    for (const listed of (await this.#aggregator.listed(signal)).slice(0, MOST_ANCILLARIES)) {
      const { network, ancillary } = await this.#aggregator.detail(listed, signal);
      if (!ancillary) continue;
      const urls = ancillary.uris.map((uri) => this.#aggregator.ancillaryUrl(uri));
      yield { aggregator: this.#url, network, unpackedSize: ancillary.size, urls, fetch: this.#fetch };
    }
  }

  async #load(
    { templates }: MithrilSnapshot,
    number: number,
    signal: AbortSignal,
    onBytes?: OnBytes,
  ): Promise<Uint8Array> {
    const failures: PerdixError[] = [];
    const inTurn = templates.toSorted((a, b) => Number(b === this.#working) - Number(a === this.#working));
    for (const template of inTurn) {
      try {
        const url = this.#aggregator.archiveUrl(template, number);
        const chunk = await this.#unpack(
          await this.#read(url.href, { atMost: MAX_ARCHIVE_BYTES }, signal, onBytes),
          number,
        );
        this.#working = template;
        return chunk;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof PerdixError) || error.kind !== 'source') throw error;
        failures.push(error);
      }
    }
    const message = [...new Set(failures.map((failure) => failure.message))].join(' ');
    const passing = failures.filter((failure) => failure instanceof Unreachable);
    throw passing.length > 0 ? jointlyUnreachable(message, passing) : new PerdixError('source', message);
  }

  /** One at a time, since a few bytes of a hostile archive can fill the limit in the engine's memory. */
  #unpack(archive: Uint8Array, number: number): Promise<Uint8Array> {
    return this.#unpacking.take(() => unpackChunk(this.#engine, archive, number));
  }
}
