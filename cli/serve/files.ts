// Serves the files of the app and of a mirror. A path is a mirror's only if it has exactly the form of one of its
// files, and those are served as inert bytes, so a stranger's mirror can never put code on the app's origin.
import { open, type FileHandle } from 'node:fs/promises';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { NAMES_INDEX_PATH, NAMES_PART_PATH } from '../../workers/names';
import { MANIFEST_PATH, TIP_PATH } from '../../workers/sources';
import { COMMON_HEADERS, INERT_HEADERS } from './headers';
import { pathOf } from './exchange';

export interface Folders {
  app?: string;
  mirror?: string;
}

const CONTENT_ADDRESSED =
  /^((chunks|headers|witnesses)\/[0-9a-f]{64}\.zst|network\/[0-9a-f]{64}\.json|snapshot\/[0-9a-f]{64}\.bin)$/;
/** No part starts with a dot, and nothing is escaped, so no path leads out of the folder. */
const APP_PATH = /^(\w[\w.-]*\/)*\w[\w.-]*$/;

const APP_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.wasm': 'application/wasm',
  '.json': 'application/json',
  '.webmanifest': 'application/manifest+json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const FOREVER = { 'Cache-Control': 'public, max-age=31536000, immutable' };

function locate(path: string, { app, mirror }: Folders): { file: string; headers: OutgoingHttpHeaders } | undefined {
  if (mirror && (path === MANIFEST_PATH || path === NAMES_INDEX_PATH || path === TIP_PATH)) {
    return { file: join(mirror, path), headers: INERT_HEADERS };
  }
  if (mirror && (CONTENT_ADDRESSED.test(path) || NAMES_PART_PATH.test(path))) {
    return { file: join(mirror, path), headers: { ...INERT_HEADERS, ...FOREVER } };
  }
  if (!app || !APP_PATH.test(path)) return undefined;
  const type = { 'Content-Type': APP_TYPES[extname(path)] ?? 'application/octet-stream' };
  return { file: join(app, path), headers: { ...type, ...(path.startsWith('assets/') && FOREVER) } };
}

/**
 * The first and last byte that a Range header asks for, where `start` may lie past the file. Nothing for several ranges
 * or a malformed one, which a server may answer with the whole file (RFC 9110, 14.2).
 */
function rangeOf(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (!first) return last ? { start: Math.max(size - Number(last), 0), end: size - 1 } : undefined;
  if (last && Number(last) < Number(first)) return undefined;
  return { start: Number(first), end: Math.min(last ? Number(last) : size, size - 1) };
}

function notFound(response: ServerResponse) {
  response.writeHead(404, { ...COMMON_HEADERS, 'Content-Type': 'text/plain' }).end('Not found\n');
}

async function send(request: IncomingMessage, response: ServerResponse, file: FileHandle, own: OutgoingHttpHeaders) {
  const stats = await file.stat({ bigint: true });
  if (!stats.isFile()) return notFound(response);
  const size = Number(stats.size);
  const tag = `"${[stats.ino, stats.mtimeNs, stats.size].map((part) => part.toString(36)).join('-')}"`;
  const headers = { ...COMMON_HEADERS, ...own, ETag: tag, 'Accept-Ranges': 'bytes' };
  if (request.headers['if-none-match']?.includes(tag)) return void response.writeHead(304, headers).end();

  const range = (request.headers['if-range'] ?? tag) === tag ? rangeOf(request.headers.range, size) : undefined;
  if (!range) {
    response.writeHead(200, { ...headers, 'Content-Length': size });
  } else if (range.start < size) {
    const { start, end } = range;
    const part = { 'Content-Length': end - start + 1, 'Content-Range': `bytes ${start}-${end}/${size}` };
    response.writeHead(206, { ...headers, ...part });
  } else {
    return void response.writeHead(416, { ...COMMON_HEADERS, 'Content-Range': `bytes */${size}` }).end();
  }
  if (request.method === 'HEAD') response.end();
  else await pipeline(file.createReadStream({ ...range, autoClose: false, highWaterMark: 1 << 18 }), response);
}

/** Answers a GET or a HEAD. */
export async function serveFile(request: IncomingMessage, response: ServerResponse, folders: Folders) {
  const found = locate(pathOf(request) || 'index.html', folders);
  const file = found && (await open(found.file).catch(() => undefined));
  if (!found || !file) return notFound(response);
  await send(request, response, file, found.headers).finally(() => file.close());
}
