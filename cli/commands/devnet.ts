// perdix devnet
import { resolve } from 'node:path';
import { withDevtools } from '../../workers/platform/node';
import type { DevnetPlan, Methods } from '../../workers/protocol';
import { DEMO_PASSWORD, DEMO_PHRASE } from '../../workers/wallet';
import { UsageError, type Arguments, type Command, type Option, type Outcome } from '../command';
import { TYPED_ORDERS, controlRoute, takeTypedOrders } from '../devnet/control';
import costModels from '../devnet/cost-models.json';
import { announceDemo } from '../devnet/demo/announce';
import { DemoGovernance } from '../devnet/demo/governance';
import { publishDemoNames } from '../devnet/demo/names';
import { DEMO_PLAN } from '../devnet/demo/plan';
import { tellStory } from '../devnet/demo/story';
import { checkEmpty, writeNetworkFiles, writeNodeFolder } from '../devnet/folder';
import { LiveNetwork } from '../devnet/live-network';
import { MITHRIL_OPTIONS, mithrilGateways } from '../gateway/gateways';
import { ProgressLine } from '../output/progress';
import { ada, bytes, fields, number } from '../output/text';
import { LiveMirror } from '../publish/live-mirror';
import { temporaryFolder } from '../publish/temporary';
import { ADDRESS_OPTIONS, appServer } from '../serve/address';
import { runService, type Lifetime } from '../serve/service';

const DEFAULT_EPOCHS = 5;
/** The fewest that take a network from Byron to protocol 11. */
const DEFAULT_EPOCHS_FROM_BYRON = 14;
const MAX_EPOCHS = 100_000;
const BYRON_EPOCHS = 2;

const PLAN_OPTIONS: Record<string, Option> = {
  seed: { value: 'TEXT', help: 'The same seed and options give the same bytes (default: perdix)' },
  'from-byron': { help: 'Start in Byron and vote through every hard fork, instead of starting in Conway' },
  epochs: { value: 'N', help: `How many (default: ${DEFAULT_EPOCHS}, or ${DEFAULT_EPOCHS_FROM_BYRON} from Byron)` },
  pools: { value: 'N', help: 'Stake pools (default: 3)' },
  accounts: { value: 'N', help: 'Stake accounts (default: 4 for each pool)' },
  outputs: { value: 'N', help: 'Genesis outputs (default: 4 for each account)' },
  'txs-per-block': { value: 'N', help: 'Blocks are filled with payments up to this many (default: 4)' },
  k: { value: 'N', help: 'The security parameter (default: 10)' },
  f: { value: 'DECIMAL', help: 'The share of slots that have a block (default: 0.25)' },
  'epoch-length': { value: 'SLOTS', help: 'At least 10k/f, which is the default' },
  'start-time': { value: 'SECONDS', help: 'When slot 0 begins, since 1970 (default: the start of 2020)' },
};

const LIVE_OPTIONS: Record<string, Option> = {
  ...ADDRESS_OPTIONS,
  behind: { value: 'EPOCHS', help: 'Run so far behind the clock, so that blocks and epochs can be had at once' },
  ...MITHRIL_OPTIONS,
};

type Field = [label: string, value: string];

const DEMO_FIELDS: Field[] = [
  ['Demo wallet', DEMO_PHRASE],
  ['Its password', DEMO_PASSWORD],
];

function coefficient(text: string | undefined): DevnetPlan['activeSlotCoefficient'] {
  if (text === undefined) return undefined;
  const [, whole, fraction = ''] = /^(\d)(?:\.(\d{1,6}))?$/.exec(text) ?? [];
  if (whole === undefined) throw new UsageError(`--f must be a decimal such as 0.05, not "${text}".`);
  return { numerator: Number(whole + fraction), denominator: 10 ** fraction.length };
}

/** The engine checks the sizes, since their limits depend on each other. */
function readPlan(args: Arguments): DevnetPlan & { epochs: number } {
  const fromByron = args.has('from-byron');
  return {
    seed: args.text('seed'),
    pools: args.integer('pools', 0),
    accounts: args.integer('accounts', 0),
    genesisOutputs: args.integer('outputs', 0),
    securityParam: args.integer('k', 0),
    activeSlotCoefficient: coefficient(args.text('f')),
    epochSlots: args.integer('epoch-length', 0),
    txsPerBlock: args.integer('txs-per-block', 0),
    startTime: args.integer('start-time', 0),
    fromByron,
    costModels,
    epochs: args.integer('epochs', 1, MAX_EPOCHS) ?? (fromByron ? DEFAULT_EPOCHS_FROM_BYRON : DEFAULT_EPOCHS),
  };
}

