// The benchmark's page. A person presses its button; `npm run bench` calls `perdixBench`.
import { measure } from './measure';
import { PLAN_PATH, type Plan } from './plan';
import { describeChain, describeYardstick } from './report/format';
import { reportBody, reportPage } from './report/html';
import './report/report.css';
import type { Results } from './results';
import { performTrial, type TrialRequest } from './trials/trial';
import { chooseYardstick } from './yardstick';

declare global {
  var perdixBench: () => Promise<Results>;
  var perdixTrial: typeof performTrial;
  // The command provides the rest (tools/bench/command/browser.ts).
  var perdixStep: ((step: string) => void) | undefined;
  /** Performs a trial in a new browser. */
  var perdixApart: ((request: TrialRequest) => Promise<unknown>) | undefined;
  /** Of this page's renderer, in bytes. */
  var perdixPeakMemory: (() => Promise<number | undefined>) | undefined;
  /** Of this page's whole browser. */
  var perdixCpuSeconds: (() => Promise<number | undefined>) | undefined;
}

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

function announce(step: string) {
  element('step').textContent = step;
  globalThis.perdixStep?.(step);
}

function offer(id: string, content: string, type: string) {
  const link = element<HTMLAnchorElement>(id);
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.hidden = false;
}

const ready = (async () => {
  const plan: Plan = await (await fetch(PLAN_PATH)).json();
  const yardstick = await chooseYardstick();
  element('plan').textContent =
    `${describeChain(plan.chain)} Suites: ${plan.suites.join(', ')}; medians of ${plan.runs}. ` +
    describeYardstick(yardstick.library);
  element<HTMLButtonElement>('start').disabled = false;
  return { plan, yardstick };
})();

globalThis.perdixTrial = performTrial;

globalThis.perdixBench = async () => {
  const { plan, yardstick } = await ready;
  element('start').hidden = true;
  const results = await measure(plan, yardstick, announce);
  for (const id of ['intro', 'step']) element(id).hidden = true;
  element('report').innerHTML = reportBody(results);
  offer('save-report', reportPage(results), 'text/html');
  offer('save-results', JSON.stringify(results, null, 2), 'application/json');
  return results;
};

const showFailure = (error: Error) => announce(`It stopped: ${error.message} Reload the page to try again.`);
ready.catch(showFailure);
element('start').onclick = () => globalThis.perdixBench().catch(showFailure);
