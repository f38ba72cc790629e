// Turns a cardano-node's folder into a mirror (docs/mirrors.md), or appends to one. It does not judge blocks.
import { availableParallelism } from 'node:os';
import { PerdixError } from '../../workers/client-api';
import type { Engine } from '../../workers/engine/engine';
import type { Methods } from '../../workers/engine/protocol';
import {
  MANIFEST_FORMAT,
  MANIFEST_VERSION,
  chunkPath,
  headersPath,
  networkPath,
  rawEnd,
  type ChunkEntry,
  type FileEntry,
  type Manifest,
} from '../../workers/mirror/manifest';
import { GENESIS_ERAS, eraTitle, forEachEra } from '../../workers/network';
import { withEngine } from '../../workers/node';
import { lockFolder } from '../../workers/node/lock';
import { isNodeFolder, listChunkFiles, type ChunkFile } from '../../workers/node/node-folder';
import { prefetch } from '../../workers/sync/prefetch';
import type { GenesisFiles } from '../../workers/types';
import { ProgressLine, warn } from '../output/progress';
import { bytes as showBytes, number } from '../output/text';
import { MirrorFolder } from './mirror-folder';
import { placeBeforeEnd, readSpan, spanAt, spansAfter, type Span } from './spans';

export interface PublishOptions {
  node: string;
  out: string;
  network: { config: string; genesis: GenesisFiles };
  level: number;
  /** For a mirror that ends with this process. */
  temporary?: boolean;
  /** Publishes half a block at the chain's end too, instead of waiting for the node to finish it. */
  verbatim?: boolean;
}

export interface MirrorSummary {
  chunks: number;
  addedChunks: number;
  blocks: number;
  lastSlot: number | null;
  size: number;
  rawSize: number;
}

type Packed = Methods['pack']['result'];

const PACKING_BYTES = 512 * 1024 * 1024;
/** How much work an interrupted run can lose. */
const CHECKPOINT_MS = 10_000;
/** Byron allowed 2 MB, and no later era has come near that. */
const MAX_BLOCK_BYTES = 4 * 1024 * 1024;

export function checkNodeFolder(node: string) {
  if (!isNodeFolder(node)) throw new PerdixError('input', `${node} is not a node's folder: it has no immutable/.`);
}

/** Whether bytes could be the start of `[era, [header, …]]`. */
function couldBeHalfABlock(bytes: Uint8Array): boolean {
  const [pair, era = 0, block = 0x83] = bytes;
  return bytes.length < MAX_BLOCK_BYTES && pair === 0x82 && era < 24 && block >= 0x83 && block <= 0x9f;
}

/** Where a chunk ends in bytes that are not blocks, its end is unknown, and so no client passes over it. */
function blocksOf({ blocks, firstSlot, lastSlot, lastHash, trailingBytes }: Packed) {
  const whole = trailingBytes === 0;
  return { blocks, firstSlot, lastSlot: whole ? lastSlot : null, lastHash: whole ? lastHash : null };
}

class Publisher {
  readonly #engine: Engine;
  readonly #options: PublishOptions;
  readonly #byronEpochSlots: number;
  readonly #folder: MirrorFolder;

  constructor(engine: Engine, options: PublishOptions, byronEpochSlots: number) {
    this.#engine = engine;
    this.#options = options;
    this.#byronEpochSlots = byronEpochSlots;
    this.#folder = new MirrorFolder(options.out, !options.temporary);
  }

