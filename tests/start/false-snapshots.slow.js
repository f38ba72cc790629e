// A snapshot that is false in any one part is disproven, and the store ends exactly as a sync from genesis does.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openClient } from '../../workers/platform/node/client.ts';
import { holdsStore } from '../../workers/platform/node/store.ts';
import { perdix, storeFor } from '../support/command.js';
import { BALANCED_IN, LIES, editedSnapshot, falseSnapshot, hideOutput } from '../support/false-snapshots.js';
import { nodeSnapshotOf } from '../support/node-snapshot.js';
import { forgeRichChain, snapshotOfStore } from '../support/rich-chain.js';
import { scratch } from '../support/scratch.js';
import { PARTS } from '../support/snapshot-ledger.js';

const WRONG_HASH = 'cd'.repeat(32);

let chain;
beforeAll(async () => {
  chain = await forgeRichChain();
});

/** Which of the chain's snapshots has rows for a lie, if not the one of protocol 11. */
function snapshotFor(part, how) {
  if (part === 'Byron state') return 'byron';
  if (/^(genesis keys|instant rewards|pointer stake)/.test(part)) return 'alonzo';
  if (part.endsWith('DRep delegators') || (part === 'stake' && how === 'missing')) return 'bootstrap';
  return part === 'reward pot' && how === 'added' ? 'early' : 'conway';
}

function saved({ file }) {
  const path = join(scratch(), 'ledger.snapshot');
  writeFileSync(path, file);
  return path;
}

async function newStore() {
  const store = scratch();
  const client = await openClient({ store, threads: 1 });
  onTestFinished(() => client.close());
  const sync = (options) => client.sync({ sources: [chain.source], network: chain.network, ...options });
  return { store, client, sync };
}

async function expectTrueLedger(client, result) {
  expect(result).toMatchObject({ outcome: 'done', tip: chain.tip, refused: [], validation: 'full' });
  expect(result.sources.map(({ state }) => state)).toEqual(['serving']);
  expect((await snapshotOfStore(client)).digest).toBe(chain.digest);
}

const partsIn = ({ start }) => start.report?.parts.map(({ part }) => part);
const inOrder = (parts) => PARTS.filter((part) => parts.includes(part));

describe('a true snapshot', () => {
  test.for(['byron', 'alonzo', 'bootstrap', 'early', 'conway'])('%s: leads to the tip, and is proven', async (name) => {
    const { path, file, digest } = chain.snapshots[name];
    expect((await editedSnapshot(file, () => {})).digest).toBe(digest);
    const { client, sync } = await newStore();
    const front = await sync({ startFrom: { from: path }, prove: 'later' });
    expect(front).toMatchObject({ tip: chain.tip, refused: [], start: { state: 'provisional', digest } });
    const result = await sync();
    expect(result.start).toMatchObject({ state: 'proven', digest });
    await expectTrueLedger(client, result);
  });
});

describe('a snapshot that is false in one part', () => {
  test('has a lie for each of the 34 parts', () => {
    expect([PARTS.length, Object.keys(LIES)]).toEqual([34, PARTS]);
  });

  const lies = PARTS.flatMap((part) => Object.keys(LIES[part]).map((how) => [part, how]));

  test.for(lies)('%s, a row %s: is disproven', async ([part, how]) => {
    const lie = await falseSnapshot(chain.snapshots[snapshotFor(part, how)].file, part, how);
    expect(lie.parts).toEqual(inOrder([part, BALANCED_IN[part]?.[how]]));
    const { client, sync } = await newStore();
    const result = await sync({ startFrom: { from: saved(lie), digest: lie.digest } });
    expect(result.start).toMatchObject({ state: 'disproven', digest: lie.digest, report: { reason: 'ledger' } });
    expect(partsIn(result)).toEqual(lie.parts);
    await expectTrueLedger(client, result);
  });
});

describe('a lie that nothing balances', () => {
  const only = (part, how) => (ledger, truth) => {
    LIES[part][how](ledger[part], ledger);
    ledger[BALANCED_IN[part][how]] = truth[BALANCED_IN[part][how]];
  };
  const first = (rows) => rows.values().next().value;
  const disagrees = 'its stake does not agree with its outputs';
  const unbalanced = [
    ...['stake', 'pointer stake'].flatMap((part) =>
      Object.keys(LIES[part]).map((how) => [part, how, only(part, how), disagrees]),
    ),
    ['reward pot', 'missing', only('reward pot', 'missing'), 'but no reward pot'],
    ['pots', 'changed', ({ pots }) => (first(pots).treasury += 1n), "this network's supply"],
    ['accounts', 'changed', ({ accounts }) => (first(accounts).rewards += 1n), "this network's supply"],
    ['outputs', 'missing', ({ outputs }) => outputs.delete([...outputs.keys()][0]), "this network's supply"],
  ];

  test.for(unbalanced)('%s, a row %s: is refused at once, and leaves no store', async ([part, how, edit, cause]) => {
    const lie = await editedSnapshot(chain.snapshots[snapshotFor(part, how)].file, edit);
    expect(lie.parts).toEqual([part]);
    const { store, client, sync } = await newStore();
    await expect(sync({ startFrom: { from: saved(lie) } })).rejects.toThrow(cause);
    expect([await client.status(), holdsStore(store)]).toEqual([null, false]);
  });
});

