// Runs a whole sync of a provisional store, with its front and its proof, in the simulation of simulation.test.js.
// The same variables choose the seeds.
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { ProofPause } from '../../workers/sync/proof-pause.ts';
import { sync } from '../../workers/sync/sync.ts';
import { seeded } from '../support/seeded.js';
import { ModelHeadStart } from './model-head-start.js';
import { EVENTFUL_MS, Scenario, everyReport, seedBatches } from './scenario.js';

const LIMIT_MS = 30 * 60_000;

/** Each gives the model's snapshot, for a true one that ends with `chain`, and the state in which it must end. */
const SNAPSHOTS = {
  true: (chain) => ({ chain, ends: 'proven' }),
  'false ledger': (chain) => ({ chain, isFalse: true, ends: 'disproven' }),
  'false ledger that refuses a valid block': (chain, { honest }) => ({
    chain,
    isFalse: true,
    refuses: honest[chain.length + 1],
    ends: 'disproven',
  }),
  'orphaned block': (chain, { blocks }) => ({ chain: blocks.grow(chain.slice(0, -1), 1), ends: 'disproven' }),
};

async function simulate(seed) {
  const scenario = new Scenario(seed);
  const { clock, blocks, sources, truths, follow } = scenario;
  const { below, oneOf } = seeded(seed + 1);
  const kind = oneOf('true', ...Object.keys(SNAPSHOTS));
  const prefix = scenario.honest.slice(0, 2 + below(scenario.honest.length - 10));
  const { chain, ends, ...ledger } = SNAPSHOTS[kind](prefix, scenario);
  const engine = new ModelHeadStart(blocks, clock, chain, ledger);
  const proofPause = new ProofPause();
  const openSource = async (name) => sources.find((each) => each.name === name).source;
  const context = { engine, store: { exists: true }, openSource, proofPause, onRaised: new Set() };

  function checkBlame({ sources: reports = [] }) {
    for (const { source, state, reason } of everyReport(reports)) {
      if (!truths.get(source).honest || state !== 'setAside') continue;
      const excuse = engine.state === 'provisional' ? /Withdrawn|FalseLedger/ : /Withdrawn/;
      assert.match(reason, excuse, `${source} is set aside: ${reason}`);
    }
  }
  const isOver = () => engine.state !== 'provisional' && engine.store.chain.at(-1) === scenario.honest.at(-1);
  const stop = new AbortController();
  const options = { sources: sources.map(({ name }) => name), clock, signal: stop.signal, onCaughtUp: checkBlame };

  async function run() {
    if (follow) {
      const pausedAt = below(20_000);
      clock.after(pausedAt, () => proofPause.turn(true));
      clock.after(pausedAt + below(20_000), () => proofPause.turn(false));
      engine.isDiskFull = below(4) === 0;
      clock.after(below(EVENTFUL_MS), () => (engine.isDiskFull = false));
      return sync(context, { ...options, follow });
    }
    checkBlame(await sync(context, { ...options, prove: 'later' }));
    assert.equal(engine.proof.chain.length, 0, 'The proof has run before its time.');
    if (kind === 'true') assert.equal(engine.front.chain.at(-1), scenario.honest.at(-1), 'The front is off the tip.');
    for (const server of scenario.servers) server.restart();
    checkBlame(await sync(context, options));
  }
  const check = () => follow && clock.now() > EVENTFUL_MS + 1 && isOver() && clock.after(0, () => stop.abort());
  const where = () => `${kind} at slot ${engine.block.slot}, ${follow ? 'following' : 'once'}, ${engine.state}`;
  try {
    await clock.run(run(), { limitMs: LIMIT_MS, check });
    assert.equal(engine.state, ends);
    assert(isOver(), `The store is at slot ${engine.store.chain.at(-1)?.slot}, off the honest tip.`);
  } catch (error) {
    stop.abort();
    throw new Error(`At ${Math.round(clock.now())} ms (${where()}): ${error.message}`, { cause: error });
  }
}

test.each(seedBatches(200))(
  'a head start gets its verdict and ends on the honest chain (seeds from $first)',
  async ({ seeds }) => {
    const failures = [];
    for (const seed of seeds) await simulate(seed).catch(({ message }) => failures.push(`Seed ${seed}. ${message}`));
    expect(failures.join('\n')).toBe('');
  },
);
