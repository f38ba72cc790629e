// Where the engine is. Bundling a page turns these into assets. A bundle for Node lies as deep as this file,
// and keeps them as they are.
//
// An app that bundles the library moves and renames them once more, and rewrites only the page's copy of these URLs.
// So a worker takes its page's, before it loads anything.
export const assets = {
  engineScript: new URL('../../dist/engine/perdix.mjs', import.meta.url).href,
  engineWasm: new URL('../../dist/engine/perdix.wasm', import.meta.url).href,
};

export type AssetUrls = typeof assets;
