// The plainest of static hosts: it sets no header but a type, and knows few of those.
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { listen } from './server.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Serves `folder` under the path `base`. `alter` may change a file on its way. */
export async function plainHost(folder, base = '/', alter = (path, bytes) => bytes) {
  const server = await listen(({ url }, response) => {
    const path = url.slice(base.length) || 'index.html';
    if (!url.startsWith(base) || !existsSync(join(folder, path))) return void response.writeHead(404).end();
    response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream');
    response.end(alter(path, readFileSync(join(folder, path))));
  });
  return { ...server, url: new URL(base, server.url).href };
}
