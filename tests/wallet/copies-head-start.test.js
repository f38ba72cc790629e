// A saved copy that was made on a head start, and is opened after the verdict or on another store.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bech32, hex } from '@scure/base';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readNetwork } from '../../workers/platform/node/node-folder.ts';
import { openWallets } from '../../workers/platform/node/wallets.ts';
import { startDemo } from '../support/demo.js';
import { editedSnapshot, plainOutputs } from '../support/false-snapshots.js';
import { fileOf, snapshotOf } from '../support/head-start.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const DISOWNED = 30_000_000n;
let demo, truth, judge, snapshots, toSlot;

beforeAll(async () => {
  demo = await startDemo();
  truth = await walletsOn(demo);
  judge = await truth.restore(PHRASE);
  const { address } = judge.freshAddress();
  await demo.pay(address, 500e6);
  await truth.sync();
  // So many outputs make the account worth a copy.
  const draft = await judge.spending.draft({ payments: Array(110).fill({ address, lovelace: '2000000' }) });
  await judge.spending.send((await judge.spending.sign(draft, PASSWORD)).cbor, { sources: truth.sources });
  await demo.pay(address, 5e6);
  const { id } = await demo.pay(address, DISOWNED);
  await truth.sync();

  const { path } = await snapshotOf(truth.client);
  const stakePart = hex.encode(bech32.decodeToBytes(address, false).bytes.slice(29));
  const { file } = await editedSnapshot(readFileSync(path), (ledger) => {
    const own = plainOutputs(ledger).find(({ key }) => key === `${id}0000`);
    own.put({ address: `00${'07'.repeat(28)}${stakePart}` });
  });
  snapshots = { true: path, false: fileOf('false.snapshot', file) };
  await demo.pay(address, 7e6);
  await truth.sync();
  toSlot = (await truth.client.status()).tip.slot;
});

afterAll(async () => {
  await truth?.close();
  await demo?.stop();
});

const stateOf = (account) => ({ summary: account.summary(), rows: account.rows(), outputs: [...account.outputs()] });

describe.each(['archive', 'wallet'])('in a store that keeps %s', (keeping) => {
  async function storeFrom(from) {
    const watch = keeping === 'wallet' ? [{ id: judge.info.owner }] : undefined;
    const here = await walletsOn(demo, { keeping, watch, toSlot, startFrom: { from }, prove: 'later' });
    onTestFinished(here.close);
    return here;
  }

  /** One launch, with the wallets of `folder`. */
  async function visit({ client }, folder) {
    const wallets = openWallets(client, folder);
    const [saved] = await wallets.list();
    const { id } = saved ?? (await wallets.watch({ name: 'Busy', owner: judge.info.owner }));
    const state = stateOf(await wallets.account(id));
    await wallets.close();
    expect(readdirSync(join(folder, 'copies'))).toHaveLength(1);
    return state;
  }

  const lackOf = ({ summary }) => BigInt(judge.summary().total) - BigInt(summary.total);

  test('a copy from a false snapshot does not outlive it in a store from a true one of the same block', async () => {
    const folder = scratch();
    expect(lackOf(await visit(await storeFrom(snapshots.false), folder))).toBe(DISOWNED);
    expect(lackOf(await visit(await storeFrom(snapshots.true), folder))).toBe(0n);
  });

  test.each([
    ['proven', true],
    ['disproven', false],
  ])('a copy gives way to the whole history once its snapshot is %s', async (state, isTrue) => {
    const [here, folder] = [await storeFrom(snapshots[isTrue]), scratch()];
    expect(lackOf(await visit(here, folder))).toBe(isTrue ? 0n : DISOWNED);
    const options = { network: await readNetwork(demo.config), sources: here.sources, keeping };
    expect((await here.client.sync(options)).start.state).toBe(state);
    // A disproof leaves the store where the proof stood.
    await here.client.sync(options);
    expect(await visit(here, folder)).toEqual(stateOf(judge));
  });
});
