// What `serve --mithril` adds to a server: a gateway for each network, and the list of them that the page reads.
import { NETWORK_NAMES, type Network } from '../../workers/network';
import { chosenAggregator, defaultRelays, type Directory } from '../../workers/platform/node';
import type { NetworkName } from '../../workers/protocol';
import { UsageError, type Arguments, type Option } from '../command';
import { GENESIS_URL_OPTION, genesisUrls } from '../genesis-urls';
import { pathOf, type Route } from '../serve/exchange';
import type { Site } from '../serve/server';
import { Gateway, isGatewayPath } from './gateway';
import { GatewayNames } from './gateway-names';

export const MITHRIL_OPTIONS: Record<string, Option> = {
  mithril: {
    value: 'NETWORK[=URL]',
    repeats: true,
    help: "Offer mainnet, preprod or preview: Mithril's archives, and then relays; URL is another aggregator",
  },
  ...GENESIS_URL_OPTION,
};

const SOURCES_PATH = 'sources.json';
const SOURCES_VERSION = 1;

/** Answers the requests that are for one of these gateways, each of which has the paths that start with its key. */
export function gatewayRoute(gateways: Map<string, Gateway>): Route {
  return async (request, response, headers) => {
    const path = pathOf(request);
    for (const [prefix, gateway] of gateways) {
      if (!path.startsWith(prefix) || !isGatewayPath(path.slice(prefix.length))) continue;
      await gateway.respond(request, response, path.slice(prefix.length), headers);
      return true;
    }
    return false;
  };
}

/** One `--mithril`. `label` is the name before the `=`, and `url` what follows it. */
export interface MithrilChoice {
  text: string;
  label: string;
  url?: string;
}

/** The network that the server's other flags name, and the choice that is for it. */
export interface OwnNetwork {
  choice: MithrilChoice;
  name: NetworkName | 'private';
  network: Network;
  /** The relays that the user named for it. */
  relays?: Directory;
  /** Where its recent blocks are kept. */
  folder?: string;
}

/** An entry of `sources.json`. */
interface Offer {
  network: NetworkName | 'private';
  kind: 'mithril';
  url: string;
  tip?: true;
  submit?: true;
}

export function mithrilChoices(args: Arguments): MithrilChoice[] {
  return args.all('mithril').map((text) => {
    const [label = '', url] = text.split(/=(.*)/s);
    return { text, label, url };
  });
}

function gatewayFor({ text, label, url }: MithrilChoice, args: Arguments, own?: OwnNetwork) {
  const named = NETWORK_NAMES.find((known) => known === label);
  const name = own?.name ?? named;
  if (!name || !/^\w[\w-]*$/.test(label) || (!named && url === undefined)) {
    const names = NETWORK_NAMES.join(' or ');
    throw new UsageError(
      `--mithril must be ${names}, or one of them with =URL, not "${text}". With --config, it may be any NAME=URL.`,
    );
  }
  const locations = genesisUrls(args);
  const network = { ...(own?.network ?? { name: named as NetworkName }), genesisUrls: locations };
  const directory = own?.relays ?? defaultRelays(name === 'private' ? undefined : name, { locations });
  const gateway = new Gateway(
    chosenAggregator(url ?? label),
    network,
    directory && { directory, folder: own?.folder },
    GatewayNames.of(name),
  );
  const offer: Offer = {
    network: name,
    kind: 'mithril',
    url: `mithril/${label}/`,
    ...(directory && { tip: true, submit: true }),
  };
  return { gateway, offer };
}

/** `atRoot`: the server has no other chain, so its own network, or its only one, is also the mirror at its root. */
export function mithrilGateways(args: Arguments, { atRoot, own }: { atRoot: boolean; own?: OwnNetwork }) {
  const choices = mithrilChoices(args);
  const gateways = new Map<string, Gateway>();
  const offered: Offer[] = [];
  for (const choice of choices) {
    const isOwn = choice.text === own?.choice.text;
    const { gateway, offer } = gatewayFor(choice, args, isOwn ? own : undefined);
    if (gateways.has(offer.url)) throw new UsageError(`--mithril names ${choice.label} twice.`);
    gateways.set(offer.url, gateway);
    if (atRoot && (isOwn || choices.length === 1)) gateways.set('', gateway);
    offered.push(offer);
  }

  const toGateway = gatewayRoute(gateways);
  const route: Route = async (request, response, headers) => {
    if (pathOf(request) !== SOURCES_PATH) return toGateway(request, response, headers);
    const list = JSON.stringify({ version: SOURCES_VERSION, sources: offered });
    response.writeHead(200, { ...headers, 'Content-Type': 'application/json' }).end(list);
    return true;
  };
  const site = { route, submitAt: (folder) => gateways.get(folder)?.relays?.submit } satisfies Site;
  return { offered, site, atRoot: gateways.get('') };
}
