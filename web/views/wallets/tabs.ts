// The tabs of an account. A view takes no props: it has `useAccount()`.
import type { Component } from 'svelte';
import type { IconName } from '../../lib/icons';
import type { WalletTab } from '../../lib/route';
import Overview from '../account/Overview.svelte';
import Governance from '../governance/Governance.svelte';
import History from '../history/History.svelte';
import Outputs from '../outputs/Outputs.svelte';
import Receive from '../receive/Receive.svelte';
import Send from '../send/Send.svelte';
import Stake from '../stake/Stake.svelte';
import Tokens from '../tokens/Tokens.svelte';

export interface Tab {
  title: string;
  icon: IconName;
  /** Manage has none here: it also works without a chain, so the frame mounts it. */
  view?: Component;
  /** It is left out for a watched address. */
  needsAccountKey?: true;
}

export const TABS: Record<WalletTab, Tab> = {
  overview: { title: 'Overview', icon: 'wallet', view: Overview },

  send: { title: 'Send', icon: 'out', needsAccountKey: true, view: Send },

  receive: { title: 'Receive', icon: 'in', needsAccountKey: true, view: Receive },

  history: { title: 'History', icon: 'clock', view: History },

  tokens: { title: 'Tokens', icon: 'token', view: Tokens },

  stake: { title: 'Stake', icon: 'stake', needsAccountKey: true, view: Stake },

  vote: { title: 'Vote', icon: 'ballot', needsAccountKey: true, view: Governance },

  outputs: { title: 'Outputs', icon: 'list', view: Outputs },

  settings: { title: 'Manage', icon: 'sliders' },
};
