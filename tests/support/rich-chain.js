// A forged chain from Byron to protocol 11, with snapshots among which every part of the ledger has rows.
//
//   const { source, network, snapshots, digest } = await forgeRichChain();
//   await client.sync({ sources: [source], network, startFrom: { from: snapshots.conway.path } });
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tagged, encode } from 'cborg';
import { saveSnapshot } from '../../workers/client/snapshot.ts';
import { openClient } from '../../workers/platform/node/client.ts';
import { withForge } from './forks.js';
import { blake2b256 } from './mirror.js';
import { scratch } from './scratch.js';
import { ADA, blake2b224, hex, keyAddress, keyFrom, keyHash, spend } from './transactions.js';

/** Every slot has a block. docs/reference/devnet.md says what each epoch of such a chain brings. */
const PLAN = { fromByron: true, securityParam: 4, activeSlotCoefficient: { numerator: 1, denominator: 1 }, pools: 2 };
const EPOCH_SLOTS = 40;
/** By now an epoch's rewards are worked out. */
const LATE = 25;
const slotOf = (epoch, offset) => epoch * EPOCH_SLOTS + offset;

/** The slot of each snapshot. */
const SLOTS = {
  byron: slotOf(1, LATE),
  /** Has pointers, instant rewards, an update proposal, and a pool that retires. */
  alonzo: slotOf(6, LATE),
  /** Protocol 9, whose lists of DReps' delegators can be wrong. */
  bootstrap: slotOf(10, LATE),
  /** Before the epoch's rewards are worked out. */
  early: slotOf(13, 8),
  /** Has a proposal of every kind, and outputs with datums and scripts. */
  conway: slotOf(13, LATE),
};
const LAST_SLOT = slotOf(14, 10);

const FUNDS = 20_000 * ADA;
const DEPOSITS = { account: 2 * ADA, pool: 500 * ADA, drep: 500 * ADA, proposal: 1000 * ADA };

const key = (number) => keyFrom(Buffer.alloc(32, number));
const [mover, early, firstDRep, secondDRep, idlePool, leavingPool] = [1, 2, 3, 4, 5, 6].map(key);
/** As engine/forge/keys.cpp derives them. Five are a quorum. */
const genesisDelegates = [0, 1, 2, 3, 4].map((number) =>
  keyFrom(hex(blake2b256(Buffer.concat([encode('perdix'), encode('delegate'), encode(number)])))),
);

const credentialOf = ({ hash }) => [0, hash];
const rewardAccount = Buffer.concat([hex('e0'), mover.hash]);
const anchor = ['https://example.invalid/a.json', Buffer.alloc(32, 9)];
const ratio = (numerator, denominator) => new Tagged(30, [numerator, denominator]);
const embedded = (value) => new Tagged(24, encode(value));

function registration(pool, cost = 170 * ADA) {
  return [3, pool.hash, hex(blake2b256(pool.hash)), 0, cost, ratio(1, 10), rewardAccount, [mover.hash], [], anchor];
}

const ACTIONS = [
  [0, null, new Map(Object.entries({ 0: 45, 10: ratio(1, 100), 20: [7, 8] }).map(([at, value]) => [+at, value])), null],
  [2, new Map([[rewardAccount, 5 * ADA]]), null],
  [3, null],
  [4, null, [], new Map([[credentialOf(early), 100]]), ratio(1, 2)],
  [5, null, [anchor, null]],
  [6],
];

const baseAddress = Buffer.concat([hex('00'), keyHash, early.hash]);
const nativeScript = [0, keyHash];
const tokens = new Map([[blake2b224(Buffer.of(0), encode(nativeScript)), new Map([[Buffer.from('pear'), 3]])]]);
const mapOutput = (...fields) => new Map([baseAddress, 5 * ADA, ...fields].map((field, index) => [index, field]));