async function forgeFolder(args: Arguments): Promise<Outcome> {
  const misplaced = Object.keys(LIVE_OPTIONS).find((name) => args.has(name));
  if (misplaced) throw new UsageError(`--${misplaced} needs --live.`);
  const out = args.required('out');
  const plan = readPlan(args);
  await checkEmpty(out);
  const chain = await withDevtools((engine) => writeNodeFolder(engine, out, plan));
  const text = fields([
    ['Node folder', out],
    ['Blocks', number(chain.blocks) + (chain.tip ? `, to slot ${number(chain.tip.slot)}` : '')],
    ['Transactions', number(chain.transactions)],
    ['Size', bytes(chain.size)],
    ['Last protocol', String(chain.protocolMajor)],
    ['Unspent', `${ada(chain.utxoLovelace)} ada in ${number(chain.utxos)} outputs`],
    ['An account', chain.stakeAddress],
  ]);
  return { json: chain, text };
}

function demoPlan(args: Arguments) {
  const misplaced = Object.keys(PLAN_OPTIONS).find((name) => args.has(name));
  if (misplaced) throw new UsageError(`The demo is always the same network, so --${misplaced} has no use with it.`);
  return { ...DEMO_PLAN, costModels };
}

function readLivePlan(args: Arguments): Methods['forgeBegin']['params'] {
  const plan = args.has('demo') ? demoPlan(args) : readPlan(args);
  if (plan.startTime !== undefined && args.has('behind')) {
    throw new UsageError('Give --start-time or --behind, not both: either says when the network began.');
  }
  if (plan.startTime !== undefined && args.has('epochs')) {
    throw new UsageError('With --live, give --start-time or --epochs, not both: either says when the network began.');
  }
  if (plan.fromByron && plan.epochs < BYRON_EPOCHS) {
    throw new UsageError(`With --live and --from-byron, --epochs must be ${BYRON_EPOCHS} or more, to leave Byron.`);
  }
  return plan.startTime === undefined ? { ...plan, endsAt: Math.floor(Date.now() / 1000) } : plan;
}

async function runLive(args: Arguments, { signal, ready }: Lifetime) {
  const plan = readLivePlan(args);
  const demo = args.has('demo');
  const behind = args.integer('behind', 0, MAX_EPOCHS) ?? 0;
  const folder = args.text('out') ?? temporaryFolder();
  await checkEmpty(folder);
  const mithril = mithrilGateways(args, { atRoot: false });
  const serve = await appServer(args);
  await withDevtools(async (engine) => {
    const forged = await engine.call('forgeBegin', { ...plan, epochs: plan.epochs + behind });
    // The forger's state ends with this process, so there is nothing to flush for.
    const mirror = await LiveMirror.open({ folder, engine, network: forged, submit: true, temporary: true });
    const network = new LiveNetwork(engine, forged, mirror, behind);
    const governance = demo ? new DemoGovernance(network, forged.epochSlots) : undefined;
    const stakeAddress = governance ? await tellStory(network, forged, governance) : forged.stakeAddress;
    const line = new ProgressLine();
    await network.forgePast((slot, of) => line.show(`Forging the past: slot ${number(slot)} of ${number(of)}`));
    line.clear();
    await writeNetworkFiles(folder, forged);
    if (demo) await publishDemoNames(folder);

    const submit = (transaction: Uint8Array) => network.submit(transaction).finally(() => network.settle());
    const route = demo ? announceDemo(forged, mithril.site.route) : mithril.site.route;
    const server = await serve({ ...mithril.site, mirror: folder, submit, route, control: controlRoute(network) });
    const json = { url: server.url, config: resolve(folder, 'config.json'), tip: network.tip, stakeAddress };
    const summary = fields([
      ['App and mirror', json.url],
      ['Configuration', json.config],
      ...(demo ? DEMO_FIELDS : [['An account', stakeAddress] satisfies Field]),
      ...mithril.offered.map(({ network, url }): Field => [`Gateway, ${network}`, json.url + url]),
    ]);
    const next = demo ? `Open ${json.url} in a browser` : `Type ${TYPED_ORDERS}`;
    ready({ json, text: `${summary}\n${next}. Press Ctrl-C to stop.` });
    // A shell suspends a job that reads in the background, which is where `npm start` is often put.
    if (!demo) takeTypedOrders(network);
    await Promise.all([network.run(signal), governance?.run(signal)]).finally(() => server.close());
    await mirror.close();
  });
}

export const devnet: Command = {
  name: 'devnet',
  usage: '(--out DIR | --live | --demo) [options]',
  summary: 'Forge a private network from a seed: as a node folder, live, or as a demo',
  operands: { least: 0, most: 0 },
  options: {
    out: { value: 'DIR', help: 'A new or empty folder' },
    live: { help: 'Start --epochs ago, forge as time passes, and serve the mirror and the app' },
    demo: { help: 'A live network with a past, in which a wallet with a public phrase has funds' },
    ...LIVE_OPTIONS,
    ...PLAN_OPTIONS,
  },
  run: (args) =>
    args.has('live') || args.has('demo') ? runService((lifetime) => runLive(args, lifetime)) : forgeFolder(args),
};
