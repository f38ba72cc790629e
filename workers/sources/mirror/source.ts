// A mirror (docs/reference/mirrors.md) as a source, whether its files come over HTTP or from a folder.
import { PerdixError } from '../../base/errors';
import type { Engine } from '../../engine/engine';
import {
  MANIFEST_PATH,
  MAX_MANIFEST_BYTES,
  blockFilesOf,
  chunkPath,
  headersPath,
  networkPath,
  packedSize,
  parseManifest,
  snapshotPartPath,
  type ChunkEntry,
  type FileEntry,
  type Manifest,
} from './manifest';
import { SUBMIT_PATH, SUBMIT_TYPE, type SubmitAnswer } from './submit';
import { MAX_TIP_BYTES, TIP_PATH, joinTip, parseTip, type TipFile } from './tip';
import { eraTitle, exactText, type GenesisEra } from '../../network/config';
import { concatenate } from '../bytes';
import type { Post } from '../http';
import {
  Unreachable,
  type MirrorSnapshot,
  type OnBytes,
  type ReadFile,
  type Source,
  type SourceChunk,
  type SourceFile,
} from '../source';

/** A tip file is small. A manifest is megabytes, and changes only when someone publishes. */
const POLL_MS = { live: 500, still: 60_000 };

/** A publisher replaces the manifest and the tip file together, so a second look finds a pair that fits. */
const LOOKS = 3;

const MAX_REASON_LENGTH = 2000;

function readAnswer(status: number, reply: Uint8Array): SubmitAnswer {
  let fields: Record<string, unknown> = {};
  try {
    fields = Object(JSON.parse(new TextDecoder().decode(reply)));
  } catch {
    // A proxy's error page. The status is all that there is to tell.
  }
  const text = (value: unknown) => (typeof value === 'string' ? value.slice(0, MAX_REASON_LENGTH) : undefined);
  const [id, reason, rule] = [text(fields.id), text(fields.reason), text(fields.rule)];
  if (status === 202 && id && /^[0-9a-f]{64}$/.test(id)) return { id };
  if (status === 400 && reason) return { reason, rule };
  throw new Unreachable(`The server answered HTTP ${status}${reason ? `: ${reason}` : '.'}`);
}

export class MirrorSource implements Source {
  readonly #read: ReadFile;
  readonly #hasher: Pick<Engine, 'call'>;
  readonly #post: Post | undefined;
  #manifest: Manifest | undefined;
  #reading: { manifest: Promise<Manifest>; signal: AbortSignal } | undefined;
  /** Whether the next listing must read the manifest again. A live mirror's serves as long as its tip file fits. */
  #spent = false;
  readonly #chunks = new WeakMap<ChunkEntry, SourceChunk>();
  readonly #texts = new Map<string, string>();

  /** Without `post` it takes no transactions. */
  constructor(read: ReadFile, hasher: Pick<Engine, 'call'>, post?: Post) {
    this.#read = read;
    this.#hasher = hasher;
    this.#post = post;
  }

  get pollMs(): number {
    return this.#manifest?.live ? POLL_MS.live : POLL_MS.still;
  }

