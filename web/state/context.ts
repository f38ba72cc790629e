// What a component may ask of those above it. Components import no instances, so another shell can mount them.
import { createContext } from 'svelte';
import type { Networks } from './networks.svelte';
import type { Session } from './session.svelte';
import type { AccountState, WalletsState } from './wallets.svelte';

export const [useNetworks, provideNetworks] = createContext<Networks>();
export const [useSession, provideSession] = createContext<Session>();
export const [useAccount, provideAccount] = createContext<AccountState>();
export const useWallets = (): WalletsState => useSession().wallets;
