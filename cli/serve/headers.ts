// The HTTP headers that the app and a mirror are served with.

/** Cross-origin isolation, without which a browser gives a page no shared memory, and so no threads. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Everything served is public, so a page of any origin may read it. */
export const SHARING_HEADERS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': 'Accept-Ranges, Content-Range, ETag, Retry-After',
  'Cross-Origin-Resource-Policy': 'cross-origin',
};

/** What a page of another origin may send: a resumed download, a poll, or a transaction. */
export const PREFLIGHT_HEADERS = {
  'Access-Control-Allow-Methods': 'GET, HEAD, POST',
  'Access-Control-Allow-Headers': 'Content-Type, If-None-Match, If-Range, Range',
  'Access-Control-Max-Age': '86400',
};

/** For every answer. */
export const COMMON_HEADERS = {
  ...ISOLATION_HEADERS,
  ...SHARING_HEADERS,
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

/** No browser may run or show a mirror's files, whatever they hold. */
export const INERT_HEADERS = {
  'Content-Type': 'application/octet-stream',
  'Content-Security-Policy': "sandbox; default-src 'none'",
};
