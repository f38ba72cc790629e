// perdix start, which is also what `perdix` alone and `npm start` run: the demo or a node's chain, and the public
// networks, none of which is contacted until a page asks for it.
import { NETWORK_NAMES } from '../../workers/network';
import { hasPublicAggregators } from '../../workers/platform/node';
import { DEMO_FILE, DEMO_FILE_VERSION } from '../../workers/wallet';
import { openInBrowser } from '../browser/open-url';
import { Arguments, UsageError, type Command, type Outcome } from '../command';
import { ADDRESS_OPTIONS } from '../serve/address';
import { PortTaken } from '../serve/server';
import { devnet } from './devnet';
import { serve } from './serve';

const PROBE_MS = 3000;

/** Each option that is given, to pass on. */
const passed = (args: Arguments, names: string[]) =>
  names.flatMap((name) => args.all(name).map((value) => `--${name}=${value}`));

async function runsDemo(url: string): Promise<boolean> {
  try {
    const response = await fetch(url + DEMO_FILE, { redirect: 'error', signal: AbortSignal.timeout(PROBE_MS) });
    const { version, genesis } = Object(await response.json());
    return version === DEMO_FILE_VERSION && genesis !== undefined;
  } catch {
    return false;
  }
}

async function startServing(args: Arguments): Promise<Outcome> {
  const from = args.text('from');
  const networks = hasPublicAggregators() ? NETWORK_NAMES.map((network) => `--mithril=${network}`) : [];
  const common = [...passed(args, ['port', 'config']), ...networks];
  const [command, own] = from === undefined ? [devnet, ['--demo']] : [serve, ['--', from]];
  try {
    return (await command.run(new Arguments(command, [...common, ...own])))!;
  } catch (error) {
    if (!(error instanceof PortTaken)) throw error;
    const url = `http://127.0.0.1:${error.port}/`;
    if (!(await runsDemo(url))) throw error;
    if (from !== undefined) throw new PortTaken(error.port, "Perdix's demo");
    return { json: { url, alreadyRunning: true }, text: `Perdix is already running at ${url}` };
  }
}

export const start: Command = {
  name: 'start',
  usage: '[--from NODE_DIR] [options]',
  summary: 'Open the app, with a demo network and the three public ones. This is what "perdix" alone does',
  operands: { least: 0, most: 0 },
  options: {
    from: { value: 'NODE_DIR', help: "Serve this node's chain, or this mirror, in place of the demo" },
    config: { value: 'FILE', help: "That node's configuration (default: NODE_DIR/config.json)" },
    port: ADDRESS_OPTIONS.port!,
    'no-open': { help: 'Only print the URL. It is opened in your browser only from a terminal anyway' },
  },
  async run(args) {
    if (args.has('config') && !args.has('from')) throw new UsageError('--config needs --from.');
    const outcome = await startServing(args);
    if (!args.has('no-open') && !args.has('json')) openInBrowser((outcome.json as { url: string }).url);
    return outcome;
  },
};
