// The HTTP headers that the app and a mirror are served with.

/** Cross-origin isolation, without which a browser gives a page no shared memory, and so no threads. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Everything served is public, so a page of any origin may read it. */
export const SHARING_HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Cross-Origin-Resource-Policy': 'cross-origin',
};

/** No browser may run or show a mirror's files, whatever they hold. */
export const INERT_HEADERS = {
  'Content-Type': 'application/octet-stream',
  'Content-Security-Policy': "sandbox; default-src 'none'",
};
