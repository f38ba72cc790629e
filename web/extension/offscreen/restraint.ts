// How often a site may ask. One whose prompts keep ending unapproved is refused unasked, for twice as long each time.

/** Its tab counts as well as its origin, since a site can go to new subdomains without end. */
export interface Asker {
  origin: string;
  tab: number | undefined;
}

const FREE_REFUSALS = 2;
const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 10 * 60_000;
const FORGOTTEN_AFTER_MS = 60 * 60_000;

const namesOf = ({ origin, tab }: Asker) => [origin, `tab ${tab}`];

export class Restraint {
  readonly #refusals = new Map<string, { count: number; last: number }>();

  /** How long it must still wait. */
  pauseMs(asker: Asker): number {
    const ends = namesOf(asker).map((name) => {
      const { count = 0, last = 0 } = this.#refusals.get(name) ?? {};
      if (count <= FREE_REFUSALS) return 0;
      return last + Math.min(FIRST_PAUSE_MS * 2 ** (count - FREE_REFUSALS - 1), LONGEST_PAUSE_MS);
    });
    return Math.max(0, Math.max(...ends) - Date.now());
  }

  approved(asker: Asker): void {
    for (const name of namesOf(asker)) this.#refusals.delete(name);
  }

  refused(asker: Asker): void {
    const now = Date.now();
    for (const [name, { last }] of this.#refusals) if (now - last > FORGOTTEN_AFTER_MS) this.#refusals.delete(name);
    for (const name of namesOf(asker)) {
      this.#refusals.set(name, { count: (this.#refusals.get(name)?.count ?? 0) + 1, last: now });
    }
  }
}
