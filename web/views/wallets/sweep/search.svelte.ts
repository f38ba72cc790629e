// A search for the funds of a Daedalus wallet of the Byron era, with its progress. It ends with its screen.
import { onDestroy } from 'svelte';
import type { DaedalusFunds } from '../../../../workers/wallet';
import { useWallets } from '../../../state/context';

export class FundsSearch {
  /** From 0 to 1 while it runs. */
  fraction = $state<number>();

  readonly #daedalus = useWallets().api.daedalus;
  readonly #leaving = new AbortController();

  constructor() {
    onDestroy(() => this.#leaving.abort());
  }

  async find(phrase: string): Promise<DaedalusFunds> {
    const onProgress = (percent: number) => (this.fraction = percent / 100);
    onProgress(0);
    try {
      return await this.#daedalus.find(phrase, { signal: this.#leaving.signal, onProgress });
    } finally {
      this.fraction = undefined;
    }
  }
}

export const hasFunds = ({ outputs, moving }: DaedalusFunds) => outputs.length + moving > 0;
