// The inputs that each libFuzzer target starts from. Most are made from the shared data at every run.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath, filesIn } from './shared-data.mjs';
import { root } from './shell.mjs';
import { blocksOf } from './snapshot-file.mjs';

/** A larger block slows every mutation, and has nothing that the smaller ones lack. */
const LARGEST_BLOCK = 20_000;

/** Real blocks of every era, many with odd encodings, and the Haskell node's example of each era. */
async function blocks() {
  const found = [
    ...(await filesIn('other-blocks/single-blocks.tar.zst', /\.block$/)),
    ...(await filesIn('mainnet/update-proposal-blocks.tar.zst', /\.block$/)),
    ...(await filesIn('conformance/golden-encodings.tar.zst', /disk\/Block_/)),
  ];
  return found.filter((block) => block.length <= LARGEST_BLOCK);
}

/** CIP-19's address of each type and three Byron addresses, each as text and as bytes. */
async function addresses() {
  const { base58, bech32 } = await import('@scure/base');
  const cip = String(await filesIn('wallet/cip-vectors.tar.zst', /CIP-0019\.md$/));
  const shelley = cip.match(/\b(addr|stake)(_test)?1\w{50,}/g) ?? [];
  const legacy = readFileSync(dataPath('wallet/byron-random-and-paper.json'), 'utf8');
  const byron = (legacy.match(/\b(Ddz|Ae2)\w{50,}/g) ?? []).slice(0, 3);
  return [
    ...[...shelley, ...byron].map((text) => Buffer.from(text)),
    ...shelley.map((text) => bech32.fromWords(bech32.decode(text, false).words)),
    ...byron.map((text) => base58.decode(text)),
  ];
}

/** The official conformance programs, which use every builtin, and two real validators. */
const programs = async () => [
  ...(await filesIn('conformance/plutus-uplc.tar.zst', /\.flat$/)),
  ...(await filesIn('conformance/plutus-validation.tar.zst', /(vesting|currency)-1\.flat$/)),
];

/** Each configuration loses its files' hashes, which would refuse every mutation of those files. */
const networks = async () =>
  ['conway-devnet', 'conway-tiny', 'preprod-genesis', 'preview'].map((network) => {
    /** @param {string} name */
    const read = (name) => readFileSync(dataPath('chains', network, name), 'utf8');
    const config = JSON.parse(read('config.json'));
    const unpinned = Object.fromEntries(Object.entries(config).filter(([key]) => !key.endsWith('Hash')));
    const genesis = ['Byron', 'Shelley', 'Alonzo', 'Conway'].map((era) => read(config[`${era}GenesisFile`]));
    // White space is dropped, so that more mutations hit a value.
    return Buffer.from([JSON.stringify(unpinned), ...genesis].join('\0').replace(/\n\s*/g, ''));
  });

/**
 * A snapshot of a forged network, whole and block by block. The network is that of `perdix devnet --from-byron --k 4
 * --f 0.75 --txs-per-block 1` at slot 560, when a proposal is open and rewards are in progress.
 */
async function snapshots() {
  const file = readFileSync(join(root, 'tests/engine/fuzz/seed.snapshot'));
  return [file, ...(await blocksOf(file))];
}

/** The Haskell node's own files. The head of preview's table is cut to a size that mutates quickly. */
const nodeSnapshots = async () => [
  ...['meta', 'state', 'tables/tvar'].map((name) =>
    readFileSync(dataPath('chains/conway-sparse/ledger/86354_db-analyser', name)),
  ),
  readFileSync(dataPath('chains/conway-devnet/expected/state.259174')),
  ...(await filesIn('ground-truth/preview-state-e1259.tar.zst', /tvar|manifest/)).map((file) => file.subarray(0, 8000)),
];

/** The node's snapshot in the layout of Mithril's archive, in two of tar's formats, and an archive that zstd made. */
async function ancillaryArchives() {
  const node = dataPath('chains/conway-sparse');
  const tar = (/** @type {string} */ format) =>
    execFileSync('tar', ['-cf', '-', `--format=${format}`, '-C', node, 'ledger']);
  return [tar('ustar'), tar('pax'), readFileSync(dataPath('wallet/cip-vectors.tar.zst'))];
}

/** @type {Record<string, () => Promise<Uint8Array[]>>} by the name of the target's file in tests/engine/fuzz */
export const SEEDS = {
  address: addresses,
  ancillary: ancillaryArchives,
  block: blocks,
  flat: programs,
  genesis: networks,
  node_snapshot: nodeSnapshots,
  snapshot: snapshots,
  split_chunk: blocks,
};
