// How far a long job had come when it last ran. Only a running job knows its total, so this is what a paused one shows,
// also after a reload. It costs nothing to lose, and so is kept in localStorage.

export class LastReach {
  #percent = $state<number | null>(null);
  readonly #key: string;

  constructor(store: string, job: 'sync' | 'proof') {
    this.#key = `perdix-reach ${job} ${store}`;
    try {
      const stored = localStorage.getItem(this.#key) ?? '';
      if (/^\d{1,3}$/.test(stored)) this.#percent = Math.min(Number(stored), 100);
    } catch {
      // With storage forbidden, nothing is remembered.
    }
  }

  /** In whole percents. Null if no such job is unfinished. */
  get fraction(): number | null {
    return this.#percent === null ? null : this.#percent / 100;
  }

  set fraction(fraction: number | null) {
    const percent = fraction === null ? null : Math.floor(fraction * 100);
    if (percent === this.#percent) return;
    this.#percent = percent;
    try {
      if (percent === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, String(percent));
    } catch {
      // With storage full or forbidden, it lasts as long as the page.
    }
  }
}
