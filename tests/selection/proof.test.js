// Syncs of a store that begins at a snapshot, with the real engine and real sources.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readBlocks } from '../support/blocks.js';
import { clientFor } from '../support/client.js';
import { serve } from '../support/command.js';
import { editedSnapshot, falseSnapshot } from '../support/false-snapshots.js';
import { PAYEE, SMALL_PLAN, nodeFolder, streamOf, withForge } from '../support/forks.js';
import { fromGenesis, holdingHost, snapshotOf } from '../support/head-start.js';
import { mithrilHost } from '../support/mithril.js';
import { writeChunks } from '../support/public-network.js';
import { startRelay } from '../support/relay.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';

const CHUNK_BLOCKS = 10;
const CHUNK_SLOTS = 10 * SMALL_PLAN.securityParam;
/** In the middle of a chunk, and of the second epoch. */
const SNAPSHOT_BLOCKS = 145;

let net, snapshot, truth;

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

const stateOf = async (client) => ({
  digest: (await snapshotOf(client)).digest,
  epochs: await client.epochs(),
  history: await client.history(PAYEE.address),
});

beforeAll(async () => {
  net = await withForge(async (forge) => {
    const early = await forge.grow(await forge.grow(forge.origin, 4), 56, { pay: 7_000_000 });
    const before = await forge.grow(early, SNAPSHOT_BLOCKS - 61);
    const at = await forge.grow(before, 1);
    const honest = await forge.grow(at, 40, { pay: 2_000_000 });
    const chains = { early, honest, orphan: await forge.fork(before, honest, 1), later: await forge.grow(honest, 3) };
    chains.losing = await forge.grow(chains.orphan, 3);
    chains.invalid = await forge.grow(early, SNAPSHOT_BLOCKS - 60, { spoil: true });
    for (const [name, chain] of Object.entries(chains)) chains[name] = await forge.mirror(chain, CHUNK_BLOCKS);
    return { node: forge.node, config: forge.config, network: forge.network, at, ...chains };
  });
  const { network, honest, at } = net;
  const sources = [honest.folder];
  await fromGenesis({ network, sources, toSlot: at.tip.slot }, async (client) => {
    snapshot = await snapshotOf(client);
    await client.sync({ sources });
    truth = await stateOf(client);
  });
});

