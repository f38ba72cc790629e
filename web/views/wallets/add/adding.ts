// What the ways of adding a wallet share.
import { getContext, setContext } from 'svelte';
import type { WalletInfo } from '../../../../workers/wallet';
import { departure } from '../../../lib/departure';
import { links } from '../../../lib/route';

export function unusedName(wallets: WalletInfo[], stem: string): string {
  let name = stem;
  for (let number = 2; wallets.some((wallet) => wallet.name === name); number++) name = `${stem} ${number}`;
  return name;
}

/** Call before adding a wallet. What it returns opens that in place of the form, so that Back leads to no empty one. */
export function entrance(): (wallet: WalletInfo) => void {
  const { replace } = departure();
  return (wallet) => replace(links.wallet({ wallet, info: wallet.accounts[0] ?? { index: 0 } }));
}

/** The set-up, when a wallet is added as one of its steps. */
interface Setup {
  /** Goes back to it, with or without a new wallet. */
  leave(): void;
}

const SETUP = Symbol('setup');
export const provideSetup = (setup: Setup) => setContext(SETUP, setup);
export const useSetup = () => getContext<Setup | undefined>(SETUP);
