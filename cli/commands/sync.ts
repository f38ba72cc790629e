// The commands that change a store: perdix sync, raise, rescan and mend.
import { provisionalStart } from '../../workers/client';
import type { Network } from '../../workers/network';
import { readNetworkToSync } from '../../workers/platform/node';
import type { Controls, SyncOptions, SyncResult } from '../../workers/sync';
import { EXIT, UsageError, interruption, type Arguments, type Command, type Option, type Outcome } from '../command';
import { GENESIS_URL_OPTION, genesisUrls } from '../genesis-urls';
import { forEachId } from '../ids';
import { News } from '../output/news';
import { ProgressLine, describeSyncProgress, warn } from '../output/progress';
import { describeStatus, describeWatched, exitCodeOf } from '../output/status';
import { ENGINE_OPTIONS, STORE_OPTIONS, hasStore, withClient, withStore } from '../store';
import { GAP_OPTION } from './queries';

const EXIT_CODES = { done: EXIT.done, stopped: EXIT.unfinished, refused: EXIT.refused };

const SOURCE_OPTION: Record<string, Option> = {
  source: {
    value: 'S',
    repeats: true,
    help: "A mirror's or gateway's URL, a mirror folder, a node folder, mithril:NETWORK, mithril:URL, relay:NETWORK, relay:HOST:PORT, or submit:URL for sending alone",
  },
};

const WATCH_OPTIONS: Record<string, Option> = {
  watch: { value: 'ID', repeats: true, help: "Keep this ID's transactions in a wallet store" },
  ...GAP_OPTION,
};

async function idsToWatch(args: Arguments) {
  const ids = await forEachId(args.all('watch'), (id) => ({ id, gap: args.integer('gap', 1) }));
  return ids.map(([, watched]) => watched);
}

/** Undefined if none is given, which will do for a store that exists, since it knows its network. */
async function chosenNetwork(args: Arguments): Promise<Network | undefined> {
  const name = args.choice('network', ['mainnet', 'preprod', 'preview']);
  const config = args.text('config');
  if (name && config) throw new UsageError('Give --network or --config, not both.');
  if (config) return { ...(await readNetworkToSync(config)), genesisUrls: genesisUrls(args) };
  if (name) return { name, genesisUrls: genesisUrls(args) };
  if (hasStore(args)) return undefined;
  throw new UsageError('Give --network NAME or --config FILE. Only a store that exists needs neither.');
}

/** `signal` is made before the store is opened, so that Ctrl-C is also heard while a browser starts. */
export async function withProgress<Result>(
  signal: AbortSignal,
  job: (controls: Controls) => Promise<Result>,
  news?: News,
): Promise<Result> {
  const line = new ProgressLine();
  return job({
    signal,
    onProgress(progress) {
      news?.tellProgress(progress);
      line.show(describeSyncProgress(progress));
    },
  }).finally(() => line.clear());
}

export function outcomeOf(result: SyncResult): Outcome {
  for (const { source, message } of result.failures ?? []) warn(`${source}: ${message}`);
  for (const warning of result.warnings ?? []) warn(warning);
  if (result.outcome === 'stopped') warn('Stopped. What was committed stays, and the same command resumes from there.');
  return { json: result, text: describeStatus(result), exitCode: exitCodeOf(result) ?? EXIT_CODES[result.outcome] };
}

/** Which chain to take, from where, and how much of it to check and keep. */
export const CHAIN_OPTIONS: Record<string, Option> = {
  ...SOURCE_OPTION,
  network: { value: 'NAME', help: 'mainnet, preprod or preview. A store that exists knows its own' },
  config: { value: 'FILE', help: "A private network's cardano-node configuration, in JSON or YAML" },
  validate: { value: 'LEVEL', help: 'full (the default) or consensus' },
  keep: { value: 'MODE', help: 'What a new store keeps: archive (the default) or wallet' },
};

export async function chosenChain(args: Arguments) {
  args.required('source');
  return {
    sources: args.all('source'),
    validation: args.choice('validate', ['full', 'consensus']),
    keeping: args.choice('keep', ['archive', 'wallet']),
    network: await chosenNetwork(args),
  };
}

export const START_OPTIONS: Record<string, Option> = {
  'start-from': {
    value: 'WHERE',
    help: 'Begin a new store at a snapshot, and prove it from genesis: a file from "perdix snapshot", a node\'s ledger snapshot, a URL, mithril:NETWORK, or mirror for the sources\' own',
  },
  digest: { value: 'HEX', help: 'The digest that the snapshot must have' },
  'ancillary-key': { value: 'KEY', help: "The key that signs a private network's Mithril snapshots" },
  prove: { value: 'WHEN', help: 'now (the default), or later: a later sync then proves the snapshot' },
};

