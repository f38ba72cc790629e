// The HTTP headers that the app and a mirror are served with.

/** Cross-origin isolation, without which a browser gives a page no shared memory, and so no threads. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Any page may read a mirror, and no browser may run or show its files, whatever they hold. */
export const MIRROR_HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Cross-Origin-Resource-Policy': 'cross-origin',
  'Content-Type': 'application/octet-stream',
  'Content-Security-Policy': "sandbox; default-src 'none'",
};
