// What vitest.config.ts tells V8 about WASM, to pass on to the commands and browsers that a test starts.
export const V8_FLAGS = process.execArgv.filter((flag) => flag.startsWith('--wasm-'));

export const CHROMIUM_FLAGS = V8_FLAGS.map((flag) => `--js-flags=${flag}`);