export function chosenStart(args: Arguments): Pick<SyncOptions, 'startFrom' | 'prove'> {
  const from = args.text('start-from');
  const stray = from === undefined && ['digest', 'ancillary-key'].find((name) => args.has(name));
  if (stray) throw new UsageError(`--${stray} needs --start-from.`);
  return {
    startFrom: from ? { from, digest: args.text('digest'), ancillaryKey: args.text('ancillary-key') } : undefined,
    prove: args.choice('prove', ['now', 'later']),
  };
}

export const sync: Command = {
  name: 'sync',
  usage: '--source S [--source S …] --data DIR [--network NAME | --config FILE] [options]',
  summary: 'Validate the best chain that the sources have into a store, from where it stands',
  operands: { least: 0, most: 0 },
  options: {
    ...CHAIN_OPTIONS,
    ...STORE_OPTIONS,
    ...WATCH_OPTIONS,
    ...START_OPTIONS,
    follow: { help: 'Stay at the tip and take new blocks, until Ctrl-C' },
    'to-slot': { value: 'N', help: 'Apply no block after this slot' },
    ...ENGINE_OPTIONS,
    ...GENESIS_URL_OPTION,
  },
  async run(args) {
    if (args.has('follow') && args.has('to-slot')) throw new UsageError('Give --follow or --to-slot, not both.');
    const news = new News();
    const options = {
      watch: await idsToWatch(args),
      toSlot: args.integer('to-slot', 0),
      follow: args.has('follow'),
      onCaughtUp: (result: SyncResult) => news.tell(result),
      ...chosenStart(args),
      ...(await chosenChain(args)),
    };
    const signal = interruption();
    const result = await withClient(args, (client) =>
      withProgress(signal, (controls) => client.sync({ ...options, ...controls }), options.follow ? news : undefined),
    );
    // Being stopped is how following ends, so it counts as what the sync had come to.
    const outcome = result.outcome === 'stopped' ? (news.outcome ?? result.outcome) : result.outcome;
    return outcomeOf({ ...result, outcome });
  },
};

export const raise: Command = {
  name: 'raise',
  usage: '--data DIR [options]',
  summary: 'Check in full, from its own chunks, what a store holds at the consensus level',
  operands: { least: 0, most: 0 },
  options: { ...STORE_OPTIONS, ...ENGINE_OPTIONS },
  async run(args) {
    const signal = interruption();
    return outcomeOf(await withStore(args, (client) => withProgress(signal, (controls) => client.raise(controls))));
  },
};

export const rescan: Command = {
  name: 'rescan',
  usage: '--source S [--source S …] --data DIR [--watch ID …] [options]',
  summary: 'Download the chain again, for the history that the watched IDs of a wallet store lack',
  operands: { least: 0, most: 0 },
  options: { ...SOURCE_OPTION, ...STORE_OPTIONS, ...WATCH_OPTIONS, ...ENGINE_OPTIONS },
  async run(args) {
    args.required('source');
    const [sources, gap] = [args.all('source'), args.integer('gap', 1)];
    const signal = interruption();
    return withStore(args, async (client) => {
      await forEachId(args.all('watch'), (id) => client.watch(id, { gap }));
      const result = await withProgress(signal, (controls) => client.rescan({ sources, ...controls }));
      if (provisionalStart(result)) warn('The earlier history arrives with the proof, which "perdix sync" runs.');
      const watched = await client.watched();
      return { ...outcomeOf(result), json: { ...result, watched }, text: describeWatched(watched) };
    });
  },
};

export const mend: Command = {
  name: 'mend',
  usage: '--data DIR [--source S …] [options]',
  summary: 'Check every byte of a store, and rebuild or download again what is damaged',
  operands: { least: 0, most: 0 },
  options: { ...SOURCE_OPTION, ...STORE_OPTIONS, ...ENGINE_OPTIONS },
  async run(args) {
    const sources = args.all('source');
    const signal = interruption();
    const result = await withStore(args, (client) =>
      withProgress(signal, (controls) => client.mend({ sources, ...controls })),
    );
    const { text, ...outcome } = outcomeOf(result);
    const verdict =
      result.found ?? (result.outcome === 'stopped' ? 'The check was not finished.' : 'Nothing is damaged.');
    const unfinished = result.damage !== null || (result.found !== null && result.tip === null);
    return { ...outcome, text: `${verdict}\n\n${text}`, ...(unfinished && { exitCode: EXIT.unfinished }) };
  },
};
