// Which chunks of an earlier mirror `publish` can go on from.
import type { Engine } from '../../workers/engine';
import type { ChunkFile } from '../../workers/platform/node';
import { MAX_CHUNK_BYTES } from '../../workers/protocol';
import { chunkPath, type ChunkEntry } from '../../workers/sources';
import { warn } from '../output/progress';
import { number } from '../output/text';
import type { MirrorFolder } from './mirror-folder';
import { MirrorMismatch, blocksOf, type Packer } from './packer';
import { readSpan, spanAt } from './spans';

interface Mirror {
  engine: Engine;
  folder: MirrorFolder;
  packer: Packer;
}

/** Blocks name their parents, so the same last block in the same place means the same chain. */
async function nodeHas({ packer }: Mirror, chunk: ChunkEntry, files: ChunkFile[]): Promise<boolean> {
  const span = spanAt(files, chunk.offset, chunk.rawSize);
  if (span.size < chunk.rawSize) return false;
  const { blocks, lastHash } = blocksOf((await packer.pack(await readSpan(span), 1)).result);
  return blocks === chunk.blocks && lastHash === chunk.lastHash;
}

/** The index of the first chunk that the node lacks, given that it lacks the last. */
async function firstLacking(mirror: Mirror, chunks: ChunkEntry[], files: ChunkFile[]): Promise<number> {
  let [low, high] = [0, chunks.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (await nodeHas(mirror, chunks[middle] as ChunkEntry, files)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether a chunk is the node's bytes up to a place where it stops being a chain. No client can get past that place. */
async function breaksOff(mirror: Mirror, chunk: ChunkEntry, parent: string | null | undefined, files: ChunkFile[]) {
  const { engine, folder, packer } = mirror;
  const { bytes } = await engine.exchange(
    'unpackChunk',
    { name: chunkPath(chunk), limit: MAX_CHUNK_BYTES },
    await folder.readChunk(chunk),
  );
  const { blocks } = await engine.call(
    'scanBlocks',
    { byronEpochSlots: packer.byronEpochSlots, bodies: false, lastOnly: false },
    bytes,
  );
  let linked = 0;
  for (const { previous, hash, size } of blocks) {
    if (parent && previous !== parent) break;
    [linked, parent] = [linked + size, hash];
  }
  const nodeBytes = await readSpan(spanAt(files, chunk.offset, linked));
  return linked < bytes.length && Buffer.compare(bytes.subarray(0, linked), nodeBytes) === 0;
}

/**
 * All of them, if the node has the same chain. A mirror that took in a stray file, or damage that the node no longer
 * has, is mended by going on from before that. Any other difference is a `MirrorMismatch`.
 */
export async function chunksToKeep(
  mirror: Mirror,
  chunks: ChunkEntry[],
  { node, files }: { node: string; files: ChunkFile[] },
): Promise<ChunkEntry[]> {
  const last = chunks.at(-1);
  if (!last || (await nodeHas(mirror, last, files))) return [...chunks];
  const index = await firstLacking(mirror, chunks, files);
  const chunk = chunks[index] as ChunkEntry;
  if (await breaksOff(mirror, chunk, chunks[index - 1]?.lastHash, files)) {
    warn(`The mirror holds bytes that are not the chain's, so it is written again from byte ${number(chunk.offset)}.`);
    return chunks.slice(0, index);
  }
  const isShorter = spanAt(files, last.offset, last.rawSize).size < last.rawSize;
  const problem = `holds a different chain${isShorter ? ', or more of it,' : ''} than ${node}`;
  throw new MirrorMismatch(mirror.folder.path, problem);
}