async function stopAfter(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

function saved({ file }) {
  const path = join(scratch(), 'false.snapshot');
  writeFileSync(path, file);
  return { from: path };
}

const trueStart = () => ({ startFrom: { from: snapshot.path } });

/** A following sync, and the last that it has told. */
function follow(client, sources, more) {
  const stop = new AbortController();
  const heard = {};
  const result = client.sync(sources, {
    follow: true,
    pollMs: 20,
    signal: stop.signal,
    onProgress: ({ proof }) => (heard.proof = proof),
    onCaughtUp: (caughtUp) => (heard.caughtUp = caughtUp),
    ...more,
  });
  const sees = (expected) => eventually(() => expect(heard).toMatchObject(expected));
  return { sees, stop: () => (stop.abort(), result) };
}

test('the front and the proof together download each chunk once, and the front none before the snapshot', async () => {
  const [client, mirror] = await Promise.all([clientFor(net.node), stopAfter(holdingHost(net.honest.folder))]);
  const result = await client.sync(mirror.url, trueStart());
  expect(result).toMatchObject({ outcome: 'done', tip: net.honest.tip, start: { state: 'proven' }, refused: [] });
  expect(await stateOf(client)).toEqual(truth);

  const ends = net.honest.blocks.filter((_, at, all) => (at + 1) % CHUNK_BLOCKS === 0 || at === all.length - 1);
  const slots = ends.map(({ slot }) => slot);
  const ofFront = slots.filter((slot) => slot >= snapshot.slot);
  const sorted = (some) => some.toSorted((a, b) => a - b);
  expect(sorted(mirror.asked())).toEqual(slots);
  expect(sorted(mirror.asked().slice(0, ofFront.length))).toEqual(ofFront);
  expect(result.sources).toMatchObject([{ state: 'serving' }]);
  expect(result.sources[0].transferred).toBeGreaterThan(result.storage.chain / 2);
});

describe('the front reads only what follows the snapshot, and a later sync proves it', () => {
  const blocks = () => readBlocks(streamOf(net.honest.blocks));
  const relay = () =>
    stopAfter(startRelay({ magic: JSON.parse(net.network.genesis.shelley).networkMagic, chain: blocks() }));

  function archives(count) {
    const node = scratch();
    writeChunks(node, blocks(), count, CHUNK_SLOTS);
    return stopAfter(mithrilHost(node, { network: 'devnet' }));
  }

  /** Each gives a source, and a check to make once the front has caught up. */
  const KINDS = {
    async "a node's folder"() {
      const folder = nodeFolder(net.honest, CHUNK_BLOCKS);
      const size = streamOf(net.honest.blocks.slice(SNAPSHOT_BLOCKS - 5)).length;
      return [folder, ({ sources }) => expect(sources[0].transferred).toBe(size)];
    },
    async Mithril() {
      const mithril = await archives(Math.floor(net.honest.tip.slot / CHUNK_SLOTS) + 1);
      const check = () => expect(Math.min(...mithril.archives())).toBe(Math.floor(snapshot.slot / CHUNK_SLOTS));
      return [`mithril:${mithril.aggregator}`, check];
    },
    async 'a relay'() {
      const { address, served } = await relay();
      const later = net.honest.blocks.slice(SNAPSHOT_BLOCKS).map(({ hash }) => hash);
      return [`relay:${address}`, () => expect(served()).toEqual(later)];
    },
    async 'a gateway whose archives end before it'() {
      const [mithril, { address }] = await Promise.all([archives(Math.floor(snapshot.slot / CHUNK_SLOTS)), relay()]);
      const flags = ['--config', net.config, '--mithril', `devnet=${mithril.aggregator}`, '--node', address];
      const { url } = await stopAfter(serve(...flags));
      const check = ({ sources }) =>
        expect(sources[0].members).toMatchObject([{ source: 'archives', state: 'behind' }, { state: 'serving' }]);
      return [url, (result) => (check(result), expect(result.sources[0].members[0].transferred).toBeLessThan(20_000))];
    },
  };

  test.each(Object.keys(KINDS))('from %s', async (kind) => {
    const [client, [source, check]] = await Promise.all([clientFor(net.node), KINDS[kind]()]);
    const front = await client.sync(source, { ...trueStart(), prove: 'later' });
    expect(front).toMatchObject({ tip: net.honest.tip, start: { state: 'provisional', provenToSlot: 0 } });
    check(front);
    expect(await client.sync(source)).toMatchObject({
      outcome: 'done',
      start: { state: 'proven' },
      failures: undefined,
    });
    expect(await stateOf(client)).toEqual(truth);
  });
});

describe('a snapshot that is false', () => {
  /** No block of the epoch has a proof that fits it. */
  async function withFalseNonce() {
    const edit = ({ nonces }) => nonces.forEach((each) => (each.active = 'ab'.repeat(32)));
    return saved(await editedSnapshot(readFileSync(snapshot.path), edit));
  }

  async function expectTrueEnd(client, result, reason) {
    expect(result).toMatchObject({ outcome: 'done', tip: net.honest.tip, refused: [], failures: undefined });
    expect(result.start).toMatchObject({ state: 'disproven', report: { reason } });
    expect(result.sources.map(({ state }) => state)).toEqual(result.sources.map(() => 'serving'));
    expect(await stateOf(client)).toEqual(truth);
  }

  test('and makes the front refuse valid blocks leaves no verdict on their source', async () => {
    const client = await clientFor(net.node);
    const startFrom = await withFalseNonce();
    const front = await client.sync(net.honest.folder, { startFrom, prove: 'later' });
    expect(front).toMatchObject({ outcome: 'refused', tip: net.at.tip, sources: [{ state: 'setAside' }] });
    await expectTrueEnd(client, await client.sync(net.honest.folder), 'ledger');
  });

  test('ends a following sync on the true tip, though its only source was set aside', async () => {
    const client = await clientFor(net.node);
    const startFrom = await withFalseNonce();
    const sync = follow(client, net.honest.folder, { startFrom });
    await sync.sees({
      caughtUp: { tip: net.honest.tip, start: { state: 'disproven' }, sources: [{ state: 'serving' }] },
    });
    await sync.stop();
  });

  test('in a way that the front does not notice is disproven too', async () => {
    const client = await clientFor(net.node);
    const startFrom = saved(await falseSnapshot(readFileSync(snapshot.path), 'pots'));
    await expectTrueEnd(client, await client.sync(net.honest.folder, { startFrom }), 'ledger');
  });

  test('because its block was orphaned gets no source blamed', async () => {
    const { path } = await fromGenesis({ network: net.network, sources: [net.orphan.folder] }, snapshotOf);
    const [client, sources] = [await clientFor(net.node), [net.honest.folder, nodeFolder(net.honest, CHUNK_BLOCKS)]];
    const front = await client.sync(sources, { startFrom: { from: path }, prove: 'later' });
    const apart = { state: 'offering', reason: "Its chain does not have the snapshot's block." };
    expect(front).toMatchObject({ outcome: 'done', tip: net.orphan.tip, sources: [apart, apart], failures: undefined });
    expect(front.warnings).toEqual([expect.stringContaining("No source's chain has the snapshot's block")]);
    await expectTrueEnd(client, await client.sync(sources), 'block');
  });

  const ofOrphan = async () => ({
    from: (await fromGenesis({ network: net.network, sources: [net.orphan.folder] }, snapshotOf)).path,
  });

  test('does not lead the proof past the slot at which the sync was to stop', async () => {
    const client = await clientFor(net.node);
    const { slot, hash } = net.honest.blocks[SNAPSHOT_BLOCKS + 5];
    const result = await client.sync(net.honest.folder, { startFrom: await ofOrphan(), toSlot: slot });
    expect(result).toMatchObject({ outcome: 'done', tip: { slot, hash }, start: { state: 'disproven' } });
  });

  test.each([
    ['mirrors', ({ folder }) => folder],
    ["nodes' folders", (chain) => nodeFolder(chain, CHUNK_BLOCKS)],
  ])('because its fork loses is disproven, though the first of two %s has that fork', async (_, sourceOf) => {
    const [client, sources] = [await clientFor(net.node), [net.losing, net.honest].map(sourceOf)];
    const result = await client.sync(sources, { startFrom: await ofOrphan() });
    expect(result).toMatchObject({ tip: net.honest.tip, start: { state: 'disproven', report: { reason: 'block' } } });
    expect(await stateOf(client)).toEqual(truth);
  });

  describe('because an earlier block of its chain is invalid', () => {
    const ofInvalidChain = async ({ hash, slot }) => {
      const edit = ({ tip: rows }) => {
        const [tip] = rows.values();
        Object.assign(tip.block, { hash, slot: BigInt(slot) });
      };
      return saved(await editedSnapshot(readFileSync(snapshot.path), edit));
    };

    test.each([
      ['a mirror', ({ folder }) => folder],
      ["a node's folder", (chain) => nodeFolder(chain, CHUNK_BLOCKS)],
    ])('is disproven with only %s of that chain', async (_, sourceOf) => {
      const client = await clientFor(net.node);
      const result = await client.sync(sourceOf(net.invalid), { startFrom: await ofInvalidChain(net.invalid.tip) });
      const report = { reason: 'block', summary: expect.stringContaining('MissingVKeyWitnessesUTXOW') };
      expect(result).toMatchObject({ outcome: 'refused', tip: net.early.tip, start: { state: 'disproven', report } });
    });

    test('is disproven though the first source has a valid chain that ties with that one', async () => {
      const client = await clientFor(net.node);
      const sources = [net.at, net.invalid].map((chain) => nodeFolder(chain, CHUNK_BLOCKS));
      const result = await client.sync(sources, { startFrom: await ofInvalidChain(net.invalid.tip) });
      expect(result).toMatchObject({ outcome: 'done', tip: net.at.tip, start: { state: 'disproven' } });
    });

    test('is not what a true one is taken for, if a source puts its block after an invalid one', async () => {
      const client = await clientFor(net.node);
      const blocks = [...net.invalid.blocks.slice(0, 61), ...net.honest.blocks.slice(61)];
      const result = await client.sync(nodeFolder({ blocks }, CHUNK_BLOCKS), trueStart());
      expect(result).toMatchObject({ outcome: 'refused', start: { state: 'provisional' } });
    });
  });

  test('in claiming a slot that has not begun is refused at once', async () => {
    function edit({ tip: rows }) {
      const [tip] = rows.values();
      tip.block.slot = 10n ** 10n;
      tip.epoch = tip.block.slot / 200n;
    }
    const client = await clientFor(net.node);
    const startFrom = saved(await editedSnapshot(readFileSync(snapshot.path), edit));
    const refusal = { kind: 'input', message: expect.stringContaining("has not begun by this device's clock") };
    await expect(client.sync(net.honest.folder, { startFrom, prove: 'later' })).rejects.toMatchObject(refusal);
    expect(await client.status()).toBeNull();
  });
});

test('sources that end before the snapshot leave it provisional, and are not blamed', async () => {
  const client = await clientFor(net.node);
  const message = `no block between slot ${net.early.tip.slot} and the snapshot at slot ${snapshot.slot}`;
  await expect(client.sync(net.early.folder, trueStart())).rejects.toMatchObject({
    kind: 'source',
    message: expect.stringContaining(message),
    failures: [{ state: 'unreachable' }],
  });
  expect((await client.status()).start).toMatchObject({ state: 'provisional', provenToSlot: net.early.tip.slot });
  expect(await client.sync(net.honest.folder, trueStart())).toMatchObject({ start: { state: 'proven' } });
});

test('a true snapshot is proven beside a source whose fork lacks its block', async () => {
  const client = await clientFor(net.node);
  const sources = [net.losing, net.honest].map((chain) => nodeFolder(chain, CHUNK_BLOCKS));
  const result = await client.sync(sources, { ...trueStart(), keeping: 'wallet', watch: [{ id: PAYEE.address }] });
  expect(result).toMatchObject({ outcome: 'done', tip: net.honest.tip, start: { state: 'proven' }, refused: [] });
  expect(await stateOf(client)).toEqual(truth);
});

test('the status keeps the invalid block that stopped the proof, until a better source ends it', async () => {
  const client = await clientFor(net.node);
  const refused = [{ source: net.invalid.folder, rule: 'MissingVKeyWitnessesUTXOW' }];
  const stopped = { start: { state: 'provisional' }, refused };
  expect(await client.sync(net.invalid.folder, trueStart())).toMatchObject({ ...stopped, outcome: 'refused' });
  expect(await client.status()).toMatchObject(stopped);
  expect(await client.sync(net.honest.folder)).toMatchObject({ start: { state: 'proven' }, refused: [] });
});

test('an ID that cannot be watched is refused before the proof begins', async () => {
  const client = await clientFor(net.node);
  const options = { ...trueStart(), keeping: 'wallet', watch: [{ id: 'stake_test1mistyped' }] };
  await expect(client.sync(net.honest.folder, options)).rejects.toMatchObject({ kind: 'input' });
  expect((await client.status()).start).toMatchObject({ state: 'provisional', provenToSlot: 0 });
});

test('a request that does not fit the store is refused', async () => {
  const [client, ordinary, source] = [await clientFor(net.node), await clientFor(net.node), net.honest.folder];
  const refuses = (sync, words) =>
    expect(sync).rejects.toMatchObject({ kind: 'input', message: expect.stringContaining(words) });
  await refuses(client.sync(source, { ...trueStart(), toSlot: 5 }), `snapshot's slot ${snapshot.slot}`);
  expect(await client.status()).toBeNull();
  await client.sync(source, {
    startFrom: { from: snapshot.path, digest: snapshot.digest.toUpperCase() },
    prove: 'later',
  });
  await refuses(
    client.sync(source, { startFrom: { from: snapshot.path, digest: 'ab'.repeat(32) } }),
    'another snapshot',
  );
  await refuses(client.sync(source, { toSlot: 5 }), `snapshot's slot ${snapshot.slot}`);
  await ordinary.sync(source, { toSlot: 5 });
  await refuses(ordinary.sync(source, trueStart()), 'began at genesis');
});

describe('while following', () => {
  test('new blocks arrive while the proof waits for a chunk, is paused, or has lost its source', async () => {
    let [folder, isBroken] = [net.honest.folder, false];
    const old = await stopAfter(holdingHost(net.honest.folder));
    const newer = await stopAfter(
      host('', (request, response) => {
        const isOld = old.isBefore(request.url, snapshot.slot);
        if (isOld && isBroken) response.writeHead(404).end();
        else if (isOld) response.writeHead(307, { Location: old.url + request.url.slice(1) }).end();
        else response.end(readFileSync(join(folder, request.url)));
        return true;
      }),
    );
    old.hold(0, snapshot.slot);
    const client = await clientFor(net.node);
    const sync = follow(client, newer.url, trueStart());
    await eventually(() => expect(old.waiting()).toBe(4));
    folder = net.later.folder;
    await sync.sees({ caughtUp: { tip: net.later.tip }, proof: { state: 'replaying' } });

    await client.pauseProof(true);
    await sync.sees({ proof: { state: 'paused' } });
    await eventually(() => expect(old.waiting()).toBe(0));

    isBroken = true;
    await client.pauseProof(false);
    await sync.sees({ proof: { state: 'waiting', reason: expect.stringContaining('HTTP 404') } });
    isBroken = false;
    old.hold();
    await sync.sees({ caughtUp: { tip: net.later.tip, start: { state: 'proven' }, sources: [{ state: 'serving' }] } });
    expect(await sync.stop()).toMatchObject({ outcome: 'stopped', start: { state: 'proven' } });
  });

  test.each([
    ['at set-up costs no second download', true],
    ['on the way gets the stretch that the proof had passed', false],
  ])('an ID that is added %s', async (_, isEarly) => {
    const [client, mirror] = await Promise.all([clientFor(net.node), stopAfter(holdingHost(net.honest.folder))]);
    const watch = [{ id: PAYEE.address }];
    // This source takes the proof past the ID's first payment, and no further.
    const begun = follow(client, net.early.folder, { ...trueStart(), keeping: 'wallet', watch: isEarly ? watch : [] });
    await begun.sees({ proof: { state: 'waiting', stages: { committed: { slot: net.early.tip.slot } } } });
    await client.watch(PAYEE.address);
    await begun.stop();
    expect(await client.sync(mirror.url)).toMatchObject({ start: { state: 'proven' } });
    expect(await client.history(PAYEE.address)).toEqual(truth.history);
    expect(await client.watched()).toMatchObject([{ missingBefore: null }]);
    expect(mirror.asked()).toEqual([...new Set(mirror.asked())]);
    expect(mirror.asked().filter((slot) => slot <= net.early.tip.slot)).toHaveLength(isEarly ? 0 : 60 / CHUNK_BLOCKS);
  });

  test('a raise runs beside the sync, which then tells of the new level', async () => {
    const client = await clientFor(net.node);
    await client.sync(net.honest.folder, { ...trueStart(), validation: 'consensus' });
    const sync = follow(client, net.later.folder);
    await sync.sees({ caughtUp: { tip: net.later.tip, validation: 'consensus' } });
    expect(await client.raise()).toMatchObject({ outcome: 'done', validation: 'full' });
    await sync.sees({ caughtUp: { tip: net.later.tip, validation: 'full' } });
    await sync.stop();
  });
});
