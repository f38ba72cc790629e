// Opens the store that --data names, under Node or, with --browser, in Chromium.
import { existsSync } from 'node:fs';
import { PerdixError } from '../workers/base';
import { provisionalNote, type Client } from '../workers/client';
import { MAX_MEMORY, MAX_THREADS, MIN_MEMORY } from '../workers/engine';
import { holdsStore, openClient, openReader } from '../workers/platform/node';
import type { Status } from '../workers/protocol';
import { openBrowserClient, profileIn } from './browser/client';
import type { Arguments, Option } from './command';
import { warn } from './output/progress';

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

export function hasStore(args: Arguments): boolean {
  const folder = args.required('data');
  return args.has('browser') ? existsSync(profileIn(folder)) : holdsStore(folder);
}

/** `open` opens the store under Node. Every command comes through here, so here it says if its answer is provisional. */
export async function withClient<T>(
  args: Arguments,
  use: (client: Client) => Promise<T>,
  open = openClient,
): Promise<T> {
  const options = {
    store: args.required('data'),
    threads: args.integer('threads', 1, MAX_THREADS),
    memory: args.integer('memory', MIN_MEMORY, MAX_MEMORY),
  };
  const client = await (args.has('browser') ? openBrowserClient(options) : open(options));
  try {
    const answer = await use(client);
    // A store that can no longer be asked, as when Ctrl-C has ended the browser, must not cost the command its answer.
    const note = provisionalNote((await client.status().catch(() => null))?.start);
    if (note) warn(note);
    return answer;
  } finally {
    await client.close();
  }
}

type UseStore<T> = (client: Client, status: Status) => Promise<T>;

/** As `withClient`, but a folder with no store is an error, and is left as it was. */
export function withStore<T>(args: Arguments, use: UseStore<T>, open = openClient): Promise<T> {
  const folder = args.required('data');
  const hasProfile = existsSync(profileIn(folder));
  const missing = (advice: string) => new PerdixError('input', `There is no store in ${folder}. ${advice}.`);
  if (args.has('browser') && !hasProfile) throw missing('With --browser, "perdix sync --browser" makes one');
  const useIfPresent = async (client: Client) => {
    const status = await client.status();
    if (status) return use(client, status);
    throw missing(hasProfile && !args.has('browser') ? "For the browser's, add --browser" : '"perdix sync" makes one');
  };
  return withClient(args, useIfPresent, open);
}

/** As `withStore`, for a command that only reads. Under Node it takes no lock, and needs no write permission. */
export function withReader<T>(args: Arguments, use: UseStore<T>): Promise<T> {
  const useIfSound: UseStore<T> = (client, status) => {
    if (status.setBack) throw new PerdixError('storage', `${status.damage} So does "perdix mend".`, 'damaged');
    return use(client, status);
  };
  return withStore(args, useIfSound, openReader);
}
