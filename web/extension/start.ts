// What the extension's visible pages share: the web page's styles and state, on stores that the offscreen document leads.
import { mount, type Component } from 'svelte';
import { Networks } from '../state/networks.svelte';
import { ownNetwork } from '../state/tab-network';
import { stores } from './stores';
import '../state/preferences';
import '../styles/theme.css';
import '../styles/base.css';

/** A window that `followsCurrent` shows the network that sites get, whichever page switches it. */
export function start(Root: Component<{ networks: Networks }>, options?: { followsCurrent: boolean }): void {
  const networks = new Networks(stores, options?.followsCurrent ? undefined : ownNetwork);
  mount(Root, { target: document.body, props: { networks } });
  void networks.load();
}