/** The transactions that the chain's own traffic lacks, by slot. Each spends the change of the one before. */
const STEPS = {
  [slotOf(5, 10)]: () => ({
    body: {
      4: [[0, credentialOf(mover)], [0, credentialOf(early)], registration(idlePool), registration(leavingPool)],
    },
    deposits: 2 * DEPOSITS.account + 2 * DEPOSITS.pool,
    signers: [mover, idlePool, leavingPool],
  }),
  [slotOf(6, 10)]: () => ({
    body: {
      4: [
        [6, [1, new Map([[credentialOf(mover), 7 * ADA]])]],
        [4, leavingPool.hash, 14],
      ],
    },
    // Its address has a pointer that leads nowhere.
    outputs: [[Buffer.concat([hex('40'), keyHash, hex('050607')]), 5 * ADA]],
    signers: [...genesisDelegates, leavingPool],
  }),
  // One account chooses a DRep before that registers, and another moves from one DRep to the next.
  [slotOf(10, 10)]: () => ({
    body: {
      4: [
        [9, credentialOf(early), credentialOf(firstDRep)],
        [16, credentialOf(firstDRep), DEPOSITS.drep, anchor],
        [16, credentialOf(secondDRep), DEPOSITS.drep, null],
        [9, credentialOf(mover), credentialOf(firstDRep)],
        [9, credentialOf(mover), credentialOf(secondDRep)],
      ],
    },
    deposits: 2 * DEPOSITS.drep,
    signers: [early, mover, firstDRep, secondDRep],
  }),
  [slotOf(13, 10)]: () => ({
    body: {
      4: [registration(idlePool, 171 * ADA)],
      9: tokens,
      20: ACTIONS.map((action) => [DEPOSITS.proposal, rewardAccount, action, anchor]),
    },
    deposits: ACTIONS.length * DEPOSITS.proposal,
    outputs: [
      [baseAddress, 5 * ADA, Buffer.alloc(32, 1)],
      [keyAddress, [5 * ADA, tokens], Buffer.alloc(32, 2)],
      mapOutput([1, embedded([1, 2])]),
      mapOutput([0, Buffer.alloc(32, 3)], embedded([0, nativeScript])),
    ],
    witnesses: { 1: [nativeScript] },
    signers: [mover, idlePool],
  }),
  [slotOf(13, 12)]: (proposals) => ({
    body: {
      19: new Map([
        [
          [2, firstDRep.hash],
          new Map([
            [
              [hex(proposals), ACTIONS.length - 1],
              [1, null],
            ],
          ]),
        ],
      ]),
    },
    signers: [firstDRep],
  }),
  // This spends an output that every snapshot of Conway has.
  [slotOf(13, 30)]: () => ({}),
};

async function growChain(forge) {
  const growTo = (chain, slot, options) => forge.grow(chain, slot - chain.tip.slot, options);
  // Each of Byron's two epochs also has a boundary block.
  let chain = await forge.grow(forge.origin, slotOf(5, 5) + 2);
  chain = await forge.grow(chain, 1, { pay: FUNDS, to: keyAddress.toString('hex') });
  let [{ id }, lovelace, lastSpent] = [chain.payment, FUNDS];
  for (const [slot, step] of Object.entries(STEPS)) {
    const { body, deposits = 0, outputs = [], ...options } = step(id);
    lovelace -= ADA + deposits + 5 * ADA * outputs.length;
    const tx = spend({ id }, 0, { ...options, body: { ...body, 1: [[keyAddress, lovelace], ...outputs] } });
    chain = await forge.grow(await growTo(chain, slot - 1), 1, { submit: [tx.bytes] });
    [lastSpent, id] = [id, tx.id];
  }
  return { chain: await growTo(chain, LAST_SLOT), lastSpent };
}

/** The file, the digest and the block of a store's ledger. */
export async function snapshotOfStore(client) {
  const pieces = [];
  const saved = await saveSnapshot(client, async (bytes) => pieces.push(bytes));
  return { ...saved, file: Buffer.concat(pieces) };
}

/**
 * `source` is a mirror's folder, `tip` and `digest` are those of a sync from genesis, and each of `snapshots` has a
 * `path`, `file`, `digest`, `slot` and `hash`. Output 0 of `lastSpent` is spent after the last snapshot.
 */
export async function forgeRichChain() {
  const forged = await withForge(async (forge) => {
    const { chain, lastSpent } = await growChain(forge);
    const { folder, tip } = await forge.mirror(chain, 100);
    return { source: folder, tip, lastSpent, network: forge.network, node: forge.node };
  }, PLAN);

  const client = await openClient({ store: scratch(), threads: 2 });
  try {
    const syncTo = (toSlot) => client.sync({ sources: [forged.source], network: forged.network, toSlot });
    const snapshots = {};
    for (const [name, slot] of Object.entries(SLOTS)) {
      await syncTo(slot);
      snapshots[name] = { ...(await snapshotOfStore(client)), path: join(scratch(), `${name}.snapshot`) };
      writeFileSync(snapshots[name].path, snapshots[name].file);
    }
    await syncTo(undefined);
    return { ...forged, snapshots, digest: (await snapshotOfStore(client)).digest };
  } finally {
    await client.close();
  }
}
