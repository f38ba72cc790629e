// Plutus programs in another evaluator: Scalus, which is Scala compiled to JavaScript.
import { Scalus } from 'scalus';
import type { ScriptCase, ScriptRun } from '../../../workers/protocol';

/** Its interface takes no arguments, limit or costs. It runs Plutus V3 at protocol 10, with mainnet's cost model. */
function run({ script }: ScriptCase): ScriptRun {
  // It wants the script inside a second CBOR byte string.
  const wrapped = `59${(script.length / 2).toString(16).padStart(4, '0')}${script}`;
  const began = performance.now();
  const { isSuccess, budget } = Scalus.evaluateScript(wrapped);
  const nanoseconds = (performance.now() - began) * 1e6;
  return { nanoseconds, succeeded: isSuccess, steps: String(budget.steps), memory: String(budget.memory) };
}

export const timeScripts = (cases: ScriptCase[]) => cases.map(run);
