// Keeps one whole build of the app, and answers for its files and nothing else: a mirror's files, even on this
// origin, always come from the network. It adds the headers that the app needs and a plain host leaves out.

/** Written by ./plugin.ts. `files` holds an integrity hash for each path. */
declare const BUILD: { version: string; files: Record<string, string> };

// TypeScript's worker library cannot be loaded beside its DOM library, so the little that is used is declared here.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(type: 'install' | 'activate' | 'fetch' | 'message', listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
const cachePrefix = `perdix ${scope} `;
const cacheName = cachePrefix + BUILD.version;

/** The page is kept under its folder's URL, to which many hosts redirect index.html. */
function keyOf(url: string): string {
  const { origin, pathname } = new URL(url, scope);
  return origin + pathname.replace(/\/index\.html$/, '/');
}

const integrityOf = new Map(Object.entries(BUILD.files).map(([path, integrity]) => [keyOf(path), integrity]));

/** All or nothing: the hashes refuse a host that is halfway through an upload. */
async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([...integrityOf].map(([url, integrity]) => new Request(url, { integrity, cache: 'no-cache' })));
}

/** Open pages are not claimed: in Firefox that can break, for good, the requests of a page whose workers are loading. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
}

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
/** A browser will not run these under another type, and many hosts do not know them. */
const TYPES: Record<string, string> = { mjs: 'text/javascript', wasm: 'application/wasm' };

function withHeaders(response: Response, key: string): Response {
  const type = TYPES[key.slice(key.lastIndexOf('.') + 1)];
  const needed = Object.entries({ ...ISOLATION, ...(type && { 'Content-Type': type }) });
  const lacking = needed.filter(([name, value]) => response.headers.get(name) !== value);
  // A browser caches compiled code only for a response that is passed on as it is.
  if (lacking.length === 0 || !response.ok) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of lacking) headers.set(name, value);
  return new Response(response.body, { headers });
}

async function answer(request: Request): Promise<Response> {
  const key = keyOf(request.url);
  return withHeaders((await caches.match(key, { cacheName, ignoreVary: true })) ?? (await fetch(request)), key);
}

worker.addEventListener('install', (event) => event.waitUntil(install()));
worker.addEventListener('activate', (event) => event.waitUntil(activate()));
worker.addEventListener('message', (event) => event.waitUntil(worker.skipWaiting()));
worker.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method === 'GET' && integrityOf.has(keyOf(request.url))) event.respondWith(answer(request));
});
