// A node's chunk files, end to end, are the raw chain, and a mirror holds the start of it. So one number, the size
// published, says where to go on, even in the middle of a file that has grown since.
import { checkChunkSize, readRange, type ChunkFile } from '../../workers/platform/node';

/** Large enough to compress well and to be worth a request, and small enough to download in parallel. */
export const TARGET_BYTES = 4 * 1024 * 1024;
/** A larger file is cut into several plain chunks, since a client holds a few in memory at once. */
export const LARGEST_BYTES = 16 * 1024 * 1024;
/** Large files are read together up to this size, so that most of the split chunks that are cut from them are full. */
const JOINED_BYTES = 128 * 1024 * 1024;

interface Piece {
  file: ChunkFile;
  offset: number;
  length: number;
}

/** Consecutive bytes of the raw chain. */
export interface Span {
  pieces: Piece[];
  size: number;
}

function piecesOf(files: ChunkFile[], from: number, to: number): Piece[] {
  const pieces = [];
  let start = 0;
  for (const file of files) {
    const offset = Math.max(from - start, 0);
    const length = Math.min(to - start, file.size) - offset;
    if (length > 0) pieces.push({ file, offset, length });
    start += file.size;
  }
  return pieces;
}

/** Shorter than asked, if the files end first. */
export function spanAt(files: ChunkFile[], offset: number, size: number): Span {
  const pieces = piecesOf(files, offset, offset + size);
  return { pieces, size: pieces.reduce((sum, { length }) => sum + length, 0) };
}

/** Everything after `offset`, cut between files into the spans that become chunks. */
export function spansAfter(files: ChunkFile[], offset: number): Span[] {
  const spans: Span[] = [];
  for (const piece of piecesOf(files, offset, Infinity)) {
    checkChunkSize(piece.file);
    const last = spans.at(-1);
    if (last && last.size + piece.length <= TARGET_BYTES) {
      last.pieces.push(piece);
      last.size += piece.length;
    } else {
      spans.push({ pieces: [piece], size: piece.length });
    }
  }
  return spans;
}

/** Joins large spans with their neighbours. The longer a split chunk is, the better it packs. */
export function joinLarge(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && Math.max(last.size, span.size) > TARGET_BYTES && last.size + span.size <= JOINED_BYTES) {
      joined[joined.length - 1] = { pieces: [...last.pieces, ...span.pieces], size: last.size + span.size };
    } else {
      joined.push(span);
    }
  }
  return joined;
}

export async function readSpan({ pieces }: Span): Promise<Uint8Array> {
  const parts = [];
  for (const piece of pieces) parts.push(await readRange(piece.file.path, piece, 'source'));
  return Buffer.concat(parts);
}

/** Names the place that lies `bytes` before a span's end. */
export function placeBeforeEnd({ pieces }: Span, bytes: number): string {
  for (const { file, offset, length } of pieces.toReversed()) {
    if (bytes <= length) return `byte ${offset + length - bytes} of ${file.name}`;
    bytes -= length;
  }
  throw new RangeError('The place lies before the span.');
}
