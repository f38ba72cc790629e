// perdix serve
import { NETWORK_NAMES } from '../../workers/network';
import { configIn, folderKind, parseAddress, readNetwork, withEngine, type Address } from '../../workers/platform/node';
import { publicNetworkFiles } from '../../workers/sources';
import { UsageError, type Arguments, type Command } from '../command';
import { genesisUrls } from '../genesis-urls';
import { MITHRIL_OPTIONS, mithrilGateways } from '../gateway/gateways';
import { ownNetwork } from '../gateway/own-network';
import { keepMirrorNamed } from '../names/keeper';
import { warn } from '../output/progress';
import { cachedMirror, mirrorOfNode } from '../publish/cache';
import { LiveMirror } from '../publish/live-mirror';
import { publishMirror } from '../publish/publish';
import { QUICK_LEVEL } from '../publish/temporary';
import { followRelays } from '../relay/follow';
import { ADDRESS_OPTIONS, appServer } from '../serve/address';
import type { RunningServer, Site } from '../serve/server';
import { runService, type Lifetime } from '../serve/service';

/** Starts the server, and says what it serves besides the app. */
type Open = (site: Site, chain?: string) => Promise<RunningServer>;
type Gateways = ReturnType<typeof mithrilGateways>;

function checkUsage(args: Arguments) {
  const [hasFolder, hasNetwork] = [args.operands.length > 0, args.has('network') || args.has('config')];
  if (args.has('node')) {
    if (hasFolder) throw new UsageError('Give DIR or --node, not both. --out says where its mirror goes.');
    if (!hasNetwork && args.all('mithril').length !== 1)
      throw new UsageError('--node needs --network NAME or --config FILE.');
  } else {
    if (args.has('network') && (hasFolder || !args.has('mithril')))
      throw new UsageError('--network needs --node or --mithril.');
    if (args.has('out') && !hasFolder && !args.has('mithril'))
      throw new UsageError('--out needs --node or a node folder.');
  }
  if (args.has('network') && args.has('config'))
    throw new UsageError('Give --network NAME or --config FILE, not both.');
}

async function opener(args: Arguments, gateways: Gateways, { ready }: Lifetime): Promise<Open> {
  const serve = await appServer(args);
  return async (site, chain) => {
    const server = await serve({ ...site, ...gateways.site });
    const { url } = server;
    const lines = [`Serving the app${chain ? ` and ${chain}` : ''} at ${url}`];
    for (const { network, url: path, tip } of gateways.offered) {
      const what = `Mithril's archives of ${network === 'private' ? 'the private network' : network}`;
      lines.push(`${what}${tip ? ", and then its relays' blocks," : ''} are at ${url}${path}`);
    }
    ready({ json: { url }, text: [...lines, 'Press Ctrl-C to stop.'].join('\n') });
    return server;
  };
}

async function mirrorOf(folder: string, args: Arguments, follow: AbortSignal): Promise<string> {
  const out = args.text('out');
  if (folderKind(folder) === 'mirror') {
    if (out !== undefined) throw new UsageError(`${folder} is a mirror already, so --out has no use.`);
    return folder;
  }
  const network = await readNetwork(args.text('config') ?? configIn(folder));
  if (out !== undefined) await publishMirror({ node: folder, network, out, level: QUICK_LEVEL, follow });
  const mirror = out ?? (await mirrorOfNode({ node: folder, network, follow }));
  keepMirrorNamed(mirror, network, follow);
  return mirror;
}

async function serveFolder(folder: string | undefined, args: Arguments, open: Open, { signal, stopped }: Lifetime) {
  await (folder === undefined
    ? open({})
    : open({ mirror: await mirrorOf(folder, args, signal) }, `the chain in ${folder}`));
  await stopped;
}

/** A whole mirror, from genesis. */
async function serveRelays(addresses: Address[], args: Arguments, open: Open, { signal }: Lifetime) {
  const [publicName, urls] = [args.choice('network', NETWORK_NAMES), genesisUrls(args)];
  await withEngine(async (engine) => {
    const network = publicName
      ? await publicNetworkFiles(engine, publicName, urls, signal)
      : await readNetwork(args.required('config'));
    const { name, identity, magic, byronEpochSlots } = await engine.call('describeNetwork', network);
    const folder = args.text('out') ?? cachedMirror(name, identity);
    const mirror = await LiveMirror.open({ folder, engine, network, submit: true });
    try {
      const site: Site = { mirror: folder, submit: (transaction) => link.submit(transaction) };
      await open(site, `the chain of ${args.all('node').join(' or ')}, kept in ${folder},`);
      const link = followRelays({ addresses, magic, byronEpochSlots, engine, mirror, signal, warn });
      keepMirrorNamed(folder, network, signal);
      await link.done;
    } finally {
      await mirror.close();
    }
  });
}

export const serve: Command = {
  name: 'serve',
  usage: '[DIR | --node HOST:PORT …] [--mithril NETWORK[=URL] …] [options]',
  summary:
    "Serve the app, and with it a mirror, a node folder, a relay's chain, or a gateway to Mithril's archives and relays",
  operands: { least: 0, most: 1 },
  options: {
    ...ADDRESS_OPTIONS,
    node: {
      value: 'HOST:PORT',
      repeats: true,
      help: "Follow this relay and pass transactions on to it: from the archives' end with --mithril, or else from genesis",
    },
    network: { value: 'NAME', help: "The relay's network: mainnet, preprod or preview" },
    config: { value: 'FILE', help: "The configuration of the relay's network, or DIR's (default: DIR/config.json)" },
    ...MITHRIL_OPTIONS,
    out: {
      value: 'DIR',
      help: "Where to keep a mirror (default: in the cache), or a gateway's recent blocks (default: in memory)",
    },
  },
  run: (args) =>
    runService(async (lifetime) => {
      checkUsage(args);
      const [folder, addresses] = [args.operands[0], args.all('node').map(parseAddress)];
      const own = folder === undefined ? await ownNetwork(args, addresses) : undefined;
      const keepsMirror = addresses.length > 0 && !own;
      const gateways = mithrilGateways(args, { atRoot: folder === undefined && !keepsMirror, own });
      const open = await opener(args, gateways, lifetime);
      if (keepsMirror) return serveRelays(addresses, args, open, lifetime);
      if (!own?.relays) return serveFolder(folder, args, open, lifetime);
      await open({});
      await gateways.atRoot?.relays?.serveUntil(lifetime.signal);
    }),
};
