import { untrack } from 'svelte';
import type { Client } from '../../workers/client-api';
import type { Problem } from '../lib/problem';
import { useSession } from './context';

/**
 * A component's question to the store, asked again after each commit and whenever `subject` changes. The last answer
 * stays until the next one comes, so the page does not flicker, and only one request is out at a time.
 */
export class Query<Answer> {
  /** Undefined until the first answer. */
  answer = $state.raw<Answer>();
  problem = $state.raw<Problem | null>(null);

  readonly #session = useSession();
  #asking = false;
  #outdated = false;

  constructor(ask: (client: Client) => Promise<Answer>, subject?: () => unknown) {
    const session = this.#session;
    $effect(() => {
      void [session.revision, subject?.()];
      this.#outdated = true;
      untrack(() => void this.#refresh(() => ask(session.client)));
      return () => (this.#outdated = false);
    });
  }

  async #refresh(ask: () => Promise<Answer>): Promise<void> {
    if (this.#asking) return;
    this.#asking = true;
    while (this.#outdated) {
      this.#outdated = false;
      try {
        this.answer = await ask();
        this.problem = null;
      } catch (error) {
        this.problem = this.#session.report(error);
      }
    }
    this.#asking = false;
  }
}
