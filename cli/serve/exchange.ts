// What the server's routes share.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { COMMON_HEADERS } from './headers';

/** Resolves with whether it has answered. `headers` are those that every answer has. */
export type Route = (
  request: IncomingMessage,
  response: ServerResponse,
  headers: OutgoingHttpHeaders,
) => Promise<boolean>;

/** Without its first slash, and with no escape undone. */
export const pathOf = ({ url = '/' }: IncomingMessage) => url.replace(/\?.*/, '').slice(1);

export const isLoopback = (address = '') => /^(localhost|::1|(::ffff:)?127(\.\d+){3})$/.test(address);

/** Any page that the user has open can reach loopback, but a browser then says so in these headers. */
export const isFromPage = ({ headers }: IncomingMessage) => 'origin' in headers || 'sec-fetch-site' in headers;

/** Resolves with the body, or with why it stopped reading. */
export function readBody(request: IncomingMessage, most: number, withinMs: number): Promise<Buffer | 'large' | 'slow'> {
  if (Number(request.headers['content-length']) > most) return Promise.resolve('large');
  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(() => finish('slow'), withinMs).unref();
    function finish(outcome: Buffer | 'large' | 'slow') {
      clearTimeout(timer);
      request.pause();
      resolve(outcome);
    }
    request.on('data', (piece: Buffer) => {
      size += piece.length;
      if (size > most) finish('large');
      else pieces.push(piece);
    });
    request.on('end', () => finish(Buffer.concat(pieces))).on('error', reject);
  });
}

export function answer(response: ServerResponse, status: number, value: unknown, headers?: OutgoingHttpHeaders) {
  response.writeHead(status, { ...COMMON_HEADERS, 'Content-Type': 'application/json', ...headers });
  response.end(`${JSON.stringify(value)}\n`);
}

/** Also ends the connection, so that what is left of the request is never read. */
export function turnAway(response: ServerResponse, status: number, reason: string, headers?: OutgoingHttpHeaders) {
  answer(response, status, { reason }, { Connection: 'close', ...headers });
}
