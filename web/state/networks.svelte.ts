// The user's networks (workers/session/networks.ts), as components read them.
import { openNetworks } from '../../workers/platform/browser';
import {
  SourceFinder,
  type Networks as PlainNetworks,
  type NetworksState,
  type Profile,
  type TabNetwork,
} from '../../workers/session';
import { finderHost } from '../lib/finder-host';
import { problemIfAny } from '../lib/problem';
import { Finder } from './finder';
import { Reactive } from './reactive.svelte';
import { Session } from './session.svelte';
import type { BrowserStores } from './stores';

export class Networks extends Reactive<NetworksState> {
  readonly stores: BrowserStores;
  readonly finder: Finder;
  session = $state.raw<Session | null>(null);
  readonly profiles = $derived(this.settings.profiles);
  readonly memory = $derived(this.settings.memory);
  /** Why the last change failed. */
  readonly problem = $derived(problemIfAny(this.error));
  readonly #plain: PlainNetworks;

  /** With a `tab`, it stays on its own network. Without one, it follows the network that any tab chose last. */
  constructor(stores: BrowserStores, tab?: TabNetwork) {
    const plain = openNetworks(stores, tab);
    super(plain);
    this.#plain = plain;
    this.stores = stores;
    const finder = new SourceFinder(finderHost);
    finder.supply(plain);
    this.finder = new Finder(finder);
    let { open } = plain.state;
    plain.subscribe(() => {
      if (plain.state.open === open) return;
      open = plain.state.open;
      this.session = open && new Session(open);
    });
  }

  load: PlainNetworks['load'] = (proposed) => this.#plain.load(proposed);
  storeFor: PlainNetworks['storeFor'] = (network) => this.#plain.storeFor(network);
  add: PlainNetworks['add'] = (profile, startFrom) => this.#plain.add(profile, startFrom);
  startFrom: PlainNetworks['startFrom'] = (startFrom) => this.#plain.startFrom(startFrom);
  replace: PlainNetworks['replace'] = (profile) => this.#plain.replace(profile);
  adjust: PlainNetworks['adjust'] = (change) => this.#plain.adjust(change);
  reload = () => this.#plain.reload();
  switchTo = (store: string) => this.#plain.switchTo(store);
  setMemory = (memory: number) => this.#plain.setMemory(memory);
  deleteChainData = (store: string) => this.#plain.deleteChainData(store);
  remove = (store: string) => this.#plain.remove(store);
  dismissRemoved = () => this.#plain.dismissRemoved();
  draft = (profile: Profile) => new Session(this.#plain.draft(profile));
}
