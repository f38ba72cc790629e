// Follows the last blocks of a chain, which its server offers one at a time.
import type { Client } from '../../../../workers/client';
import type { SyncOptions, SyncResult } from '../../../../workers/sync';
import { mirrorUrl } from '../bench';
import type { TailFacts, TailStep } from '../plan';
import { checkMilestone } from './sync-to';

type Chain = TailFacts & { path: string };

/** The wait for the next look is in no figure, so this only keeps the trial short. */
const POLL_MS = 50;

export async function tell(chain: Chain, step: TailStep) {
  const response = await fetch(mirrorUrl(chain) + step, { method: 'POST' });
  if (!response.ok) throw new Error(`The server could not ${step} the chain's tail (HTTP ${response.status}).`);
  return response.json();
}

/** Milliseconds until a query has found a block: from before the server is told to announce it, and from its download. */
export interface BlockTime {
  announced: number;
  sent: number;
}

/** A sync that follows the chain's mirror. */
export class Follower {
  readonly #client: Client;
  readonly #chain: Chain;
  readonly #stop = new AbortController();
  readonly #following: Promise<SyncResult>;
  #onTip: (hash?: string) => void = () => {};

  constructor(client: Client, chain: Chain, options?: Partial<SyncOptions>) {
    this.#client = client;
    this.#chain = chain;
    this.#following = client.sync({
      ...options,
      sources: [mirrorUrl(chain)],
      validation: 'full',
      follow: true,
      pollMs: POLL_MS,
      signal: this.#stop.signal,
      onCaughtUp: ({ tip }) => this.#onTip(tip?.hash),
    });
  }

  /** Waits for something, but fails if the sync ends first. */
  meanwhile<T>(wanted: Promise<T>): Promise<T> {
    const fail = ({ outcome }: SyncResult) => Promise.reject(new Error(`The sync ended early: ${outcome}.`));
    return Promise.race([wanted, this.#following.then(fail)]);
  }

  reach(wanted: string) {
    return this.meanwhile(new Promise<void>((reached) => (this.#onTip = (hash) => hash === wanted && reached())));
  }

  /** Has the server announce its next block. */
  async nextBlock(step: 'hold' | 'holdRival' = 'hold'): Promise<BlockTime> {
    const hash: string = await this.meanwhile(tell(this.#chain, step));
    const began = performance.now();
    await Promise.all([this.reach(hash), tell(this.#chain, 'release')]);
    const block = await this.#client.block({ hash });
    const announced = performance.now() - began;
    if (block?.validation !== 'full') throw new Error(`The store does not show block ${hash} as checked in full.`);
    return { announced, sent: announced - (await tell(this.#chain, 'lag')) };
  }

  stop(): Promise<SyncResult> {
    this.#stop.abort();
    return this.#following;
  }
}

export async function followTail(client: Client, chain: Chain, afterEach?: () => Promise<void>): Promise<BlockTime[]> {
  const follower = new Follower(client, chain);
  const times = [];
  await follower.reach(chain.end.hash);
  while (times.length < chain.afterTail.blocks - chain.end.blocks) {
    times.push(await follower.nextBlock());
    await afterEach?.();
  }
  checkMilestone(await follower.stop(), chain.afterTail);
  return times;
}
