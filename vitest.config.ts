// Tests run under Node. Those in tests/browser drive a real Chromium, and they and tests/cli use what is in dist/.
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

/** What each mode runs, if not the quick tests. */
const FILES: Record<string, string[]> = {
  slow: ['tests/**/*.test.js', 'tests/**/*.slow.js'],
  pictures: ['tests/docs/pictures.js'],
};

export default defineConfig(({ mode }) => ({
  plugins: [svelte()],
  test: {
    include: FILES[mode] ?? ['tests/**/*.test.js'],
    globalSetup: 'tests/support/replies/prepare.js',
    setupFiles: 'tests/support/replies/setup.js',
    // No test may reach a public default.
    env: { PERDIX_GENESIS_URLS: 'none', PERDIX_MITHRIL_URL: 'none', PERDIX_RELAYS: 'none', PERDIX_NAMES: 'none' },
    // One sync already keeps every core busy, but browser tests often wait.
    maxWorkers: 3,
    // Most engines here live for a second, a third of which V8 would spend optimising code that will not run again. The
    // slow run leaves V8 as users have it.
    execArgv: mode === 'slow' ? [] : ['--wasm-tiering-budget=100000000'],
    // Only to end a test that hangs: speed is the benchmark's business.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    server: { deps: { external: [/\/dist\/engine\//] } },
  },
}));
