// perdix devnet
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PerdixError } from '../../workers/client-api';
import type { Engine } from '../../workers/engine/engine';
import type { DevnetPlan } from '../../workers/engine/forge-methods';
import type { Methods } from '../../workers/engine/protocol';
import { withEngine } from '../../workers/node';
import { systemCause } from '../../workers/node/files';
import { UsageError, type Arguments, type Command } from '../command';
import { ProgressLine, warn } from '../output/progress';
import { ada, bytes, fields, number, time } from '../output/text';

const DEFAULT_EPOCHS = 5;
/** The fewest that take a network from Byron to protocol 11. */
const DEFAULT_EPOCHS_FROM_BYRON = 14;
const MAX_EPOCHS = 100_000;

type ForgedNetwork = Methods['forgeBegin']['result'];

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
    epochs: args.integer('epochs', 1, MAX_EPOCHS) ?? (fromByron ? DEFAULT_EPOCHS_FROM_BYRON : DEFAULT_EPOCHS),
  };
}

async function checkEmpty(folder: string) {
  if (!existsSync(folder)) return;
  const names = await readdir(folder).catch((error: unknown) => {
    throw new PerdixError('input', `Could not use ${folder} as a folder: ${systemCause(error)}.`);
  });
  if (names.length > 0) throw new PerdixError('input', `${folder} is not empty. Give --out a new or empty folder.`);
}

async function append(path: string, content: string | Uint8Array) {
  try {
    await mkdir(dirname(path), { recursive: true });
    await appendFile(path, content);
  } catch (error) {
    throw new PerdixError('storage', `Could not write ${path}: ${systemCause(error)}.`);
  }
}

/** As a node does, it gives each chunk the slots of a Byron epoch, and leaves one empty if they have no block. */
async function writeChunks(engine: Engine, out: string, network: ForgedNetwork, line: ProgressLine) {
  const { byronEpochSlots: chunkSlots, endSlot } = network;
  const totals = { blocks: 0, transactions: 0, size: 0 };
  for (let slot = 0; ;) {
    const chunk = Math.floor(slot / chunkSlots);
    const beforeSlot = Math.min((chunk + 1) * chunkSlots, endSlot);
    const { result, bytes: stream } = await engine.exchange('forgeBlocks', { beforeSlot });
    await append(join(out, 'immutable', `${String(chunk).padStart(5, '0')}.chunk`), stream);

    const { blocks, transactions, nextSlot, ...chain } = result;
    totals.blocks += blocks;
    totals.transactions += transactions;
    totals.size += stream.length;
    slot = nextSlot;
    if (slot === endSlot) return { ...chain, ...totals };
    line.show(`${Math.floor((100 * slot) / endSlot)}%  slot ${number(slot)}  ${bytes(totals.size)}`);
  }
}

async function writeNodeFolder(engine: Engine, out: string, plan: Methods['forgeBegin']['params']) {
  const network = await engine.call('forgeBegin', plan);
  if (network.endTime > Date.now()) {
    warn(`The chain runs until ${time(network.endTime)}, and a sync refuses a block before its time.`);
  }
  for (const [era, text] of Object.entries(network.genesis)) await append(join(out, `${era}-genesis.json`), text);
  const line = new ProgressLine();
  const chain = await writeChunks(engine, out, network, line).finally(() => line.clear());
  // Last, so that a folder which has it is complete.
  await append(join(out, 'config.json'), network.config);
  return { ...chain, stakeAddress: network.stakeAddress };
}

export const devnet: Command = {
  name: 'devnet',
  usage: '--out DIR [options]',
  summary: 'Forge a private network from a seed, as a node folder',
  operands: { least: 0, most: 0 },
  options: {
    out: { value: 'DIR', help: 'A new or empty folder' },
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
  },
  async run(args) {
    const out = args.required('out');
    const plan = readPlan(args);
    await checkEmpty(out);
    const chain = await withEngine((engine) => writeNodeFolder(engine, out, plan));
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
  },
};
