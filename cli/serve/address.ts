// Where a command's server listens.
import { existsSync } from 'node:fs';
import type { Arguments, Option } from '../command';
import { warn } from '../output/progress';
import { APP_FOLDER } from '../paths';
import { isLoopback } from './exchange';
import { startServer, type RunningServer, type Site } from './server';

/** A browser keeps a store for each origin, so the port should be the same every time. */
const DEFAULT_PORT = 4747;

export const ADDRESS_OPTIONS: Record<string, Option> = {
  port: { value: 'N', help: `The port, or 0 for any that is free (default: ${DEFAULT_PORT})` },
  host: { value: 'ADDRESS', help: 'The address to listen on, such as 0.0.0.0 for all (default: 127.0.0.1)' },
};

export type Serve = (site: Site) => Promise<RunningServer>;

/** Tries the address that the arguments give, so that no long work is done before it proves to be taken. */
export async function appServer(args: Arguments): Promise<Serve> {
  const address = { port: args.integer('port', 0, 65535) ?? DEFAULT_PORT, host: args.text('host') };
  await (await startServer(address)).close();
  if (!existsSync(APP_FOLDER)) warn('The app is not built, so it is not served. "npm run build" builds it.');
  if (address.host !== undefined && !isLoopback(address.host)) {
    warn('Other machines can read the mirror. Their browsers will run the app only over HTTPS.');
  }
  return (site) => startServer({ ...site, ...address, app: APP_FOLDER });
}
