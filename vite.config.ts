// `--mode` chooses one of the `builds` below, or else the app. `command-page` is what the command opens for `--browser`.
// All take the engine from dist/engine, where `npm run build` and `npm run dev` put it first.
import { fileURLToPath } from 'node:url';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, mergeConfig, type UserConfig } from 'vite';
import { thirdPartyNotices } from './tools/scripts/notices.mjs';
import manifest from './package.json' with { type: 'json' };
import { ISOLATION_HEADERS } from './cli/serve/headers.ts';
import { extensionPackage } from './tools/scripts/extension-plugin.ts';
import { sharedWorkers } from './tools/scripts/shared-workers.ts';
import { offlinePage } from './web/offline/plugin.ts';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** On a busy machine every plugin is slow, and the warning tells nothing. */
const checks = { bundlerTimings: false };

const resolve = { alias: { pbkdf2: path('workers/vault/no-pbkdf2.ts') } };

/** For browsers. Except in the app, a worker is one file, which is all that the bundler of a library's user takes along. */
function page(root: string, outDir: string, more: UserConfig = {}): UserConfig {
  const notices = thirdPartyNotices();
  const own: UserConfig = {
    root: path(root),
    base: './',
    resolve,
    cacheDir: path('node_modules/.vite'),
    plugins: [notices.page],
    worker: {
      format: 'es',
      plugins: () => [notices.worker()],
      rolldownOptions: { checks, output: { codeSplitting: false } },
    },
    // An inlined script would be a data: URL, which cannot start the engine's threads.
    build: {
      outDir: path(outDir),
      emptyOutDir: true,
      target: 'es2023',
      assetsInlineLimit: 0,
      // The vault's worker holds all of libsodium, and loads only when a wallet needs it.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { checks },
    },
  };
  return mergeConfig(own, more);
}

const app = page('web', 'dist/app', {
  publicDir: path('public'),
  plugins: [svelte(), sharedWorkers(), offlinePage()],
  server: { host: '127.0.0.1', headers: ISOLATION_HEADERS, fs: { allow: [path('.')] } },
});

const extension = page('web/extension', 'dist/extension', {
  plugins: [svelte(), extensionPackage(path('dist/perdix-extension.zip'))],
  build: {
    modulePreload: false,
    rolldownOptions: {
      input: ['index', 'popup', 'prompt', 'offscreen'].map((name) => path(`web/extension/${name}.html`)),
    },
  },
});

const browserLibrary = page('workers/library', 'dist/browser', {
  build: {
    modulePreload: false,
    rolldownOptions: {
      input: path('workers/library/browser.ts'),
      preserveEntrySignatures: 'strict',
      output: { entryFileNames: 'perdix.js' },
    },
  },
});

const installed = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).filter(
  (name) => name !== '@cardano-sdk/crypto' && name !== 'yaml',
);

/**
 * For Node, with the package's dependencies as they are installed. Every file lies in `outDir` itself (see assets.ts).
 * @cardano-sdk/crypto is bundled: it would have users install some forty packages that we never run, and asks for Node 22.
 * So is yaml, whose seventy files would slow the start of every command.
 */
const program = (entry: string, outDir: string, file = 'perdix.js'): UserConfig => ({
  publicDir: false,
  resolve,
  plugins: [thirdPartyNotices().page],
  ssr: { noExternal: true, external: installed },
  build: {
    ssr: path(entry),
    outDir: path(outDir),
    target: 'node20',
    rolldownOptions: { checks, output: { entryFileNames: file, chunkFileNames: '[name]-[hash].js' } },
  },
});

const builds: Record<string, UserConfig> = {
  command: program('cli/perdix.ts', 'dist/cli'),
  'command-page': page('cli/browser/page', 'dist/command-page'),
  extension,
  'browser-library': browserLibrary,
  'node-library': program('workers/library/node.ts', 'dist/node'),
  bench: program('tools/bench/command/run.ts', 'dist/bench', 'run.js'),
  'bench-page': page('tools/bench/page', 'dist/bench-page', {
    resolve: { alias: { fs: path('tools/bench/worker/no-fs.ts') } },
  }),
};

export default defineConfig(({ mode }) => builds[mode] ?? app);
