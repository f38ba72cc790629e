// Opens the store that --data names, under Node or, with --browser, in Chromium.
import { existsSync } from 'node:fs';
import { PerdixError, type Client } from '../workers/client-api';
import { MAX_MEMORY, MAX_THREADS, MIN_MEMORY } from '../workers/engine/limits';
import { openClient } from '../workers/node';
import { openBrowserClient, profileIn } from './browser/client';
import type { Arguments, Option } from './command';

export const STORE_OPTIONS: Record<string, Option> = {
  data: { value: 'DIR', help: "The store's folder" },
  browser: { help: 'Run in headless Chromium, with the store in a profile under DIR' },
};

export const ENGINE_OPTIONS: Record<string, Option> = {
  threads: { value: 'N', help: 'How many threads validate (default: one for each core)' },
  memory: {
    value: 'MIB',
    help: `The most that the engine's memory may grow to, from ${MIN_MEMORY} to ${MAX_MEMORY} (the default)`,
  },
};

export async function withClient<T>(args: Arguments, use: (client: Client) => Promise<T>): Promise<T> {
  const options = {
    store: args.required('data'),
    threads: args.integer('threads', 1, MAX_THREADS),
    memory: args.integer('memory', MIN_MEMORY, MAX_MEMORY),
  };
  const client = await (args.has('browser') ? openBrowserClient(options) : openClient(options));
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

/** As `withClient`, but a folder with no store is an error, and is left as it was. */
export function withStore<T>(args: Arguments, use: (client: Client) => Promise<T>): Promise<T> {
  const folder = args.required('data');
  const hasProfile = existsSync(profileIn(folder));
  const missing = (advice: string) => new PerdixError('input', `There is no store in ${folder}. ${advice}.`);
  if (args.has('browser') && !hasProfile) throw missing('With --browser, "perdix sync --browser" makes one');
  return withClient(args, async (client) => {
    if (await client.status()) return use(client);
    throw missing(hasProfile && !args.has('browser') ? "For the browser's, add --browser" : '"perdix sync" makes one');
  });
}
