// Makes the files that a manifest names, and their entries in it.
import { PerdixError } from '../../workers/base';
import type { Engine } from '../../workers/engine';
import {
  checkCheckpointsHash,
  checkpointsEntry,
  eraTitle,
  forEachFile,
  GENESIS_ERAS,
  isSameNetwork,
  publicPartOf,
  type NetworkFiles,
} from '../../workers/network';
import { MAX_SPLIT_BYTES, type Methods, type Status } from '../../workers/protocol';
import {
  chunkPath,
  headersPath,
  MANIFEST_FORMAT,
  networkPath,
  versionFor,
  witnessesPath,
  type ChunkEntry,
  type FileEntry,
  type Manifest,
} from '../../workers/sources';
import type { MirrorFolder } from './mirror-folder';

export interface Packed {
  result: Methods['pack']['result'] & { witnesses?: FileEntry };
  bytes: Uint8Array;
}

/** What is to become one split chunk. */
export interface Planned {
  blocks: Uint8Array;
  hints: Uint8Array;
}

/** The folder has a mirror that what is to be published does not continue. */
export class MirrorMismatch extends PerdixError {
  constructor(folder: string, problem: string) {
    super('input', `The mirror in ${folder} ${problem}. It is left as it was; publish to another folder.`);
  }
}

/** Where a chunk ends in bytes that are not blocks, its end is unknown, and so no client passes over it. */
export function blocksOf({ blocks, firstSlot, lastSlot, lastHash, trailingBytes }: Packed['result']) {
  const whole = trailingBytes === 0;
  return { blocks, firstSlot, lastSlot: whole ? lastSlot : null, lastHash: whole ? lastHash : null };
}

export class Packer {
  /** What the engine makes of the network's files. */
  readonly described: Status['network'];
  readonly #engine: Engine;
  readonly #folder: MirrorFolder;
  readonly #network: NetworkFiles;

  private constructor(engine: Engine, folder: MirrorFolder, network: NetworkFiles, described: Status['network']) {
    this.#engine = engine;
    this.#folder = folder;
    this.#network = network;
    this.described = described;
  }

  get byronEpochSlots(): number {
    return this.described.byronEpochSlots;
  }

  /** Checks the network's files against the hashes in its configuration. */
  static async for(engine: Engine, folder: MirrorFolder, network: NetworkFiles): Promise<Packer> {
    const { config, genesis, checkpoints } = network;
    const described = await engine.call('describeNetwork', { config, genesis });
    const pinned = checkpointsEntry(config).hash;
    if (checkpoints !== undefined && pinned) await checkCheckpointsHash(engine, checkpoints, pinned, 'input');
    return new Packer(engine, folder, network, described);
  }

  /** The folder's manifest, if it has one, which must be of this network. */
  async earlierManifest(): Promise<Manifest | undefined> {
    const manifest = await this.#folder.readManifest();
    if (!manifest) return undefined;
    for (const era of GENESIS_ERAS) {
      const { hash } = await this.entryFor(Buffer.from(this.#network.genesis[era]));
      if (hash === manifest.genesis[era].hash) continue;
      if (era === 'conway' && (await this.#suppliesConwayTo(manifest))) continue;
      throw new MirrorMismatch(this.#folder.path, `is of another network: its ${eraTitle(era)} genesis differs`);
    }
    return manifest;
  }

  /** Whether the mirror is of this network, and was published without a usable Conway genesis. */
  async #suppliesConwayTo(manifest: Manifest): Promise<boolean> {
    const earlier = await this.#engine.call('describeNetwork', {
      config: await this.#folder.readNetworkFile(manifest.config),
      genesis: { ...this.#network.genesis, conway: await this.#folder.readNetworkFile(manifest.genesis.conway) },
    });
    return earlier.lacksConway === true && isSameNetwork(earlier, this.described);
  }

  /** Writes the network's files, and gives the manifest of a static mirror that has only them. */
  async addNetwork(): Promise<Manifest> {
    const { config, genesis, checkpoints } = this.#network;
    return {
      format: MANIFEST_FORMAT,
      version: versionFor([]),
      config: await this.#addText(publicPartOf(config)),
      genesis: await forEachFile(genesis, (text) => this.#addText(text)),
      checkpoints: checkpoints === undefined ? null : await this.#addText(checkpoints),
      live: false,
      submit: false,
      chunks: [],
    };
  }

  pack(stream: Uint8Array, level: number, dropTrailing = false): Promise<Packed> {
    return this.#engine.exchange('pack', { byronEpochSlots: this.byronEpochSlots, level, dropTrailing }, stream);
  }

  /** Cuts a stream into chunks, and makes their hints. `hintState` is where the blocks before it left off. */
  async plan(stream: Uint8Array, hintState: string): Promise<{ chunks: Planned[]; hintState: string }> {
    const { config, genesis } = this.#network;
    const { result, bytes } = await this.#engine.exchange('planChunks', { config, genesis, hintState }, stream);
    const at = { blocks: 0, hints: 0 };
    const chunks = result.chunks.map(({ rawSize, hintsSize }) => ({
      blocks: stream.subarray(at.blocks, (at.blocks += rawSize)),
      hints: bytes.subarray(at.hints, (at.hints += hintsSize)),
    }));
    return { chunks, hintState: result.hintState };
  }

  /** Only bytes that are not blocks can be too many for a split chunk. They make a plain one. */
  split({ blocks, hints }: Planned, level: number): Promise<Packed> {
    if (blocks.length > MAX_SPLIT_BYTES) return this.pack(blocks, level);
    const params = { byronEpochSlots: this.byronEpochSlots, level, hintsSize: hints.length };
    return this.#engine.exchange('splitChunk', params, Buffer.concat([hints, blocks]));
  }

  async addChunk({ result, bytes }: Packed, offset: number): Promise<ChunkEntry> {
    const { chunk, headers, witnesses, rawSize } = result;
    const headersEnd = chunk.size + headers.size;
    await Promise.all([
      this.#folder.add(chunkPath(chunk), bytes.subarray(0, chunk.size)),
      this.#folder.add(headersPath(headers), bytes.subarray(chunk.size, headersEnd)),
      witnesses && this.#folder.add(witnessesPath(witnesses), bytes.subarray(headersEnd)),
    ]);
    return { ...chunk, headers, ...(witnesses && { witnesses }), offset, rawSize, ...blocksOf(result) };
  }

  async entryFor(bytes: Uint8Array): Promise<FileEntry> {
    return { ...(await this.#engine.call('hash', {}, bytes)), size: bytes.length };
  }

  async #addText(text: string): Promise<FileEntry> {
    const bytes = Buffer.from(text);
    const entry = await this.entryFor(bytes);
    await this.#folder.add(networkPath(entry), bytes);
    return entry;
  }
}
