// A static server on loopback, for the app and a mirror. A path is a mirror's only if it has exactly the form of one
// of its files, and those are served as inert bytes, so a stranger's mirror can never put code on the app's origin.
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PerdixError } from '../../workers/client-api';
import { MANIFEST_PATH } from '../../workers/mirror/manifest';
import { INERT_HEADERS, ISOLATION_HEADERS, SHARING_HEADERS } from './headers';

export interface Folders {
  app?: string;
  mirror?: string;
}

export interface RunningServer {
  url: string;
  port: number;
  close(): Promise<void>;
}

const CONTENT_ADDRESSED = /^((chunks|headers)\/[0-9a-f]{64}\.zst|network\/[0-9a-f]{64}\.json)$/;
/** No part starts with a dot, and nothing is escaped, so no path leads out of the folder. */
const APP_PATH = /^(\w[\w.-]*\/)*\w[\w.-]*$/;

const APP_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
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
const ALWAYS = {
  ...ISOLATION_HEADERS,
  ...SHARING_HEADERS,
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

function locate(target: string, { app, mirror }: Folders): { file: string; headers: OutgoingHttpHeaders } | undefined {
  const path = target.replace(/\?.*/, '').slice(1) || 'index.html';
  if (mirror && path === MANIFEST_PATH) return { file: join(mirror, path), headers: INERT_HEADERS };
  if (mirror && CONTENT_ADDRESSED.test(path))
    return { file: join(mirror, path), headers: { ...INERT_HEADERS, ...FOREVER } };
  if (!app || !APP_PATH.test(path)) return undefined;
  const type = { 'Content-Type': APP_TYPES[extname(path)] ?? 'application/octet-stream' };
  return { file: join(app, path), headers: { ...type, ...(path.startsWith('assets/') && FOREVER) } };
}

export async function respond(request: IncomingMessage, response: ServerResponse, folders: Folders) {
  const allowed = { Allow: 'GET, HEAD, OPTIONS' };
  if (request.method === 'OPTIONS') return void response.writeHead(204, { ...ALWAYS, ...allowed }).end();
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return void response.writeHead(405, { ...ALWAYS, ...allowed }).end();
  }
  const found = locate(request.url ?? '/', folders);
  const file = found && (await open(found.file).catch(() => undefined));
  try {
    const stats = await file?.stat();
    if (!found || !file || !stats?.isFile()) {
      return void response.writeHead(404, { ...ALWAYS, 'Content-Type': 'text/plain' }).end('Not found\n');
    }
    response.writeHead(200, { ...ALWAYS, ...found.headers, 'Content-Length': stats.size });
    if (request.method === 'HEAD') response.end();
    else await pipeline(file.createReadStream({ autoClose: false, highWaterMark: 1 << 20 }), response);
  } finally {
    await file?.close();
  }
}

export async function startServer({ port, ...folders }: Folders & { port: number }): Promise<RunningServer> {
  const server = createServer((request, response) => {
    respond(request, response, folders).catch(() => response.destroy());
  });
  await new Promise<void>((listening, failed) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : error.message;
      failed(new PerdixError('source', `Could not listen on port ${port}: ${cause}.`));
    });
    server.listen(port, '127.0.0.1', listening);
  });
  const address = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${address.port}/`,
    port: address.port,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}