  /** As it was last read. Callers with one signal share one download. */
  async manifest(signal: AbortSignal, onBytes?: OnBytes): Promise<Manifest> {
    if (this.#manifest) return this.#manifest;
    if (this.#reading?.signal !== signal) {
      const manifest = this.#readManifest(signal, onBytes).finally(() => (this.#reading = undefined));
      this.#reading = { manifest, signal };
    }
    return this.#reading.manifest;
  }

  async config(signal: AbortSignal): Promise<string> {
    return this.#text((await this.manifest(signal)).config, 'configuration', signal);
  }

  async genesis(era: GenesisEra, signal: AbortSignal): Promise<string> {
    return this.#text((await this.manifest(signal)).genesis[era], `${eraTitle(era)} genesis`, signal);
  }

  async checkpoints(signal: AbortSignal): Promise<string | undefined> {
    const { checkpoints } = await this.manifest(signal);
    return checkpoints ? this.#text(checkpoints, 'checkpoints file', signal) : undefined;
  }

  async snapshot(signal: AbortSignal): Promise<MirrorSnapshot | undefined> {
    const { snapshot } = await this.manifest(signal);
    return snapshot && { ...snapshot, parts: snapshot.parts.map((part) => this.#file(snapshotPartPath(part), part)) };
  }

  async list(signal: AbortSignal, onBytes?: OnBytes): Promise<SourceChunk[]> {
    for (let look = 0; look < LOOKS; look++) {
      const manifest = await (this.#spent ? this.#readManifest(signal, onBytes) : this.manifest(signal, onBytes));
      this.#spent = true;
      const entries = manifest.live ? joinTip(manifest, await this.#readTip(signal, onBytes)) : manifest.chunks;
      if (!entries) continue;
      this.#spent = !manifest.live;
      return entries.map((entry) => this.#chunk(entry));
    }
    throw new Unreachable(`Its ${TIP_PATH} does not continue its manifest.`);
  }

  async canSubmit(signal: AbortSignal): Promise<boolean> {
    return this.#post !== undefined && (await this.manifest(signal)).submit;
  }

  async submit(bytes: Uint8Array, signal: AbortSignal): Promise<SubmitAnswer | undefined> {
    if (!this.#post || !(await this.canSubmit(signal))) return undefined;
    const { status, reply } = await this.#post(SUBMIT_PATH, { type: SUBMIT_TYPE, bytes }, signal);
    return readAnswer(status, reply);
  }

  async #readManifest(signal: AbortSignal, onBytes?: OnBytes): Promise<Manifest> {
    const bytes = await this.#read(MANIFEST_PATH, { atMost: MAX_MANIFEST_BYTES, changes: true }, signal, onBytes);
    return (this.#manifest = parseManifest(bytes));
  }

  async #readTip(signal: AbortSignal, onBytes?: OnBytes): Promise<TipFile> {
    return parseTip(await this.#read(TIP_PATH, { atMost: MAX_TIP_BYTES, changes: true }, signal, onBytes));
  }

  #file(name: string, { hash, size }: FileEntry): SourceFile {
    return { name, hash, size, load: (signal, onBytes) => this.#read(name, { exactly: size }, signal, onBytes) };
  }

  /** One after the other, so that a download takes one connection whatever the chunk's form. */
  #loader(files: { path: string; size: number }[]): SourceFile['load'] {
    return async (signal, onBytes) => {
      const parts = [];
      for (const { path, size } of files) parts.push(await this.#read(path, { exactly: size }, signal, onBytes));
      return concatenate(parts);
    };
  }

  /** Made once for each entry, since a live mirror's thousands are listed twice a second. */
  #chunk(entry: ChunkEntry): SourceChunk {
    const { rawSize, blocks, firstSlot, lastSlot, lastHash } = entry;
    const chunk = this.#chunks.get(entry) ?? {
      ...this.#file(chunkPath(entry), entry),
      ...(entry.witnesses && {
        size: packedSize(entry),
        load: this.#loader(blockFilesOf(entry)),
        loadWithoutWitnesses: this.#loader(blockFilesOf(entry).slice(0, -1)),
        witnessesSize: entry.witnesses.size,
      }),
      rawSize,
      blocks,
      last: lastSlot === null || lastHash === null ? undefined : { slot: lastSlot, hash: lastHash },
      headers: this.#file(headersPath(entry.headers), entry.headers),
      firstSlot: async () => firstSlot,
    };
    this.#chunks.set(entry, chunk);
    return chunk;
  }

  /** The manifest's hash only tells a damaged download from the wrong network: the pinned hashes decide. */
  async #text(entry: FileEntry, what: string, signal: AbortSignal): Promise<string> {
    const known = this.#texts.get(entry.hash);
    if (known !== undefined) return known;
    const bytes = await this.#read(networkPath(entry), { exactly: entry.size }, signal);
    const damaged = `The ${what} (${networkPath(entry)}) is damaged`;
    const { hash } = await this.#hasher.call('hash', {}, bytes);
    if (hash !== entry.hash) throw new PerdixError('source', `${damaged}: it has not the hash that names it.`);
    try {
      const text = exactText(bytes);
      this.#texts.set(hash, text);
      return text;
    } catch (error) {
      throw PerdixError.from(error, 'source', damaged);
    }
  }
}
