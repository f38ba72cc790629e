// The networks that the user has set up, and the one whose store is open. Changes run one at a time.
import type { Client, OpenOptions } from '../../workers/client-api';
import { problemOf, type Problem } from '../lib/problem';
import { Session } from './session.svelte';
import { changeSettings, loadSettings, NO_SETTINGS, type Profile, type Settings } from './settings';

/** Where stores live: this page's workers, or an extension's background document. */
export interface Stores {
  openClient(options: OpenOptions): Promise<Client>;
  deleteStore(name: string): Promise<void>;
}

export type ProfileChange = Partial<Pick<Profile, 'source' | 'validation' | 'paused'>>;

export class Networks {
  session = $state.raw<Session | null>(null);
  /** Whether the settings have been read. */
  loaded = $state(false);
  /** True while a change runs. */
  busy = $state(false);
  /** Why the last change failed. */
  problem = $state.raw<Problem | null>(null);

  #settings = $state.raw<Settings>(NO_SETTINGS);
  #changes = Promise.resolve();
  readonly #stores: Stores;

  constructor(stores: Stores) {
    this.#stores = stores;
  }

  get profiles(): Profile[] {
    return this.#settings.profiles;
  }

  /** Opens the network that was last used, or tries to once more. */
  load(): Promise<void> {
    return this.#change(async () => {
      this.#settings = await loadSettings();
      await this.#open(this.session?.profile.store ?? this.#settings.current);
      this.loaded = true;
    });
  }

  /** A network that was set up before keeps its store. */
  add(profile: Profile): Promise<void> {
    return this.#change(async () => {
      this.#settings = await changeSettings((settings) => ({
        ...settings,
        current: profile.store,
        profiles: [...settings.profiles.filter(({ store }) => store !== profile.store), profile],
      }));
      await this.#open(profile.store);
    });
  }

  switchTo(store: string): Promise<void> {
    return this.#change(async () => {
      this.#settings = await changeSettings((settings) => ({ ...settings, current: store }));
      await this.#open(store);
    });
  }

  /** Saves a change to the open network, and starts its sync afresh unless it is paused. */
  adjust(change: ProfileChange): Promise<void> {
    return this.#change(async () => {
      const profile = this.session && (await this.#save(this.session.profile.store, change));
      if (profile) await this.session?.restart(profile);
    });
  }

  /** The network stays, paused so that it does not fill the disk again unasked. */
  deleteChainData(store: string): Promise<void> {
    return this.#change(() => this.#deleteStore(store, () => this.#save(store, { paused: true })));
  }

  remove(store: string): Promise<void> {
    const forget = async () => {
      this.#settings = await changeSettings((settings) => {
        const profiles = settings.profiles.filter((profile) => profile.store !== store);
        const current = settings.current === store ? (profiles[0]?.store ?? null) : settings.current;
        return { ...settings, current, profiles };
      });
    };
    return this.#change(() => this.#deleteStore(store, forget));
  }

  async #deleteStore(store: string, record: () => Promise<unknown>): Promise<void> {
    const wasOpen = this.session?.profile.store === store;
    if (wasOpen) await this.session?.close();
    try {
      await this.#stores.deleteStore(store);
      await record();
    } finally {
      if (wasOpen) await this.#open(this.#profile(store) ? store : this.#settings.current);
    }
  }

  async #save(store: string, change: ProfileChange): Promise<Profile | undefined> {
    this.#settings = await changeSettings((settings) => ({
      ...settings,
      profiles: settings.profiles.map((profile) => (profile.store === store ? { ...profile, ...change } : profile)),
    }));
    return this.#profile(store);
  }

  async #open(store: string | null): Promise<void> {
    await this.session?.close();
    const profile = this.#profile(store);
    this.session = profile ? new Session(profile) : null;
    await this.session?.open((options) => this.#stores.openClient(options));
  }

  #profile(store: string | null): Profile | undefined {
    return this.profiles.find((profile) => profile.store === store);
  }

  #change(change: () => Promise<void>): Promise<void> {
    this.#changes = this.#changes.then(async () => {
      this.busy = true;
      this.problem = null;
      await change().catch((error: unknown) => (this.problem = problemOf(error)));
      this.busy = false;
    });
    return this.#changes;
  }
}
