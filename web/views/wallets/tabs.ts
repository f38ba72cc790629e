// The tabs of an account. A view takes no props: it has `useAccount()`.
import type { Component } from 'svelte';
import type { IconName } from '../../components/Icon.svelte';
import type { WalletTab } from '../../lib/route';

export interface Tab {
  title: string;
  icon: IconName;
  view?: Component;
}

export const TABS: Record<WalletTab, Tab> = {
  overview: { title: 'Overview', icon: 'wallet' },

  send: { title: 'Send', icon: 'out' },

  receive: { title: 'Receive', icon: 'in' },

  history: { title: 'History', icon: 'clock' },

  tokens: { title: 'Tokens', icon: 'token' },

  stake: { title: 'Stake', icon: 'stake' },

  outputs: { title: 'Outputs', icon: 'list' },

  settings: { title: 'Manage', icon: 'sliders' },
};
