// What the sources claim of their chain, asked before there is a store: its size, and the snapshots that they offer.
import { sendsOnly } from '../../workers/session';
import type { ChainSize } from '../../workers/sync';
import { asPacked } from '../lib/estimate';
import { problemOf } from '../lib/problem';
import { sourceLabel } from '../lib/source';
import { useNetworks } from './context';

/** Leaving a field for the start button should not start an engine for nothing. */
const DELAY_MILLISECONDS = 500;
/** Nothing is ever written to it. */
const NO_STORE = 'estimate';

/** Make it as a component starts. It asks again whenever `sources` change, and asks nothing while there are none. */
export class ChainSizeQuery {
  size = $state.raw<ChainSize>();
  failure = $state<string>();
  readonly #stores = useNetworks().stores;

  constructor(sources: () => string[]) {
    const asked = $derived(
      sources()
        .filter((source) => !sendsOnly(source))
        .join(' '),
    );
    $effect(() => {
      this.size = this.failure = undefined;
      if (asked === '') return;
      const abort = new AbortController();
      const timer = setTimeout(() => void this.#ask(asked.split(' '), abort.signal), DELAY_MILLISECONDS);
      return () => {
        clearTimeout(timer);
        abort.abort();
      };
    });
  }

  async #ask(sources: string[], signal: AbortSignal): Promise<void> {
    try {
      const size = await this.#measure(sources, signal);
      if (!signal.aborted) this.size = asPacked(size);
    } catch (error) {
      if (!signal.aborted) this.failure = problemOf(error).message;
    }
  }

  async #measure(sources: string[], signal: AbortSignal): Promise<ChainSize> {
    const client = await this.#stores.openClient({ store: NO_STORE, threads: 1 });
    signal.addEventListener('abort', () => void client.close());
    try {
      signal.throwIfAborted();
      return await client.chainSize({ sources, sourceNames: sources.map(sourceLabel) });
    } finally {
      void client.close();
    }
  }
}
