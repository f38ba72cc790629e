// perdix publish
import { configIn, readNetwork } from '../../workers/platform/node';
import type { Command } from '../command';
import { bytes, fields, number } from '../output/text';
import { checkNodeFolder, publishMirror } from '../publish/publish';

/** Higher levels save a few percent more, in several times the time. */
const DEFAULT_LEVEL = 9;

export const publish: Command = {
  name: 'publish',
  usage: 'NODE_DIR --out DIR [options]',
  summary: "Write or extend a mirror of a cardano-node's chain: static files for any web server",
  operands: { least: 1, most: 1 },
  options: {
    out: { value: 'DIR', help: "The mirror's folder" },
    config: { value: 'FILE', help: "The node's configuration (default: NODE_DIR/config.json)" },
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
    const file = args.text('snapshot');
    const mirror = await publishMirror({ node, out, network, level, snapshot: file === 'none' ? null : file });
    const { snapshot } = mirror;
    const text = fields([
      ['Mirror', out],
      ['Chunks', `${number(mirror.chunks)}, of which ${number(mirror.addedChunks)} are new`],
      ['Blocks', number(mirror.blocks) + (mirror.lastSlot === null ? '' : `, to slot ${number(mirror.lastSlot)}`)],
      ['Size', `${bytes(mirror.size)}, from ${bytes(mirror.rawSize)}`],
      ['Snapshot', snapshot ? `of slot ${number(snapshot.slot)}, with the digest ${snapshot.digest}` : 'none'],
    ]);
    return { json: mirror, text };
  },
};
