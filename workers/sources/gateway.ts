// A mirror on the web, which may be a gateway (docs/reference/relay.md). A gateway's manifest has no chunks: it says
// that Mithril's archives lie beside it, and perhaps that relays stand behind it. The archives and each relay's chain are
// then members of one source, so that the sync chooses among them and judges each alone.
import { PerdixError } from '../base/errors';
import { Turns } from '../base/turns';
import type { Engine } from '../engine/engine';
import type { Point } from '../protocol/types';
import { httpFiles, httpPost, mirrorRoot } from './http';
import {
  CHAINS_PATH,
  MAX_CHAINS_BYTES,
  parseChains,
  rangeBlocksPath,
  rangeHeadersPath,
  type ChainsFile,
  type RangeEntry,
} from './mirror/relay-chains';
import { NotJson } from './mirror/fields';
import { MirrorSource } from './mirror/source';
import type { FetchFor } from './mithril/reach';
import { MithrilSource } from './mithril/source';
import { Unreachable, type OnBytes, type ReadFile, type Source, type SourceChunk } from './source';
import { pause } from './waiting';

/** Where a mirror whose manifest says `mithril` has an aggregator's layout. */
export const GATEWAY_AGGREGATOR_PATH = 'aggregator/';

const POLL_MS = 500;
/** All members ask for the list of chains, and share one download if they ask within this time. */
const SHARED_MS = 400;
/** A relay that is still announcing its chain is waited for this long. Then the sync starts on what there is. */
const PENDING_MS = 3000;
/** The most that a gateway takes from a relay for one range. */
const MAX_RANGE_BYTES = 32 * 1024 * 1024;

type ReadChains = (signal: AbortSignal, onBytes?: OnBytes) => Promise<ChainsFile>;

function chainsReader(read: ReadFile): ReadChains {
  let last: { file: ChainsFile; at: number } | undefined;
  const turns = new Turns();
  return (signal, onBytes) =>
    turns.take(async () => {
      if (last && performance.now() - last.at < SHARED_MS) return last.file;
      const bytes = read(CHAINS_PATH, { atMost: MAX_CHAINS_BYTES, changes: true }, signal, onBytes);
      const file = await bytes.then(parseChains).catch((error: unknown) => {
        // A wrong reply may be a proxy's, and proves nothing about any relay.
        throw error instanceof PerdixError && error.kind === 'source' && !(error instanceof Unreachable)
          ? new Unreachable(error.message)
          : error;
      });
      last = { file, at: performance.now() };
      return file;
    });
}

/** A proxy's own words, or a file that is still being uploaded, say nothing about the mirror. */
function notJsonAsPassing(error: unknown): never {
  throw error instanceof NotJson ? new Unreachable(error.message) : error;
}

/** A first sync takes hours, in which the archives grow and the gateway drops the blocks that they now have. */
class GrowingArchives extends MithrilSource {
  more = false;
  #listed = 0;

  override async list(signal: AbortSignal, onBytes?: OnBytes) {
    const chunks = await super.list(signal, onBytes);
    this.more = chunks.length > this.#listed;
    this.#listed = Math.max(this.#listed, chunks.length);
    return chunks;
  }
}

/** One relay's chain after the archives. */
class RelayChainSource implements Source {
  readonly pollMs = POLL_MS;
  readonly startsLast = true;
  from: Point | undefined;
  more = false;

  readonly #name: string;
  readonly #readChains: ReadChains;
  readonly #read: ReadFile;
  /** The hash of the block with which the last listing ended. */
  #listedTo: string | undefined;

  constructor(name: string, readChains: ReadChains, read: ReadFile) {
    this.#name = name;
    this.#readChains = readChains;
    this.#read = read;
  }

  async list(signal: AbortSignal, onBytes?: OnBytes): Promise<SourceChunk[]> {
    for (const began = performance.now(); ;) {
      const { after, chains } = await this.#readChains(signal, onBytes);
      const chain = chains.find(({ name }) => name === this.#name);
      if (!chain || chain.problem) throw new Unreachable(chain?.problem ?? 'The gateway is not connected to it.');
      this.from = after ?? undefined;
      const end = chain.ranges.at(-1)?.last.hash;
      const hasNews = end !== undefined && end !== this.#listedTo && performance.now() - began >= PENDING_MS;
      if (!chain.pending || hasNews) {
        [this.more, this.#listedTo] = [chain.pending, end];
        return chain.ranges.map((range) => this.#chunk(range));
      }
      await pause(SHARED_MS / 2, signal);
      signal.throwIfAborted();
    }
  }

  #chunk({ id, size, headersSize, firstSlot, last }: RangeEntry): SourceChunk {
    const file = (name: string, estimate: number) => ({
      name,
      size: estimate,
      load: (signal: AbortSignal, onBytes?: OnBytes) => this.#read(name, { atMost: MAX_RANGE_BYTES }, signal, onBytes),
    });
    const headers = file(rangeHeadersPath(id), headersSize);
    return { ...file(rangeBlocksPath(id), size), rawSize: size, last, headers, firstSlot: async () => firstSlot };
  }
}

/** What a gateway calls the one of its members that is no relay. */
export const ARCHIVES_MEMBER = 'archives';

export class WebMirror extends MirrorSource {
  /** Only a gateway with relays has them. */
  declare members?: Map<string, Source>;

  readonly #read: ReadFile;
  readonly #readChains: ReadChains;
  readonly #archives: MithrilSource;

  constructor(location: string, engine: Pick<Engine, 'call' | 'exchange'>, fetchFor: FetchFor) {
    const read = httpFiles(location);
    super(read, engine, httpPost(location));
    this.#read = read;
    this.#readChains = chainsReader(read);
    this.#archives = new GrowingArchives(new URL(GATEWAY_AGGREGATOR_PATH, mirrorRoot(location)), engine, fetchFor);
  }

  override get pollMs(): number {
    return this.members ? POLL_MS : super.pollMs;
  }

  override manifest(signal: AbortSignal, onBytes?: OnBytes) {
    return super.manifest(signal, onBytes).catch(notJsonAsPassing);
  }

  override async list(signal: AbortSignal, onBytes?: OnBytes) {
    const { mithril, relays } = await this.manifest(signal, onBytes);
    if (!mithril) return super.list(signal, onBytes).catch(notJsonAsPassing);
    if (relays) await this.#findMembers(signal, onBytes);
    return relays ? [] : this.#archives.list(signal, onBytes);
  }

  async *ancillaries(signal: AbortSignal) {
    if ((await this.manifest(signal)).mithril) yield* this.#archives.ancillaries(signal);
  }

  async #findMembers(signal: AbortSignal, onBytes?: OnBytes) {
    const file = await this.#readChains(signal, onBytes).catch(() => void signal.throwIfAborted());
    // The archives do not depend on the relays. While no relay is known, one member tells the user why.
    const chains = file?.chains.length ? file.chains : [{ name: 'relays' }];
    const member = (name: string) =>
      this.members?.get(name) ?? new RelayChainSource(name, this.#readChains, this.#read);
    const relays = chains.map(({ name }): [string, Source] => [name, member(name)]);
    this.members = new Map([[ARCHIVES_MEMBER, this.#archives], ...relays.filter(([name]) => name !== ARCHIVES_MEMBER)]);
  }
}
