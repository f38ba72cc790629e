// The networks that the user has set up, and the one whose store is open. Changes run one at a time. Each is saved before
// it takes effect, and then announced, so that every tab comes to the same profile.
import { PerdixError } from '../base/errors';
import { Observable } from '../base/observable';
import { Turns } from '../base/turns';
import type { Client, OpenOptions } from '../client/client-api';
import { forgetNamesOn } from '../names/kept';
import type { Network } from '../network/network';
import type { SourceOptions, StartFrom } from '../sync/sync-api';
import type { Blobs } from '../records/blobs';
import type { OpenRecords } from '../records/records';
import { forgetCopiesOn } from '../wallet/book/copy-names';
import { walletsIn } from '../wallet/saved';
import { forgetSentOn } from '../wallet/spending/sent-records';
import type { Wallets } from '../wallet/wallet-api';
import { PickedFiles } from './picked-files';
import { Session } from './session';
import {
  addedTo,
  NO_SETTINGS,
  sameNetwork,
  storeFor,
  type Profile,
  type ProfileChange,
  type Settings,
} from './settings';

/** Where stores live: a page's workers, or an extension's background document. */
export interface Stores {
  openClient(options: OpenOptions): Promise<Client>;
  /** `network` is the store's name. */
  openWallets(client: Client, network: string, offerTo: () => SourceOptions): Wallets;
  deleteStore(name: string): Promise<void>;
  storeState(name: string): Promise<{ state: 'none' | 'kept' | 'evicted'; bytes: number }>;
}

/** Which network one tab shows. */
export interface TabNetwork {
  /** The store that this tab should open, if it has a preference. */
  recall(): string | null;
  remember(store: string): void;
}

export interface NetworksHost {
  stores: Stores;
  records: OpenRecords;
  /** The accounts' saved copies. */
  copies: Blobs;
  /** Reads and writes the settings in one step, and resolves with the new ones. */
  changeSettings(change: (settings: Settings) => Settings): Promise<Settings>;
  /** Runs `work` while no other tab runs any under that name. */
  exclusively(name: string, work: () => Promise<void>): Promise<void>;
  /** Tells the other tabs that the settings have changed, and which store the change was about, if any. */
  announce(store: string | null): void;
  onAnnounced(listener: (store: string | null) => void): void;
  /** With this, the tab stays on its own network. Without it, it follows the network that any tab chose last. */
  tab?: TabNetwork;
}

export interface NetworksState {
  settings: Settings;
  /** The session of the network that is open. */
  open: Session | null;
  /** Whether the settings have been read. */
  loaded: boolean;
  /** True while a change runs. */
  busy: boolean;
  /** Why the last change failed, or null. */
  error: unknown;
  /** The title of the network that this tab was on until another tab removed it. */
  removed: string | null;
  /** Counts changes, for what is read from outside the open store. */
  revision: number;
}

const has = ({ profiles }: Settings, profile: Profile) => profiles.some(({ store }) => store === profile.store);

const withProfile = (settings: Settings, profile: Profile): Settings => ({
  ...settings,
  profiles: has(settings, profile)
    ? settings.profiles.map((other) => (other.store === profile.store ? profile : other))
    : [...settings.profiles, profile],
});

function withAdded(settings: Settings, profile: Profile): Settings {
  const saved = settings.profiles.find(({ store }) => store === profile.store);
  // The same private network may now come with a later era's genesis file, or a newer checkpoints file.
  return withProfile(settings, saved ? { ...addedTo(saved, profile), network: profile.network } : profile);
}

/** An eviction can take the settings too, so a profile that is gone is saved again as this tab remembers it. */
const amended =
  (known: Profile, change: ProfileChange) =>
  (settings: Settings): Settings => {
    const saved = settings.profiles.find(({ store }) => store === known.store) ?? known;
    return { ...withProfile(settings, { ...saved, ...change }), current: settings.current ?? known.store };
  };

export class Networks extends Observable<NetworksState> {
  readonly #host: NetworksHost;
  readonly #changes = new Turns();
  readonly #picked = new PickedFiles();
  /** The budget that the session was opened with. */
  #sessionMemory = NO_SETTINGS.memory;

