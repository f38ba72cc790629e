// `--mode` chooses the build: the app (the default), the `command` and the `command-page` that it opens for `--browser`,
// or the same two for `bench`. All take the engine from dist/engine, where `npm run build` and `npm run dev` put it first.
import { fileURLToPath } from 'node:url';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type UserConfig } from 'vite';
import { ISOLATION_HEADERS } from './cli/serve/headers.ts';
import { offlinePage } from './web/offline/plugin.ts';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** On a busy machine every plugin is slow, and the warning tells nothing. */
const checks = { bundlerTimings: false };

const page = (root: string, outDir: string): UserConfig => ({
  root: path(root),
  base: './',
  cacheDir: path('node_modules/.vite'),
  worker: { format: 'es', rolldownOptions: { checks } },
  // An inlined script would be a data: URL, which cannot start the engine's threads.
  build: {
    outDir: path(outDir),
    emptyOutDir: true,
    target: 'es2023',
    assetsInlineLimit: 0,
    rolldownOptions: { checks },
  },
});

const app: UserConfig = {
  ...page('web', 'dist/app'),
  publicDir: path('public'),
  plugins: [svelte(), offlinePage()],
  server: { host: '127.0.0.1', headers: ISOLATION_HEADERS, fs: { allow: [path('.')] } },
};

const program = (entry: string, outDir: string): UserConfig => ({
  publicDir: false,
  build: {
    ssr: path(entry),
    outDir: path(outDir),
    target: 'node20',
    rolldownOptions: { checks, output: { codeSplitting: false } },
  },
});

const builds: Record<string, UserConfig> = {
  command: program('cli/perdix.ts', 'dist/cli'),
  'command-page': page('cli/browser/page', 'dist/command-page'),
  bench: program('cli/bench/run.ts', 'dist/bench'),
  'bench-page': page('web/bench', 'dist/bench-page'),
};

export default defineConfig(({ mode }) => builds[mode] ?? app);
