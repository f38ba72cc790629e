// Builds the description of a wallet and of its accounts.
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import { isAccountKey } from './typed';
import type { AccountInfo, WalletInfo } from './wallet-api';

export function accountOf(index: number, owner: string, gap: number, name = `Account ${index + 1}`): AccountInfo {
  return { index, name, owner, gap };
}

/** Those that are there stay as they are. */
export function withAccounts(present: AccountInfo[], added: AccountInfo[]): AccountInfo[] {
  const byIndex = new Map([...added, ...present].map((account) => [account.index, account]));
  return [...byIndex.values()].sort((left, right) => left.index - right.index);
}

/** The id of a wallet that only watches. A lone account key's is the one that cardano-wallet gives it. */
export function watchedId(owner: string, network: string): string {
  const everywhere = isAccountKey(owner);
  const identity =
    everywhere && !owner.includes('+')
      ? bech32.decodeToBytes(owner, false).bytes
      : new TextEncoder().encode(everywhere ? owner : `${network}/${owner}`);
  return hex.encode(blake2b(identity, { dkLen: 20 }));
}

export function watching(name: string, owner: string, gap: number, network: string): WalletInfo {
  const wallet = { id: watchedId(owner, network), name, createdAt: Date.now(), keys: null };
  return { ...wallet, accounts: [accountOf(0, owner, gap)], ...(isAccountKey(owner) ? {} : { onlyOn: network }) };
}