  constructor(host: NetworksHost) {
    super({ settings: NO_SETTINGS, open: null, loaded: false, busy: false, error: null, removed: null, revision: 0 });
    this.#host = host;
    host.onAnnounced((store) => void this.#catchUp(store));
  }

  /** Opens this tab's network, or tries to once more. First it takes the profile that is `proposed`. */
  load(proposed?: (settings: Settings) => Promise<Profile | null>): Promise<void> {
    return this.#change(null, async () => {
      await this.#read();
      const own = this.#profile(this.#current ?? this.#host.tab?.recall() ?? null)?.store;
      const profile = await proposed?.({ ...this.state.settings, current: own ?? this.state.settings.current });
      if (profile) await this.#replace(profile);
      await this.#open(this.#current ?? own ?? this.state.settings.current);
      this.set({ loaded: true });
    });
  }

  /** The name of the store that holds a network, or would. */
  storeFor(network: Network): Promise<string> {
    const { stores, records } = this.#host;
    const isInUse = async (store: string) =>
      (await stores.storeState(store)).state === 'kept' ||
      (await walletsIn(records).all()).some(({ onlyOn }) => onlyOn === store);
    // Storage that fails here fails again when the store is opened, and is reported then.
    return storeFor(network, this.state.settings.profiles, (store) => isInUse(store).catch(() => false));
  }

  /**
   * A network that was set up before keeps its store and its choices, and gains the sources. `startFrom` counts only if
   * the network has no chain data yet.
   */
  add(given: Profile, startFrom?: StartFrom): Promise<void> {
    const { store } = given;
    const profile = startFrom ? { ...given, startFrom: this.#picked.keep(store, startFrom) } : given;
    return this.#change(store, async () => {
      if ((await this.#host.stores.storeState(store)).state === 'evicted') await this.#host.stores.deleteStore(store);
      await this.#write((settings) => ({ ...withAdded(settings, profile), current: store }));
      await this.#open(store);
    });
  }

  /** For a store whose network starts anew. Its chain data goes, unless that is already of the profile's network. */
  replace(profile: Profile): Promise<void> {
    return this.#change(profile.store, async () => {
      const session = this.#current === profile.store ? this.state.open : null;
      await session?.close();
      await this.#replace(profile).finally(() => session && this.#open(profile.store));
    });
  }

  /** Has every tab follow settings that were saved directly, as when a backup is restored. */
  async reload(): Promise<void> {
    await this.#catchUp(null);
    this.#host.announce(null);
  }

  switchTo(store: string): Promise<void> {
    return this.#change(null, async () => {
      await this.#saveIfRoom((settings) => ({ ...settings, current: store }));
      await this.#open(store);
    });
  }

  /** Saves a change to the open network, and starts its sync afresh unless it is paused. */
  adjust(change: ProfileChange): Promise<void> {
    const session = this.state.open;
    if (!session) return Promise.resolve();
    return this.#change(session.state.profile.store, async () =>
      session.restart(await this.#save(session.state.profile, change)),
    );
  }

  /** Chooses again where the open network begins, while it has no chain data. Without a snapshot, that is genesis. */
  startFrom(startFrom?: StartFrom): Promise<void> {
    const store = this.#current;
    if (store === undefined) return Promise.resolve();
    return this.adjust({ startFrom: this.#picked.keep(store, startFrom), paused: false });
  }

  /** An engine takes a new budget only when it is idle, so the jobs stop first. */
  setMemory(memory: number): Promise<void> {
    return this.#change(null, async () => {
      await this.#write((settings) => ({ ...settings, memory }));
      const session = this.state.open;
      if (!session) return;
      await session.stop();
      await this.#open(session.state.profile.store);
    });
  }

  /** The network stays, paused so that it does not fill the disk again unasked. */
  deleteChainData(store: string): Promise<void> {
    return this.#change(store, () => this.#deleteStore(store));
  }

  remove(store: string): Promise<void> {
    function forget(settings: Settings): Settings {
      const profiles = settings.profiles.filter((profile) => profile.store !== store);
      const current = settings.current === store ? (profiles[0]?.store ?? null) : settings.current;
      return { ...settings, current, profiles };
    }
    return this.#change(store, async () => {
      await this.#deleteStore(store, forget);
      await forgetNamesOn(this.#host.records, store);
    });
  }

  dismissRemoved(): void {
    this.set({ removed: null });
  }

  /**
   * A session that is never opened, for a network that is being set up. Its wallets can be listed and added, with no
   * chain to look in. Nothing about the network is saved.
   */
  draft(profile: Profile): Session {
    const { stores, records } = this.#host;
    return new Session(profile, {
      records,
      openClient: () => Promise.reject(new PerdixError('input', 'This network has not been set up yet.')),
      openWallets: (client, offerTo) => stores.openWallets(client, profile.store, offerTo),
      startOf: () => undefined,
      save: async () => profile,
      restart: async () => {},
      interrupted() {},
      changed() {},
    });
  }

  /** Every tab notices a new network, and only the first may delete: the rest would delete what it has fetched since. */
  async #replace(profile: Profile): Promise<void> {
    const { store } = profile;
    await this.#host.exclusively(`perdix-replace-${store}`, async () => {
      await this.#read();
      const saved = this.#profile(store);
      const isNew = !saved || !sameNetwork(saved, profile);
      if (isNew) {
        if (saved) await this.#saveIfRoom(amended(saved, { paused: true }));
        await this.#deleteData(store);
        await forgetSentOn(this.#host.records, store);
        await forgetNamesOn(this.#host.records, store);
      }
      await this.#write((settings) => ({
        ...(isNew ? withProfile : withAdded)(settings, profile),
        current: settings.current ?? store,
      }));
    });
  }

  async #deleteStore(store: string, record?: (settings: Settings) => Settings): Promise<void> {
    const profile = this.#profile(store);
    const session = this.#current === store ? this.state.open : null;
    const pause = async () => profile && this.#saveIfRoom(amended(profile, { paused: true, rescanning: undefined }));
    await pause();
    await session?.sync.stop();
    await session?.close();
    try {
      await this.#deleteData(store);
      // Now there may be room for it.
      await pause();
      if (record) await this.#write(record);
    } finally {
      if (session) await this.#open(this.#profile(store) ? store : this.state.settings.current);
    }
  }

  async #deleteData(store: string): Promise<void> {
    await this.#host.stores.deleteStore(store);
    // A site that is still over its quota may be unable to open them. They then go with their wallets.
    await forgetCopiesOn(this.#host.copies, store).catch(() => {});
  }

  async #save(known: Profile, change: ProfileChange): Promise<Profile> {
    await this.#write(amended(known, change));
    return this.#profile(known.store) ?? known;
  }

  /** A site that is over its quota can save nothing. That must not keep it from making room, so this tab goes on. */
  async #saveIfRoom(change: (settings: Settings) => Settings): Promise<void> {
    await this.#write(change).catch((error: unknown) => {
      if (PerdixError.from(error).trouble !== 'full') throw error;
      this.set({ settings: change(this.state.settings) });
    });
  }

  /** Follows the saved settings. The sync is looked at only if the change was `about` its store. */
  #catchUp(about: string | null): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.state.loaded) return;
      await this.#read();
      const session = this.state.open;
      const profile = session && this.#profile(session.state.profile.store);
      const outdated = !this.#host.tab && profile?.store !== this.state.settings.current;
      if (!session || !profile || outdated) {
        await this.#open(this.state.settings.current);
        if (session && !profile && this.state.open) this.set({ removed: session.state.profile.title });
      } else if (this.state.settings.memory !== this.#sessionMemory || !sameNetwork(profile, session.state.profile))
        await this.#open(profile.store);
      else if (about === profile.store) await session.adopt(profile);
    });
  }

  async #open(store: string | null): Promise<void> {
    await this.state.open?.close();
    const profile = this.#profile(store);
    if (!profile) return this.set({ open: null, removed: null });
    const { stores, records, tab } = this.#host;
    tab?.remember(profile.store);
    const memory = (this.#sessionMemory = this.state.settings.memory);
    const session = new Session(profile, {
      records,
      openClient: () => stores.openClient({ store: profile.store, memory }),
      openWallets: (client, offerTo) => stores.openWallets(client, profile.store, offerTo),
      startOf: (saved) => this.#picked.startOf(saved),
      save: async (change) => {
        await this.#saveIfRoom((settings) => (has(settings, profile) ? amended(profile, change)(settings) : settings));
        return this.#profile(profile.store) ?? { ...profile, ...change };
      },
      restart: () => this.adjust({}),
      interrupted: () => void this.#catchUp(profile.store),
      changed: () => void this.#catchUp(profile.store).then(() => this.#host.announce(profile.store)),
    });
    this.set({ open: session, removed: null });
    await session.open();
  }

  /** The name of the store that is open. */
  get #current(): string | undefined {
    return this.state.open?.state.profile.store;
  }

  #profile(store: string | null): Profile | undefined {
    return this.state.settings.profiles.find((profile) => profile.store === store);
  }

  #read(): Promise<void> {
    return this.#write((settings) => settings);
  }

  async #write(change: (settings: Settings) => Settings): Promise<void> {
    this.set({ settings: await this.#host.changeSettings(change) });
  }

  #change(about: string | null, change: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      this.set({ busy: true, error: null });
      try {
        await change();
      } finally {
        this.set({ busy: false });
        this.#host.announce(about);
      }
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#changes.take(async () => {
      await work().catch((error: unknown) => this.set({ error }));
      this.set({ revision: this.state.revision + 1 });
    });
  }
}
