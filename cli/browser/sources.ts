// A page reads only mirrors over HTTP, so for --browser each folder among the sources is served on loopback, and each
// Mithril source through a gateway.
import { existsSync } from 'node:fs';
import { PerdixError, type SourceFailure } from '../../workers/base';
import { GENESIS_ERAS, type Network } from '../../workers/network';
import { chosenAggregator, configIn, folderKind, isOnWeb, readNetwork, relayChoice } from '../../workers/platform/node';
import type { GenesisFiles } from '../../workers/protocol';
import { GATEWAY_AGGREGATOR_PATH, mithrilChoice } from '../../workers/sources';
import { failureOf, type SyncOptions } from '../../workers/sync';
import { Gateway } from '../gateway/gateway';
import { gatewayRoute } from '../gateway/gateways';
import { publishTemporarily } from '../publish/temporary';
import { startServer, type RunningServer } from '../serve/server';

const isComplete = (network?: Network): network is { config: string; genesis: GenesisFiles } =>
  network !== undefined && 'config' in network && GENESIS_ERAS.every((era) => network.genesis?.[era] !== undefined);

async function mirrorOf(folder: string, own?: Network): Promise<string> {
  if (folderKind(folder) === 'mirror') return folder;
  const config = configIn(folder);
  const network = !existsSync(config) && isComplete(own) ? own : await readNetwork(config);
  return publishTemporarily({ node: folder, network, quiet: true });
}

export async function contentOf(source: string, network?: Network) {
  const choice = mithrilChoice(source);
  if (choice === undefined) return { mirror: await mirrorOf(source, network) };
  return { route: gatewayRoute(new Map([['', new Gateway(chosenAggregator(choice), network)]])) };
}

/** A folder that cannot be served is a failure of that source alone. */
export async function serveSources(options: SyncOptions) {
  const sources: string[] = [];
  const sourceNames: string[] = [];
  const failures: SourceFailure[] = [];
  const servers: RunningServer[] = [];

  async function urlOf(source: string) {
    if (relayChoice(source) !== undefined) {
      throw new PerdixError(
        'input',
        'A browser cannot reach a relay. Give the URL of a gateway, which "perdix serve" runs.',
      );
    }
    if (isOnWeb(source)) return source;
    const server = await startServer({ ...(await contentOf(source, options.network)), port: 0 });
    servers.push(server);
    // A store that exists needs none of the network's files, so the page reads the archives alone.
    const isArchivesAlone = !options.network && mithrilChoice(source) !== undefined;
    return isArchivesAlone ? `mithril:${server.url}${GATEWAY_AGGREGATOR_PATH}` : server.url;
  }

  for (const source of options.sources) {
    try {
      sources.push(await urlOf(source));
      sourceNames.push(source);
    } catch (thrown) {
      failures.push(failureOf(source, thrown));
    }
  }
  return { sources, sourceNames, failures, close: () => Promise.all(servers.map((server) => server.close())) };
}