describe('a lie that makes the front refuse valid blocks', () => {
  const each = (rows, edit) => [...rows].forEach(([key, value]) => rows.set(key, edit(value)));
  const lies = {
    nonces: ({ nonces }) => each(nonces, (row) => ({ ...row, active: WRONG_HASH })),
    leaders: ({ leaders }) => each(leaders, (row) => ({ ...row, vrfKeyHash: WRONG_HASH })),
    'certificate counters': (ledger) => each(ledger['certificate counters'], (counter) => counter + 100n),
    parameters: ({ parameters }) => each(parameters, (row) => ({ ...row, minFeeB: 1_000_000_000n })),
    outputs: (ledger) => hideOutput(ledger, ({ key }) => key === `${chain.lastSpent}0000`),
  };

  test.for(Object.keys(lies))('%s: is disproven, and the source is not held to blame', async (part) => {
    const startFrom = { from: saved(await editedSnapshot(chain.snapshots.conway.file, lies[part])) };
    const together = await newStore();
    const result = await together.sync({ startFrom });
    expect([result.start.state, partsIn(result)]).toEqual(['disproven', [part]]);
    await expectTrueLedger(together.client, result);

    // Without the proof, the front is stuck. A later sync proves, and frees it.
    const later = await newStore();
    const stuck = await later.sync({ startFrom, prove: 'later' });
    expect(stuck.tip.slot).toBeLessThan(chain.tip.slot);
    const freed = await later.sync();
    expect([freed.start.state, partsIn(freed)]).toEqual(['disproven', [part]]);
    await expectTrueLedger(later.client, freed);
  });
});

test.for([
  ['a block that the chain does not have', { hash: WRONG_HASH }, 'block'],
  ['a real block in a later slot', { slot: 550n }, 'block'],
  ['a real block in an earlier slot', { slot: 540n }, 'ledger'],
  ['a height that no rival can beat', { hash: WRONG_HASH, height: 1_000_000n }, 'block'],
])('a snapshot that claims %s is disproven', async ([, claim, reason]) => {
  const lie = await editedSnapshot(chain.snapshots.conway.file, ({ tip }) => Object.assign(tip.get('').block, claim));
  const { client, sync } = await newStore();
  const result = await sync({ startFrom: { from: saved(lie) } });
  expect(result.start).toMatchObject({ state: 'disproven', report: { reason } });
  await expectTrueLedger(client, result);
});

// A store's ledger reads back without these, so only the digest shows them. Some change what the front accepts.
describe('rows that no true snapshot has', () => {
  const STRANGER = `01${'ab'.repeat(28)}`;
  const first = (rows) => rows.values().next().value;
  const lies = {
    'instant rewards in Conway': (ledger) => ledger['instant rewards from the reserves'].set(STRANGER, 1n),
    'pointer stake in Conway': (ledger) => ledger['pointer stake'].set('01'.repeat(24), 1n),
    'a pointer in Conway': ({ accounts }) => (first(accounts).pointer = { slot: 1n, tx: 0n, certificate: 0n }),
    'stake of nothing': ({ stake }) => stake.set(STRANGER, 0n),
    'a reward of nothing': (ledger) => ledger['rewards in progress'].set(STRANGER, 0n),
    'nonces of another epoch': ({ nonces }) => (first(nonces).epoch -= 1n),
    'a gap among the proposals': ({ proposals }) => proposals.forEach((open) => (open.order += 5n)),
    'an owner without stake': (ledger) => first(ledger['go pools']).params.owners.push('ff'.repeat(28)),
  };

  test.for(Object.keys(lies))('%s: is disproven', async (name) => {
    const lie = await editedSnapshot(chain.snapshots.conway.file, lies[name]);
    const { client, sync } = await newStore();
    const result = await sync({ startFrom: { from: saved(lie) } });
    expect(result.start.state).toBe('disproven');
    await expectTrueLedger(client, result);
  });
});

test("the command exits with 3 for a false snapshot in the node's layout, and says what differed", async () => {
  const lie = await falseSnapshot(chain.snapshots.conway.file, 'pots');
  const store = storeFor(chain.node);
  const { code, json } = await store.sync(chain.source, '--start-from', await nodeSnapshotOf(lie.file, chain.network));
  expect([code, json.start.state, json.start.digest, json.tip]).toEqual([3, 'disproven', lie.digest, chain.tip]);
  expect(json.start.report.parts).toMatchObject([{ part: 'pots', count: 1 }]);
  expect(json.start.report.parts[0].first[0].claimed).toMatch(/reserves.*treasury/);
  expect((await perdix('status', '--data', store.data)).code).toBe(3);

  const out = join(scratch(), 'ledger.snapshot');
  expect((await perdix('snapshot', '--data', store.data, '--out', out)).json.digest).toBe(chain.digest);
});
