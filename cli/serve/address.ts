// Where a command's server listens.
import { existsSync } from 'node:fs';
import type { Arguments, Option } from '../command';
import { warn } from '../output/progress';
import { APP_FOLDER } from '../paths';
import { startServer, type RunningServer, type Site } from './server';

/** A browser keeps a store for each origin, so the port should be the same every time. */
const DEFAULT_PORT = 4747;

export const ADDRESS_OPTIONS: Record<string, Option> = {
  port: { value: 'N', help: `The port, or 0 for any that is free (default: ${DEFAULT_PORT})` },
  host: { value: 'ADDRESS', help: 'The address to listen on, such as 0.0.0.0 for all (default: 127.0.0.1)' },
};

/** Serves the app with a site, at the address that the arguments give. */
export function appServer(args: Arguments): (site: Site) => Promise<RunningServer> {
  const address = { port: args.integer('port', 0, 65535) ?? DEFAULT_PORT, host: args.text('host') };
  return (site) => {
    if (!existsSync(APP_FOLDER)) warn('The app is not built, so it is not served. "npm run build" builds it.');
    return startServer({ ...site, ...address, app: APP_FOLDER });
  };
}
