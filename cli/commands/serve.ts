// perdix serve
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readNetwork } from '../../workers/node/node-folder';
import { folderKind } from '../../workers/node/sources';
import { interruption, type Command } from '../command';
import { warn } from '../output/progress';
import { APP_FOLDER } from '../paths';
import { publishTemporarily } from '../publish/temporary';
import { startServer } from '../serve/server';

/** A browser keeps a store for each origin, so the port should be the same every time. */
const DEFAULT_PORT = 4747;

export const serve: Command = {
  name: 'serve',
  usage: '[DIR] [options]',
  summary: 'Serve the app on loopback, and with it a mirror or a node folder',
  operands: { least: 0, most: 1 },
  options: {
    port: { value: 'N', help: `The port, or 0 for any that is free (default: ${DEFAULT_PORT})` },
    config: { value: 'FILE', help: "A node folder's configuration (default: DIR/config.json)" },
  },
  async run(args) {
    const [folder] = args.operands;
    const port = args.integer('port', 0, 65535) ?? DEFAULT_PORT;
    const stopped = interruption();
    // Exiting, unlike being ended by the signal, removes the temporary mirror.
    stopped.addEventListener('abort', () => process.exit());

    let mirror = folder;
    if (folder !== undefined && folderKind(folder) === 'node') {
      const network = await readNetwork(args.text('config') ?? join(folder, 'config.json'));
      mirror = await publishTemporarily({ node: folder, network });
    }
    if (!existsSync(APP_FOLDER)) warn('The app is not built, so it is not served. "npm run build" builds it.');
    const { url } = await startServer({ app: APP_FOLDER, mirror, port });
    const what = folder === undefined ? 'the app' : `the app and the chain in ${folder}`;
    return { json: { url }, text: `Serving ${what} at ${url}\nPress Ctrl-C to stop.` };
  },
};