  async publish(): Promise<MirrorSummary> {
    const files = await listChunkFiles(this.#options.node);
    const earlier = await this.#folder.readManifest();
    if (earlier) await this.#checkExtends(earlier, files);
    const { config, genesis } = this.#options.network;
    const manifest: Manifest = {
      format: MANIFEST_FORMAT,
      version: MANIFEST_VERSION,
      config: await this.#addText(config),
      genesis: await forEachEra((era) => this.#addText(genesis[era])),
      checkpoints: null,
      live: false,
      submit: false,
      chunks: [...(earlier?.chunks ?? [])],
    };
    await this.#append(manifest, spansAfter(files, rawEnd(manifest.chunks)));
    await this.#folder.writeManifest(manifest);

    const { chunks } = manifest;
    return {
      chunks: chunks.length,
      addedChunks: chunks.length - (earlier?.chunks.length ?? 0),
      blocks: chunks.reduce((sum, chunk) => sum + chunk.blocks, 0),
      lastSlot: chunks.at(-1)?.lastSlot ?? null,
      size: chunks.reduce((sum, chunk) => sum + chunk.size, 0),
      rawSize: rawEnd(chunks),
    };
  }

  /** Blocks name their parents, so the same last block in the same place means the same chain. */
  async #checkExtends({ genesis, chunks }: Manifest, files: ChunkFile[]) {
    const { node, out, network } = this.#options;
    const mismatch = (problem: string) =>
      new PerdixError('input', `The mirror in ${out} ${problem}. It is left as it was; publish to another folder.`);
    for (const era of GENESIS_ERAS) {
      const { hash } = await this.#entryFor(Buffer.from(network.genesis[era]));
      if (hash !== genesis[era].hash) throw mismatch(`is of another network: its ${eraTitle(era)} genesis differs`);
    }
    const last = chunks.at(-1);
    if (!last) return;
    const span = spanAt(files, last.offset, last.rawSize);
    if (span.size < last.rawSize) throw mismatch(`holds a different chain, or more of it, than ${node}`);
    const { blocks, lastHash } = blocksOf((await this.#pack(await readSpan(span), 1)).result);
    if (blocks !== last.blocks || lastHash !== last.lastHash) throw mismatch(`holds a different chain than ${node}`);
  }

  async #append(manifest: Manifest, spans: Span[]) {
    const line = new ProgressLine();
    const end = spans.reduce((sum, span) => sum + span.size, rawEnd(manifest.chunks));
    const limits = { loads: availableParallelism() + 1, bytes: PACKING_BYTES };
    const packSpan = (span: Span) => this.#packSpan(span, span === spans.at(-1));
    let checkpoint = performance.now();
    try {
      for await (const [, packed] of prefetch(spans, packSpan, limits, new AbortController().signal)) {
        if (packed) manifest.chunks.push(await this.#addChunk(packed.result, packed.bytes, rawEnd(manifest.chunks)));
        line.show(`Publishing: ${showBytes(rawEnd(manifest.chunks))} of ${showBytes(end)}`);
        if (performance.now() - checkpoint < CHECKPOINT_MS) continue;
        await this.#folder.writeManifest(manifest);
        checkpoint = performance.now();
      }
    } finally {
      line.clear();
    }
  }

  /** Resolves with nothing if the span is only half a block. */
  async #packSpan(span: Span, endsChain: boolean) {
    const { level, verbatim } = this.#options;
    const bytes = await readSpan(span);
    const packed = await this.#pack(bytes, level);
    const { trailingBytes } = packed.result;
    if (trailingBytes === 0) return packed;

    const place = placeBeforeEnd(span, trailingBytes);
    const inLastFile = endsChain && trailingBytes <= (span.pieces.at(-1)?.length ?? 0);
    if (verbatim || !inLastFile || !couldBeHalfABlock(bytes.subarray(-trailingBytes))) {
      warn(`No block can be read from ${place} on. It is published as it is, and clients will stop there.`);
      return packed;
    }
    warn(`The ${number(trailingBytes)} bytes from ${place} on are not a whole block yet, so they are left out.`);
    return trailingBytes < bytes.length ? this.#pack(bytes.subarray(0, -trailingBytes), level) : undefined;
  }

  #pack(bytes: Uint8Array, level: number) {
    return this.#engine.exchange('pack', { byronEpochSlots: this.#byronEpochSlots, level, dropTrailing: false }, bytes);
  }

  async #addChunk(packed: Packed, files: Uint8Array, offset: number): Promise<ChunkEntry> {
    const { chunk, headers, rawSize } = packed;
    await this.#folder.add(chunkPath(chunk), files.subarray(0, chunk.size));
    await this.#folder.add(headersPath(headers), files.subarray(chunk.size));
    return { ...chunk, headers, offset, rawSize, ...blocksOf(packed) };
  }

  async #entryFor(bytes: Uint8Array): Promise<FileEntry> {
    return { ...(await this.#engine.call('hash', {}, bytes)), size: bytes.length };
  }

  async #addText(text: string): Promise<FileEntry> {
    const bytes = Buffer.from(text);
    const entry = await this.#entryFor(bytes);
    await this.#folder.add(networkPath(entry), bytes);
    return entry;
  }
}

export async function publishMirror(options: PublishOptions): Promise<MirrorSummary> {
  const unlock = await lockFolder(options.out, 'mirror');
  return withEngine(async (engine) => {
    const { byronEpochSlots } = await engine.call('describeNetwork', options.network);
    return new Publisher(engine, options, byronEpochSlots).publish();
  }).finally(unlock);
}
