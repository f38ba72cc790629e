// perdix api
import { PerdixError } from '../../workers/base';
import { openWallets } from '../../workers/platform/node';
import { Backend } from '../wallet-api/backend';
import { Fallback } from '../wallet-api/fallback';
import { startApi } from '../wallet-api/server';
import type { Arguments, Command } from '../command';
import { GENESIS_URL_OPTION } from '../genesis-urls';
import { runService, type Lifetime } from '../serve/service';
import { ENGINE_OPTIONS, withClient } from '../store';
import { walletsFolder } from '../wallets/open';
import { CHAIN_OPTIONS, START_OPTIONS, chosenChain, chosenStart } from './sync';

/** cardano-wallet's own. */
const DEFAULT_PORT = 8090;

async function serveApi(args: Arguments, { signal, ready }: Lifetime) {
  const [chain, folder] = [await chosenChain(args), walletsFolder(args)];
  const start = chosenStart(args);
  const fallback = args.has('fallback') ? new Fallback(args.required('fallback')) : undefined;
  let provide: (backend: Backend) => void;
  const port = args.integer('port', 0, 65535) ?? DEFAULT_PORT;
  const server = await startApi(port, new Promise((resolve) => (provide = resolve)), fallback);
  await withClient(args, async (client) => {
    const wallets = openWallets(client, folder, 'default', { sources: chain.sources });
    const backend = new Backend(wallets, { ...chain, ...start, signal });
    try {
      await Promise.race([backend.opened, backend.ended]);
      provide(backend);
      const url = `${server.url}v2`;
      ready({ json: { url }, text: `Answering cardano-wallet's API at ${url}\nPress Ctrl-C to stop.` });
      await backend.ended;
      if (!signal.aborted) throw new PerdixError('source', 'Every source has been set aside, so the API stops.');
    } finally {
      await wallets.close();
    }
  }).finally(server.close);
}

export const api: Command = {
  name: 'api',
  usage: '--source S [--source S …] --data DIR [--network NAME | --config FILE] [options]',
  summary: "Answer cardano-wallet's HTTP API on this machine, from a store that follows the chain",
  operands: { least: 0, most: 0 },
  options: {
    ...CHAIN_OPTIONS,
    ...START_OPTIONS,
    data: { value: 'DIR', help: "The store's folder. Wallets and their sealed keys go in DIR/wallets" },
    port: { value: 'N', help: `The port, or 0 for any that is free (default: ${DEFAULT_PORT})` },
    fallback: { value: 'URL', help: 'A cardano-wallet that answers the other routes, and for the other wallets' },
    ...ENGINE_OPTIONS,
    ...GENESIS_URL_OPTION,
  },
  run: (args) => runService((lifetime) => serveApi(args, lifetime)),
};
