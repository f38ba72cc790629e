// What the suites share: samples with a yardstick of their own, and stores that last no longer than their sample.
import { runTask } from '../worker/run-task';
import { deleteStore } from '../../../workers/platform/browser';
import type { SyncOptions } from '../../../workers/sync';
import type { BulkChains, Chain, Plan } from './plan';
import { surveyStore, type Survey } from './survey';
import type { Yardstick } from './yardstick';

type SyncChoices = Pick<SyncOptions, 'validation' | 'toSlot'> & {
  threads?: number;
  /** An aggregator's URL, from which the blocks come instead of the mirror. */
  mithril?: string;
};

export const mirrorUrl = ({ path }: { path: string }) => new URL(path, location.href).href;

export class Bench {
  readonly plan: Plan;
  readonly cores = navigator.hardwareConcurrency;
  /** Every yardstick measured so far, in seconds. */
  readonly verifyTimes: number[] = [];
  readonly announce: (step: string) => void;
  readonly #yardstick: Yardstick;
  readonly #surveys = new Map<string, Survey>();

  constructor(plan: Plan, yardstick: Yardstick, announce: (step: string) => void) {
    this.plan = plan;
    this.#yardstick = yardstick;
    this.announce = announce;
  }

  /** Calls `measure` once for each of the plan's runs. */
  async repeat<T>(step: string, measure: () => Promise<T>): Promise<T[]> {
    const samples = [];
    for (let run = 1; run <= this.plan.runs; run++) {
      this.announce(`${step}, ${run} of ${this.plan.runs}`);
      samples.push(await measure());
    }
    return samples;
  }

  /** Measures the yardstick just before the work, because a shared machine's speed drifts. */
  async sample<T>(work: () => Promise<T>): Promise<T & { verifyTime: number }> {
    const verifyTime = await this.#yardstick.measure();
    this.verifyTimes.push(verifyTime);
    return { ...(await work()), verifyTime };
  }

  /** For work of minutes: also measures the yardstick after it, and takes the faster, which flatters less. */
  async sampleLong<T>(work: () => Promise<T>): Promise<T & { verifyTime: number }> {
    const result = await this.sample(work);
    const after = await this.sample(async () => ({}));
    return { ...result, verifyTime: Math.min(result.verifyTime, after.verifyTime) };
  }

  bulkChain<Name extends keyof BulkChains>(name: Name): NonNullable<BulkChains[Name]> {
    const chain = this.plan.bulk[name];
    if (!chain) throw new Error(`The server has not prepared "${name}".`);
    return chain;
  }

  /** The store is empty at first, and deleted at the end. */
  async withStore<T>(work: (store: string) => Promise<T>): Promise<T> {
    const store = 'bench';
    await deleteStore(store);
    const result = await work(store);
    await deleteStore(store);
    return result;
  }

  /** In an engine of its own. */
  async sync(chain: Chain, store: string, { threads = this.cores, ...choices }: SyncChoices = {}) {
    const result = await runTask('sync', { mirror: mirrorUrl(chain), store, threads, ...choices });
    if (choices.toSlot === undefined && result.blocks !== chain.blocks) {
      throw new Error(`The sync took ${result.blocks} of the chain's ${chain.blocks} blocks.`);
    }
    return result;
  }

  sampleWholeSync(chain: Chain, choices?: SyncChoices) {
    return this.withStore((store) => this.sample(() => this.sync(chain, store, choices)));
  }

  /** Syncs the chain once more, untimed, to learn what can be asked of it. */
  async survey(chain: Chain): Promise<Survey> {
    const known = this.#surveys.get(chain.path);
    if (known) return known;
    this.announce(`Looking through ${chain.name}`);
    const survey = await this.withStore(async (store) => {
      await this.sync(chain, store, { validation: 'consensus' });
      return surveyStore(store);
    });
    this.#surveys.set(chain.path, survey);
    return survey;
  }
}
