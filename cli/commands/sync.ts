// perdix sync, and perdix raise.
import type { Network, SyncOptions, SyncResult } from '../../workers/client-api';
import { readNetworkToSync } from '../../workers/node/node-folder';
import { EXIT, UsageError, interruption, type Arguments, type Command, type Outcome } from '../command';
import { ProgressLine, describeSyncProgress, warn } from '../output/progress';
import { describeStatus } from '../output/status';
import { STORE_OPTIONS, THREADS_OPTION, withClient, withStore } from '../store';

const EXIT_CODES = { done: EXIT.done, stopped: EXIT.unfinished, refused: EXIT.refused };

async function chosenNetwork(args: Arguments): Promise<Network | undefined> {
  const name = args.choice('network', ['mainnet', 'preprod', 'preview']);
  const config = args.text('config');
  if (name && config) throw new UsageError('Give --network or --config, not both.');
  if (config) return readNetworkToSync(config);
  return name && { name };
}

async function watch(
  job: (controls: Pick<SyncOptions, 'signal' | 'onProgress'>) => Promise<SyncResult>,
): Promise<Outcome> {
  const line = new ProgressLine();
  const result = await job({
    signal: interruption(),
    onProgress: (progress) => line.show(describeSyncProgress(progress)),
  }).finally(() => line.clear());
  for (const { source, message } of result.failures ?? []) warn(`${source}: ${message}`);
  if (result.outcome === 'stopped') warn('Stopped. What was committed stays, and the same command resumes from there.');
  return { json: result, text: describeStatus(result), exitCode: EXIT_CODES[result.outcome] };
}

export const sync: Command = {
  name: 'sync',
  usage: '--source S [--source S …] --data DIR (--network NAME | --config FILE) [options]',
  summary: "Validate a chain into a store, from where it stands to the sources' tip",
  operands: { least: 0, most: 0 },
  options: {
    source: { value: 'S', repeats: true, help: "A mirror's URL, a mirror folder or a node folder; tried in turn" },
    ...STORE_OPTIONS,
    network: { value: 'NAME', help: 'mainnet, preprod or preview' },
    config: { value: 'FILE', help: "A private network's cardano-node config.json" },
    validate: { value: 'LEVEL', help: 'full (the default) or consensus' },
    ...THREADS_OPTION,
    'to-slot': { value: 'N', help: 'Apply no block after this slot' },
  },
  async run(args) {
    args.required('source');
    if (!args.has('network') && !args.has('config')) throw new UsageError('Give --network NAME or --config FILE.');
    const options = {
      sources: args.all('source'),
      validation: args.choice('validate', ['full', 'consensus']),
      toSlot: args.integer('to-slot', 0),
      network: await chosenNetwork(args),
    };
    return withClient(args, (client) => watch((controls) => client.sync({ ...options, ...controls })));
  },
};

export const raise: Command = {
  name: 'raise',
  usage: '--data DIR [options]',
  summary: 'Check in full, from its own chunks, what a store holds at the consensus level',
  operands: { least: 0, most: 0 },
  options: { ...STORE_OPTIONS, ...THREADS_OPTION },
  run: async (args) => withStore(args, (client) => watch((controls) => client.raise(controls))),
};
