// The true snapshot of the head start's chain, as Mithril would publish it. The cache keeps it beside the chain.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SnapshotFacts } from '../page/plan';
import type { Ancillary } from './aggregator';
import type { BulkChain } from './bulk';
import { ANCILLARY_KEY, writeAncillary, writeNodeSnapshot } from './node-snapshot';
import { runProgram } from './program';

const [OUR_FILE, ARCHIVE, FACTS] = ['ledger.snapshot', 'ancillary.tar.zst', 'facts.json'];

type Chain = BulkChain<'headStart'>;

/** Syncs the chain from genesis to the snapshot's slot, and writes that ledger in the node's layout. */
async function writeSnapshot({ folder, mirror, facts }: Chain, command: string, draft: string) {
  const [store, node] = [join(draft, 'store'), join(draft, 'node')];
  const { slot } = facts.snapshot;
  mkdirSync(node, { recursive: true });
  const sync = ['sync', '--source', mirror, '--config', join(folder, 'config.json'), '--validate', 'consensus'];
  runProgram(command, [...sync, '--keep', 'wallet', '--to-slot', String(slot), '--data', store, '--json']);
  const { digest } = runProgram(command, ['snapshot', '--data', store, '--out', join(node, OUR_FILE), '--json']);
  rmSync(store, { recursive: true });

  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const of = (era: string) => read(`${era}-genesis.json`);
  const genesis = { byron: of('byron'), shelley: of('shelley'), alonzo: of('alonzo'), conway: of('conway') };
  await writeNodeSnapshot(node, OUR_FILE, { config: read('config.json'), genesis });
  const unpackedBytes = await writeAncillary(node, slot, join(draft, ARCHIVE));
  rmSync(node, { recursive: true });
  writeFileSync(join(draft, FACTS), JSON.stringify({ digest, unpackedBytes }));
}

export async function headStartSnapshot(chain: Chain, command: string): Promise<Ancillary & { facts: SnapshotFacts }> {
  const folder = join(chain.folder, 'snapshot');
  if (!existsSync(folder)) {
    console.error(`Making its snapshot in ${folder}. At full size that takes minutes.`);
    const draft = `${folder}.unfinished`;
    rmSync(draft, { recursive: true, force: true });
    await writeSnapshot(chain, command, draft);
    renameSync(draft, folder);
  }
  const { digest, unpackedBytes } = JSON.parse(readFileSync(join(folder, FACTS), 'utf8'));
  const archive = join(folder, ARCHIVE);
  const config = readFileSync(join(chain.folder, 'config.json'), 'utf8');
  const facts = { config, digest, ancillaryKey: ANCILLARY_KEY, unpackedBytes, packedBytes: statSync(archive).size };
  return { archive, unpackedBytes, facts };
}
