// perdix publish
import { configIn, readNetwork } from '../../workers/platform/node';
import type { Command } from '../command';
import { gatherNames, textsIn, type NamesSummary } from '../names/gather';
import { gatheringForMirror } from '../names/keeper';
import { bytes, fields, number } from '../output/text';
import { checkNodeFolder, publishMirror } from '../publish/publish';

/** Higher levels save a few percent more, in several times the time. */
const DEFAULT_LEVEL = 9;

function namesText({ pools, dreps, proposals, registry, missing }: NamesSummary): string {
  const counts = `pools ${number(pools)}, DReps ${number(dreps)}, proposals ${number(proposals)}, tokens ${number(registry)}`;
  return missing === 0 ? counts : `${counts}; ${number(missing)} not found, or not what their hash says`;
}

export const publish: Command = {
  name: 'publish',
  usage: 'NODE_DIR --out DIR [options]',
  summary: "Write or extend a mirror of a cardano-node's chain: static files for any web server",
  operands: { least: 1, most: 1 },
  options: {
    out: { value: 'DIR', help: "The mirror's folder" },
    config: { value: 'FILE', help: "The node's configuration (default: NODE_DIR/config.json)" },
    names: {
      value: 'DIR',
      help: "Pools' metadata, anchors and token registry entries to publish without fetching them",
    },
    level: { value: 'N', help: `The zstd level, from 1 to 19 (default: ${DEFAULT_LEVEL})` },
    snapshot: {
      value: 'FILE',
      help: 'Also offer this file from "perdix snapshot" as a head start. "none" withdraws the offer',
    },
  },
  async run(args) {
    const node = args.operands[0] as string;
    const out = args.required('out');
    const level = args.integer('level', 1, 19) ?? DEFAULT_LEVEL;
    checkNodeFolder(node);
    const network = await readNetwork(args.text('config') ?? configIn(node));
    const given = args.has('names') ? await textsIn(args.required('names')) : undefined;
    const gathering = await gatheringForMirror(out, network, given);
    const file = args.text('snapshot');
    const mirror = await publishMirror({ node, out, network, level, snapshot: file === 'none' ? null : file });
    const { snapshot } = mirror;
    const names = gathering && (await gatherNames({ ...gathering, signal: new AbortController().signal }));
    const text = fields([
      ['Mirror', out],
      ['Chunks', `${number(mirror.chunks)}, of which ${number(mirror.addedChunks)} are new`],
      ['Blocks', number(mirror.blocks) + (mirror.lastSlot === null ? '' : `, to slot ${number(mirror.lastSlot)}`)],
      ['Size', `${bytes(mirror.size)}, from ${bytes(mirror.rawSize)}`],
      ['Snapshot', snapshot ? `of slot ${number(snapshot.slot)}, with the digest ${snapshot.digest}` : 'none'],
      ...(names ? [['Names', namesText(names)] satisfies [string, string]] : []),
    ]);
    return { json: { ...mirror, names }, text };
  },
};
