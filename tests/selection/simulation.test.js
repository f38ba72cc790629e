// Runs the real source selection, with its driver, in simulated time against a model of the engine and of sources that
// fail and lie. A seed replays a run.
//
// For longer: PERDIX_SIMULATION_SEEDS=10000 npx vitest run tests/selection/simulation
// For one run: PERDIX_SIMULATION_SEEDS=1 PERDIX_SIMULATION_FROM=1234 npx vitest run tests/selection/simulation
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { CatchUp } from '../../workers/sync/catch-up.ts';
import { sameReports } from '../../workers/sync/machine/reports.ts';
import { EVENTFUL_MS, Scenario, everyReport, seedBatches } from './scenario.js';

const LIMIT_MS = 20 * 60_000;

/** What must hold at every moment. An honest source is set aside only for an invalid block that it has announced. */
function checkAlways({ truths, servers }, reports, verdicts) {
  for (const { source, state, reason } of everyReport(reports)) {
    const { honest, bad, liar } = truths.get(source);
    if (honest && state === 'setAside') assert.match(reason, /Withdrawn/, `${source} is set aside: ${reason}`);
    if (bad) assert.notEqual(state, 'serving', `${source} is shown as serving`);
    if (verdicts.has(source)) assert.equal(state, 'setAside', `${source} has lost its verdict`);
    // These sources never change, so no test can clear them.
    if (bad && !liar && /damaged|invalid block/.test(reason) && !source.startsWith('wrong')) verdicts.add(source);
  }
  assert(!servers.some((server) => server.wasPestered), 'A server was asked again before its Retry-After.');
}

/** What is wrong with the end of a sync, if anything. */
function faultAtEnd({ truths, engine, honest, reliable }, selection) {
  if (engine.chain.at(-1) !== honest.at(-1))
    return `The store is at slot ${engine.chain.at(-1)?.slot}, off the honest tip.`;
  const reports = everyReport(selection.reports);
  const blamed = reports.find(({ source, state }) => truths.get(source).honest && state === 'setAside');
  if (blamed) return `${blamed.source} is still set aside.`;
  if (engine.refused.some(({ rule }) => rule === 'Withdrawn')) return 'A block that was withdrawn is still refused.';
  const { state } = reports.find(({ source }) => source === reliable.name);
  return state === 'serving' || (state === 'unreachable' && !selection.totalFailure)
    ? undefined
    : `The reliable source is ${state}.`;
}

async function sync(scenario, { follow, records, verdicts }) {
  const { clock, engine, sources } = scenario;
  const signal = new AbortController().signal;
  const catchUp = new CatchUp(engine, sources, engine.status(), { follow, records, clock, signal });
  const { selection } = catchUp;
  const isOver = () => clock.now() > EVENTFUL_MS && !faultAtEnd(scenario, selection);

  async function run() {
    await catchUp.run();
    while (follow && !isOver()) {
      assert(!selection.isExhausted, 'The sync has given up.');
      const told = selection.reports;
      await catchUp.wait(() => isOver() || !sameReports(told, selection.reports));
      await catchUp.run();
    }
    assert.equal(faultAtEnd(scenario, selection), undefined);
    await catchUp.close();
  }
  try {
    await clock.run(run(), { limitMs: LIMIT_MS, check: () => checkAlways(scenario, selection.reports, verdicts) });
  } catch (error) {
    const states = everyReport(selection.reports).map(
      ({ source, state, reason = '' }) => `  ${source}: ${state} ${reason}`,
    );
    const fault = faultAtEnd(scenario, selection) ?? '';
    throw new Error([`At ${Math.round(clock.now())} ms: ${error.message} ${fault}`, ...states].join('\n'), {
      cause: error,
    });
  }
}

/** A sync, and then another as after a restart, which has only the store and the records of the first. */
async function simulate(seed) {
  const scenario = new Scenario(seed);
  const records = { known: new Map(), save: async (saved) => void (records.known = new Map(saved)) };
  const verdicts = new Set();
  await sync(scenario, { follow: scenario.follow, records, verdicts });
  for (const server of scenario.servers) server.restart();
  await sync(scenario, { follow: false, records, verdicts });
}

test.each(seedBatches(300))(
  'syncs end on the honest chain, and judge each source rightly (seeds from $first)',
  async ({ seeds }) => {
    const failures = [];
    for (const seed of seeds) await simulate(seed).catch(({ message }) => failures.push(`Seed ${seed}. ${message}`));
    expect(failures.join('\n')).toBe('');
  },
);
