// A web server on loopback that a test can watch, or make misbehave.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

/** `requests` lists the paths that were asked for. */
export async function listen(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    requests,
    async stop() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

const TYPES = { html: 'text/html', js: 'text/javascript', mjs: 'text/javascript', wasm: 'application/wasm' };

/** A plain static host with CORS. `intercept` returns true for a request that it has taken over. */
export function host(folder, intercept = () => false) {
  return listen((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (intercept(request, response)) return;
    const file = join(folder, request.url === '/' ? 'index.html' : request.url);
    if (!existsSync(file)) return void response.writeHead(404).end();
    response.setHeader('Content-Type', TYPES[file.split('.').at(-1)] ?? 'application/octet-stream');
    response.end(readFileSync(file));
  });
}
