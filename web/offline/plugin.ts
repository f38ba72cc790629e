// The two things that only a built page has: its Content Security Policy, which hot reload would break, and its
// service worker, which lists the built files.
import { createHash } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { transformWithOxc, type Plugin } from 'vite';

const WORKER_FILE = 'service-worker.js';

/** Code, styles and images come from the app alone. Only data may come from elsewhere, since the user names a mirror. */
export const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self'",
  // NFTs' pictures are shown as `data:` URLs, which reach no host (web/lib/pictures.ts).
  "img-src 'self' data:",
  "manifest-src 'self'",
  "connect-src 'self' https: http:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const sha256 = (data: Buffer | string) => createHash('sha256').update(data).digest('base64');

async function hashFiles(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && entry.name !== WORKER_FILE && !entry.name.endsWith('.map'))
    .map((entry) => join(entry.parentPath, entry.name));
  const files: Record<string, string> = {};
  for (const path of paths.sort()) {
    files[relative(folder, path).replaceAll(sep, '/')] = `sha256-${sha256(await readFile(path))}`;
  }
  return files;
}

export function offlinePage(): Plugin {
  return {
    name: 'perdix-offline-page',
    apply: 'build',
    transformIndexHtml: (html) =>
      html.replace(/<meta charset.*>/, `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`),
    async writeBundle({ dir = '.' }) {
      const files = await hashFiles(dir);
      const source = await readFile(new URL('service-worker.ts', import.meta.url), 'utf8');
      const { code } = await transformWithOxc(source, 'service-worker.ts');
      const build = { version: sha256(JSON.stringify(files) + code), files };
      await writeFile(join(dir, WORKER_FILE), `const BUILD = ${JSON.stringify(build)};\n${code}`);
    },
  };
}
