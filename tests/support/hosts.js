// Mirrors on loopback that serve ranges, and that can be late, frozen, slow or careless.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chunkFile, editManifest, manifestOf } from './mirror.js';
import { copyOf } from './scratch.js';
import { listen } from './server.js';

const isChunk = ({ url }) => url.startsWith('/chunks/');

/** Ways to answer. Each gets the bytes that were asked for, with the reply's head already set. */
export const MANNERS = {
  prompt: (bytes, request, response) => response.end(bytes),
  silent: () => {},
  /** Lists its chunks, and never sends one. */
  withholding: (bytes, request, response) => isChunk(request) || response.end(bytes),
  /** Sends chunks at 5 kB/s. */
  slow(bytes, request, response) {
    if (!isChunk(request)) return response.end(bytes);
    const timer = setInterval(() => {
      response.write(bytes.subarray(0, 500));
      bytes = bytes.subarray(500);
      if (bytes.length === 0) response.end();
    }, 100);
    response.on('close', () => clearInterval(timer));
  },
  /** Hangs up halfway through each chunk, unless it is asked for a range. */
  dropping(bytes, request, response) {
    if (!isChunk(request) || request.headers.range) return response.end(bytes);
    response.write(bytes.subarray(0, bytes.length >> 1));
    // A browser throws away what it has not handed over when a connection breaks.
    setTimeout(() => response.destroy(), 300);
  },
  /** Hangs up whenever it is asked for a chunk. */
  hangingUp: (bytes, request, response) => (isChunk(request) ? response.destroy() : response.end(bytes)),
};

/**
 * It answers nothing before `after` resolves. `committedTo` resolves once it is asked for a chunk, `asked(folder)` lists
 * the files of a folder that were asked for, and `manner` can be changed.
 */
export async function hostMirror(folder, { manner = 'prompt', after } = {}) {
  let onChunk;
  const host = { manner, ranges: [], committedTo: new Promise((resolve) => (onChunk = resolve)) };
  const server = await listen(async (request, response) => {
    if (isChunk(request)) onChunk();
    await after;
    response.setHeader('Access-Control-Allow-Origin', '*');
    let bytes;
    try {
      bytes = readFileSync(join(folder, request.url));
    } catch {
      return void response.writeHead(404).end();
    }
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
    if (from > 0) {
      host.ranges.push(from);
      response.statusCode = 206;
      response.setHeader('Content-Range', `bytes ${from}-${bytes.length - 1}/${bytes.length}`);
    }
    response.setHeader('Content-Length', bytes.length - from);
    MANNERS[host.manner](bytes.subarray(from), request, response);
  });
  const asked = (prefix) =>
    server.requests.filter((path) => path.startsWith(`/${prefix}/`)).map((path) => /[0-9a-f]{64}/.exec(path)[0]);
  return Object.assign(host, server, { asked });
}

/** A copy of a mirror with a bit flipped in every chunk. */
export function withDamagedChunks(mirror) {
  const copy = copyOf(mirror);
  for (const chunk of manifestOf(copy).chunks) {
    const bytes = readFileSync(chunkFile(copy, chunk));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(chunkFile(copy, chunk), bytes);
  }
  return copy;
}

/** A copy of a mirror whose list of chunks `lie` has changed. The offsets are then made to add up. */
export function withLie(mirror, lie) {
  const copy = copyOf(mirror);
  editManifest(copy, ({ chunks }) => {
    lie(chunks);
    chunks.reduce((offset, chunk) => (chunk.offset = offset) + chunk.rawSize, 0);
  });
  return copy;
}

/** Swaps the files of two chunks, and leaves each place its slots and last block. */
export function swapFiles(chunks, first, second) {
  const fileOf = ({ hash, size, headers, witnesses }) => ({ hash, size, ...(witnesses && { headers, witnesses }) });
  const files = [fileOf(chunks[first]), fileOf(chunks[second])];
  Object.assign(chunks[first], files[1]);
  Object.assign(chunks[second], files[0]);
}

/** Adds a chunk that does not exist, with blocks far beyond any real tip. */
export function promiseMore(chunks) {
  const [hash, firstSlot] = ['ab'.repeat(32), chunks.at(-1).lastSlot + 1];
  const size = 200_000_000;
  chunks.push({
    hash,
    size,
    headers: { hash, size },
    rawSize: size,
    blocks: 1e6,
    firstSlot,
    lastSlot: 1e12,
    lastHash: hash,
  });
}
