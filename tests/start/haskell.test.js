// The command, from each snapshot that the Haskell node wrote to the tip of its chain.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData } from '../support/data.js';
import { nodeChunkFiles } from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';

/** The last of the devnet's snapshots lies after its immutable blocks. */
function wholeDevnet() {
  const node = copyOf(dataPath('chains/conway-devnet'));
  appendFileSync(nodeChunkFiles(node).at(-1), readFileSync(join(node, 'after-immutable.blocks')));
  return node;
}

const ledgerOf = ({ data }) => succeed('snapshot', '--data', data, '--out', join(scratch(), 'ledger'));

describeWithData("the Haskell node's own snapshots", () => {
  describe.each([
    ['conway-sparse', () => dataPath('chains/conway-sparse'), [['ledger', 86354]]],
    ['conway-devnet', wholeDevnet, [86392, 172786, 259174].map((slot) => [`expected/state.${slot}`, slot])],
  ])('of %s', (_, makeNode, snapshots) => {
    let node, fromGenesis;
    beforeAll(async () => {
      const store = storeFor((node = makeNode()));
      await succeed(...store.syncArgs(node));
      fromGenesis = await ledgerOf(store);
    });

    test.each(snapshots)('%s leads to the ledger of a sync from genesis, and is proven', async (path, slot) => {
      const store = storeFor(node);
      const { start } = await succeed(...store.syncArgs(node, '--start-from', join(node, path)));
      expect(start).toMatchObject({ slot, state: 'proven', voucher: { kind: 'node' } });
      expect(await ledgerOf(store)).toEqual(fromGenesis);
    });
  });
});
