// A mirror (docs/mirrors.md) as a source, whether its files come over HTTP or from a folder.
import { PerdixError } from '../client-api';
import type { Engine } from '../engine/engine';
import {
  MANIFEST_PATH,
  MAX_MANIFEST_BYTES,
  chunkPath,
  networkPath,
  parseManifest,
  type ChunkEntry,
  type FileEntry,
  type Manifest,
} from '../mirror/manifest';
import { eraTitle, exactText, type GenesisEra } from '../network';
import type { Tip } from '../types';
import type { ReadFile, Source, SourceChunk, Wanted } from './source';

/** A Byron boundary block shares its slot with the next block, so at the tip's own slot the hash decides. */
const endsBy = ({ lastSlot, lastHash }: ChunkEntry, tip: Tip) =>
  lastHash === tip.hash || (lastSlot !== null && lastSlot < tip.slot);

export class MirrorSource implements Source {
  readonly #read: ReadFile;
  readonly #hasher: Pick<Engine, 'call'>;
  #manifest: Promise<Manifest> | undefined;
  readonly #texts = new Map<string, Promise<string>>();

  constructor(read: ReadFile, hasher: Pick<Engine, 'call'>) {
    this.#read = read;
    this.#hasher = hasher;
  }

  async config(signal: AbortSignal): Promise<string> {
    return this.#text((await this.#readManifest(signal)).config, 'configuration', signal);
  }

  async genesis(era: GenesisEra, signal: AbortSignal): Promise<string> {
    return this.#text((await this.#readManifest(signal)).genesis[era], `${eraTitle(era)} genesis`, signal);
  }

  async chunks({ tip, toSlot = Infinity }: Wanted, signal: AbortSignal): Promise<SourceChunk[]> {
    if (tip && tip.slot > toSlot) return [];
    const { chunks } = await this.#readManifest(signal);
    const ahead = chunks.slice(tip ? chunks.findLastIndex((chunk) => endsBy(chunk, tip)) + 1 : 0);
    const end = ahead.findIndex(({ firstSlot }) => firstSlot !== null && firstSlot > toSlot);
    return ahead.slice(0, end < 0 ? undefined : end).map((chunk) => ({
      name: chunkPath(chunk),
      hash: chunk.hash,
      size: chunk.size,
      rawSize: chunk.rawSize,
      lastSlot: chunk.lastSlot,
      load: (stop) => this.#read(chunkPath(chunk), { exactly: chunk.size }, stop),
    }));
  }

  async endsChunkWith({ tip }: { tip: Tip }, signal: AbortSignal): Promise<boolean> {
    return (await this.#readManifest(signal)).chunks.some(({ lastHash }) => lastHash === tip.hash);
  }

  #readManifest(signal: AbortSignal): Promise<Manifest> {
    return (this.#manifest ??= this.#read(MANIFEST_PATH, { atMost: MAX_MANIFEST_BYTES }, signal).then(parseManifest));
  }

  #text(entry: FileEntry, what: string, signal: AbortSignal): Promise<string> {
    const text = this.#texts.get(entry.hash) ?? this.#download(entry, what, signal);
    this.#texts.set(entry.hash, text);
    return text;
  }

  /** The manifest's hash only tells a damaged download from the wrong network: the pinned hashes decide. */
  async #download(entry: FileEntry, what: string, signal: AbortSignal): Promise<string> {
    const bytes = await this.#read(networkPath(entry), { exactly: entry.size }, signal);
    const damaged = `The ${what} (${networkPath(entry)}) is damaged`;
    const { hash } = await this.#hasher.call('hash', {}, bytes);
    if (hash !== entry.hash) throw new PerdixError('source', `${damaged}: it has not the hash that names it.`);
    try {
      return exactText(bytes);
    } catch (error) {
      throw PerdixError.from(error, 'source', damaged);
    }
  }
}
