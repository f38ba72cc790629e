// Turns a snapshot file of ours, true or false, into a snapshot of cardano-node 10.7, and serves one as Mithril would.
//
//   const folder = await nodeSnapshotOf(readFileSync(path), network);
//   const { from, ancillaryKey, stop } = await ancillaryHost(folder, slot);
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerAsAggregator } from '../../tools/bench/command/aggregator.ts';
import { ANCILLARY_KEY, writeAncillary, writeNodeSnapshot } from '../../tools/bench/command/node-snapshot.ts';
import { scratch } from './scratch.js';
import { listen } from './server.js';

/** Resolves with a folder that has `meta`, `state` and `tables`. `network` has the texts of all its files. */
export async function nodeSnapshotOf(file, { config, genesis }) {
  const folder = scratch();
  writeFileSync(join(folder, 'ours'), file);
  await writeNodeSnapshot(folder, 'ours', { config, genesis });
  rmSync(join(folder, 'ours'));
  return folder;
}

/** Resolves with a server, the path of its `archive`, and the `from` and `ancillaryKey` that `startFrom` takes. */
export async function ancillaryHost(folder, slot) {
  const archive = join(scratch(), 'ancillary.tar.zst');
  const ancillary = { archive, unpackedBytes: await writeAncillary(folder, slot, archive) };
  const server = await listen((request, response) => {
    answerAsAggregator(response, server.url, request.url.slice(1), { ancillary }).catch(() => response.destroy());
  });
  return { ...server, archive, from: `mithril:${server.url}`, ancillaryKey: ANCILLARY_KEY };
}
