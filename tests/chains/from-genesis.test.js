// Chains that Haskell nodes made, synced whole by the command. Expected values are those published with the data.
import { readFileSync } from 'node:fs';
import { decode } from 'cborg';
import { expect, test } from 'vitest';
import { publish, storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { scratch } from '../support/scratch.js';
import { slowTest } from '../support/slow.js';

describeWithData('real preprod, through the end of Byron', () => {
  const node = dataPath('chains/preprod-byron-to-shelley');
  const end = {
    network: { name: 'preprod' },
    tip: { slot: 86480, height: 50, hash: '6b1c0c2ccd1fec376235c6580a667b67be92028e183dc46236eb551f1c40d621' },
    era: 'Shelley',
    utxos: 4,
    utxoLovelace: '29999998493355698',
    refused: [],
  };

  test("leaves Byron by the chain's own votes, with the published nonce", async () => {
    const store = storeFor(node);
    expect(await store.sync(node)).toMatchObject({ code: 0, json: end });
    const epochs = await succeed('epochs', '--data', store.data);
    expect(epochs.map(({ era }) => era)).toEqual(['Byron', 'Byron', 'Byron', 'Byron', 'Shelley']);
    const published = readJson(dataPath('ground-truth/nonces/preprod.json')).find(({ epoch_no }) => epoch_no === 4);
    expect(epochs[4]).toMatchObject({ nonce: published.nonce, protocolMajor: 2, blocks: 5 });
  });

  slowTest('remembers the votes from one run to the next, when it stops in every epoch', async () => {
    const args = ['sync', '--source', await publish(node), '--network', 'preprod', '--data', scratch()];
    for (const epoch of [0, 1, 2, 3]) {
      expect(await succeed(...args, '--to-slot', (epoch + 1) * 21600 - 1)).toMatchObject({ epoch, era: 'Byron' });
    }
    expect(await succeed(...args)).toMatchObject(end);
  });
});

describeWithData('conway-sparse', () => {
  const node = dataPath('chains/conway-sparse');
  const snapshot = (name) => readFileSync(dataPath('chains/conway-sparse/ledger/86354_db-analyser', name));

  test("passes through the node's ledger snapshot to its tip", async () => {
    const store = storeFor(node);
    const { json } = await store.sync(node, '--to-slot', 86354);
    expect(json.tip.slot).toBe(86354);
    expect(snapshot('state').includes(Buffer.from(json.tip.hash, 'hex'))).toBe(true);
    const [outputs] = decode(snapshot('tables/tvar'), { useMaps: true });
    expect(json.utxos).toBe(outputs.size);

    const tip = { slot: 172731, hash: 'b680c3e7732dfd5cf64856c3083cdb48832a87f69fa3d15f30034e68e718f7f7' };
    expect(await store.sync(node)).toMatchObject({
      code: 0,
      json: { tip, blocks: 1801, transactions: 0, refused: [] },
    });
  });
});
