// The `real-scripts` suite does the work that it times, and its two evaluators agree. How long they take is not tested.
import { expect, test } from 'vitest';
import { realScriptFiles } from '../../tools/bench/command/real-scripts.ts';
import { PROGRAMS_FILE } from '../../tools/bench/page/plan.ts';
import { requireAgreement } from '../../tools/bench/page/suites/real-scripts.ts';
import { timeScripts } from '../../tools/bench/worker/scalus-scripts.ts';
import { withDevtools } from '../../workers/platform/node/devtools';
import { dataPath, describeWithData } from '../support/data.js';

describeWithData('real scripts', () => {
  let files;
  const load = () => (files ??= realScriptFiles(dataPath('.')));

  test('every real transaction passes both phases', () =>
    withDevtools(async (engine) => {
      const totals = { transactions: 0, redeemers: 0, exactBudgets: 0 };
      for (const [name, bytes] of await load()) {
        if (name === PROGRAMS_FILE) continue;
        const result = await engine.call('benchTransactions', { name }, bytes.slice());
        for (const key of Object.keys(totals)) totals[key] += result[key];
      }
      // The counts are those of the shared data's README.
      expect(totals).toEqual({ transactions: 1698, redeemers: 2849, exactBudgets: 2184 });

      const otherNetwork = (await load()).get('preview-conway.cbor').slice();
      await expect(engine.call('benchTransactions', { name: 'mainnet' }, otherNetwork)).rejects.toThrow();
    }, 1));

  test('the validation programs succeed, and cost what Scalus says', () =>
    withDevtools(async (engine) => {
      const { atProtocol10, atProtocol11 } = JSON.parse((await load()).get(PROGRAMS_FILE));
      const runs = await engine.call('benchScripts', { cases: atProtocol11 });
      expect(runs.filter((run) => run.succeeded)).toHaveLength(89);

      const cases = atProtocol10.filter((_, i) => i % 8 === 0);
      const [ours, theirs] = [await engine.call('benchScripts', { cases }), timeScripts(cases)];
      expect(theirs.filter((run) => run.succeeded).length).toBeGreaterThan(8);
      expect(() => requireAgreement(ours, theirs)).not.toThrow();
    }, 1));
});

test('the evaluators must agree on outcomes, and on the budgets of successes', () => {
  const run = { nanoseconds: 1, succeeded: true, steps: '5', memory: '2' };
  const failed = { ...run, succeeded: false };
  expect(() => requireAgreement([run, failed], [run, { ...failed, steps: '4' }])).not.toThrow();
  for (const theirs of [[failed], [{ ...run, memory: '3' }], []]) {
    expect(() => requireAgreement([run], theirs)).toThrow('disagree on the outcome or budget of 1 programs');
  }
});
