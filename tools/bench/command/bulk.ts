// The long suites' chains, and the wallet's. The bulk forger (engine/forge/bulk) makes each on first use, and the
// cache keeps its mirror.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Bip32PrivateKey, ready } from '@cardano-sdk/crypto';
import COST_MODELS from '../../../cli/devnet/cost-models.json';
import {
  WALLET_PHRASE,
  type HeadStartFacts,
  type ShapeTotals,
  type StateFacts,
  type TrafficFacts,
  type WalletFacts,
} from '../page/plan';
import { MirrorFolder } from '../../../cli/publish/mirror-folder';
import { withEngine } from '../../../workers/platform/node';
import { MANIFEST_PATH, parseManifest, type ChunkEntry } from '../../../workers/sources';
import { masterKey } from '../../../workers/vault';
import { runProgram } from './program';

/** Cached chains are forged again when this changes, so change it with the forger's bytes. */
const SEED = 'perdix bulk 1';
/** A mirror's usual level would take longer than the forging, and saves 2% of mainnet's runs. */
const ZSTD_LEVEL = '3';
/** A cached mirror of another format is not measured. */
const MIRROR_VERSION = 2;
/** Each is a chunk, which has about as many blocks as one of mainnet's runs. */
const SAMPLED_RUNS = 6;

interface Facts {
  report: StateFacts;
  large: StateFacts;
  long: TrafficFacts;
  lifelike: TrafficFacts;
  wallet: WalletFacts;
  busyWallet: WalletFacts;
  headStart: HeadStartFacts;
}
export type BulkName = keyof Facts;

/** Everything shrinks together, k and so the epochs too. */
function recipeOf(name: BulkName, scale: number) {
  const scaled = (full: number) => Math.round(full * scale);
  const network = { seed: SEED, securityParam: scaled(2160), pools: scaled(1000), dreps: scaled(10_000) };
  const sizes = {
    report: { kind: 'state', outputs: scaled(4e6), accounts: scaled(1e6), tail: scaled(300) },
    large: { kind: 'state', outputs: scaled(12e6), accounts: scaled(1.5e6), tail: 0 },
    long: { kind: 'traffic', rawSize: scaled(5e9) },
    lifelike: { kind: 'lifelike', rawSize: scaled(5e9), costModel: COST_MODELS.PlutusV3 },
    wallet: { kind: 'wallet', pools: 3, dreps: 3, rounds: scaled(1000), tail: 21 },
    busyWallet: { kind: 'busy-wallet', pools: 3, dreps: 3, transactions: scaled(400_000), addresses: 2000, tail: 21 },
    headStart: { kind: 'head-start', outputs: scaled(12e6), accounts: scaled(1.5e6), tail: scaled(600) },
  };
  return { ...network, ...sizes[name] };
}

export interface BulkChain<Name extends BulkName> {
  facts: Facts[Name];
  /** Has the configuration and genesis files, and in `tail/` a file for each block that the mirror lacks. */
  folder: string;
  mirror: string;
}

export interface BulkPlaces {
  command: string;
  cache: string;
  /** Builds the forger, and gives its path. */
  buildForger(): string;
}

/** The secret key of the phrase's first account, which the recipes of chains with a wallet need. */
export async function walletAccount() {
  await ready();
  const root = Bip32PrivateKey.fromBytes(masterKey({ phrase: WALLET_PHRASE }));
  const bytes = Buffer.from(root.derive([1852, 1815, 0].map((index) => 2 ** 31 + index)).bytes());
  return { secret: bytes.toString('hex', 0, 32), chainCode: bytes.toString('hex', 64) };
}

export function bulkChain<Name extends BulkName>(
  name: Name,
  scale: number,
  places: BulkPlaces,
  more?: object,
): BulkChain<Name> {
  const recipe = { ...recipeOf(name, scale), ...more };
  const digest = createHash('sha256')
    .update(JSON.stringify([recipe, MIRROR_VERSION]))
    .digest('hex')
    .slice(0, 12);
  const folder = join(places.cache, `bench-${name}-${digest}`);
  if (!existsSync(folder)) {
    console.error(`Forging a chain in ${folder}. At full size that takes minutes.`);
    const draft = `${folder}.unfinished`;
    rmSync(draft, { recursive: true, force: true });
    const facts = runProgram(places.buildForger(), [JSON.stringify({ ...recipe, folder: draft })]);
    runProgram(places.command, ['publish', draft, '--out', join(draft, 'mirror'), '--level', ZSTD_LEVEL, '--json']);
    rmSync(join(draft, 'immutable'), { recursive: true });
    writeFileSync(join(draft, 'facts.json'), JSON.stringify(facts));
    renameSync(draft, folder);
  }
  const facts = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8'));
  return { facts, folder, mirror: join(folder, 'mirror') };
}

/** Each run is a list of zstd files that hold consecutive blocks. */
export const shapeOf = (runs: string[][], forger: string): ShapeTotals =>
  runProgram(forger, [JSON.stringify({ kind: 'shape', runs })]);

/** Runs from all along a mirror's chain. They are written into `scratch` as plain chunks, which the forger can read. */
export function sampleRuns(mirror: string, scratch: string): Promise<string[][]> {
  const folder = new MirrorFolder(mirror, false);
  const { chunks } = parseManifest(readFileSync(join(mirror, MANIFEST_PATH)));
  return withEngine(async (engine) => {
    async function plainFile(chunk: ChunkEntry) {
      const name = `${chunk.hash}.zst`;
      const blocks = await engine.exchange(
        'unpackChunk',
        { name, limit: chunk.rawSize },
        await folder.readChunk(chunk),
      );
      const options = { byronEpochSlots: 1, level: Number(ZSTD_LEVEL), dropTrailing: false };
      const { result, bytes } = await engine.exchange('pack', options, blocks.bytes);
      writeFileSync(join(scratch, name), bytes.subarray(0, result.chunk.size));
      return join(scratch, name);
    }
    const runs = [];
    for (let run = 0; run < SAMPLED_RUNS; run++) {
      runs.push([await plainFile(chunks[Math.floor(((run + 0.5) * chunks.length) / SAMPLED_RUNS)]!)]);
    }
    return runs;
  });
}
