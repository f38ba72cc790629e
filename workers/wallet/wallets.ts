// The wallet API over a client, a vault and saved records. browser/wallets.ts and node/wallets.ts say where those are.
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import type { Client, SourceOptions } from '../client-api';
import { checkInputs } from '../inputs/check';
import { WALLETS_INPUTS } from '../inputs/wallets';
import type { OpenRecords } from '../records/records';
import { Turns } from '../turns';
import type { AccountKeys, Vault } from '../vault/vault-api';
import { discover, ownerOf } from './discovery';
import { WalletError } from './errors';
import { accountIn, OpenAccounts } from './open-accounts';
import { forgetScopes, furthestIn, labelsIn, walletsIn, type SavedWallet } from './saved';
import { sentIn } from './spending/sent-records';
import { isAccountKey, readGap, readName, readOwner } from './typed';
import type { AccountInfo, WalletInfo, Wallets } from './wallet-api';

export interface WalletsHost {
  client: Client;
  vault: Vault;
  records: OpenRecords;
  /** What `onlyOn` calls the client's network. */
  network: string;
  /** Where pending transactions are offered again. Unless given, where each was sent. */
  offerTo?: SourceOptions;
  /** Tells others who have the same records open that they changed. */
  announce?(): void;
}

const noSuchWallet = () => new WalletError('noSuchWallet', 'There is no such wallet here. It may have been removed.');
const exists = ({ id, name }: WalletInfo) =>
  new WalletError('walletExists', `This wallet is already here, as “${name}”.`, { id });

function accountOf(keys: AccountKeys, gap: number, name = `Account ${keys.index + 1}`): AccountInfo {
  return { index: keys.index, name, owner: ownerOf(keys), gap };
}

/** Those that are there stay as they are. */
function withAccounts(present: AccountInfo[], added: AccountInfo[]): AccountInfo[] {
  const byIndex = new Map([...added, ...present].map((account) => [account.index, account]));
  return [...byIndex.values()].sort((left, right) => left.index - right.index);
}

/** A lone account key's id is the one that cardano-wallet gives it. */
function watching(name: string, owner: string, gap: number, network: string): WalletInfo {
  const everywhere = isAccountKey(owner);
  const identity =
    everywhere && !owner.includes('+')
      ? bech32.decodeToBytes(owner, false).bytes
      : new TextEncoder().encode(everywhere ? owner : `${network}/${owner}`);
  const id = hex.encode(blake2b(identity, { dkLen: 20 }));
  const accounts = [{ index: 0, name: 'Account 1', owner, gap }];
  return { id, name, createdAt: Date.now(), keys: null, accounts, ...(everywhere ? {} : { onlyOn: network }) };
}

export function openWallets({ client, vault, records, network, offerTo, announce }: WalletsHost): Wallets {
  const saved = walletsIn(records);
  const listeners = new Set<() => void>();
  const changed = (wasSaved: boolean) => {
    if (wasSaved) announce?.();
    for (const listener of listeners) listener();
  };
  const accounts = new OpenAccounts({ client, vault, records, offerTo, changed, widen });
  const refreshes = new Turns();
  /** Of two that overlapped, the second would miss the first, and seal its keys under another password. */
  const restores = new Turns();
  const isHere = (wallet: WalletInfo) => (wallet.onlyOn ?? network) === network;
  let lastList = '';

  async function list(): Promise<WalletInfo[]> {
    return (await saved.all()).filter(isHere).sort((left, right) => left.createdAt - right.createdAt);
  }

  async function get(id: string): Promise<WalletInfo> {
    const wallet = await saved.get(id);
    if (!wallet || !isHere(wallet)) throw noSuchWallet();
    return wallet;
  }

  async function withKeys(id: string): Promise<WalletInfo> {
    const wallet = await get(id);
    if (!wallet.keys) throw new WalletError('noKeys', 'This wallet only watches: it has no keys and no password.');
    return wallet;
  }

  /** It is called during a refresh, so it cannot wait for one as `save` does. */
  async function widen({ id }: WalletInfo, index: number, gap: number): Promise<WalletInfo> {
    const next = await saved.change(id, (wallet) => {
      if (!wallet) throw noSuchWallet();
      const account = accountIn(wallet, index);
      return { ...wallet, accounts: withAccounts([{ ...account, gap: Math.max(account.gap, gap) }], wallet.accounts) };
    });
    announce?.();
    return next;
  }

  function refresh(): Promise<void> {
    return refreshes.take(async () => {
      const wallets = await list();
      const before = lastList;
      lastList = JSON.stringify(wallets);
      await accounts.follow(wallets).finally(() => lastList !== before && changed(false));
    });
  }

  /** What is saved stays saved if the store is in trouble, and the caller's next refresh says why. */
  async function save<Next extends WalletInfo | undefined>(id: string, change: (wallet?: SavedWallet) => Next) {
    const next = await saved.change(id, (before) => {
      const after = change(before);
      return after && ({ ...after, version: 1 } as const);
    });
    announce?.();
    await refresh().catch(() => {});
    return next as Next;
  }

  const amend = (id: string, change: (wallet: WalletInfo) => Partial<WalletInfo>) =>
    save(id, (wallet): WalletInfo => {
      if (!wallet) throw noSuchWallet();
      return { ...wallet, ...change(wallet) };
    });

  return checkInputs(WALLETS_INPUTS, {
    client,
    vault,
    list,
    refresh,
    find: (secret) => discover(client, vault, secret),

    restore: ({ phrase, derivation = 'icarus', passphrase, password, replace, onlyOn, fresh, ...wallet }) =>
      restores.take(async () => {
        const [name, gap, secret] = [readName(wallet.name), readGap(wallet.gap), { phrase, derivation, passphrase }];
        const present = await saved.get((await vault.preview(secret, [])).id);
        if (present && !replace) throw exists(present);
        // Keys first: without a record they are only unused, and the same phrase finds them again.
        const keys = await vault.add(secret, password, wallet.accounts?.length ? wallet.accounts : [0]);
        const added = keys.accounts.map((account) => accountOf(account, gap));
        return save(keys.id, (before) => ({
          ...(before ?? { id: keys.id, createdAt: Date.now(), ...(onlyOn && { onlyOn }), ...(fresh && { fresh }) }),
          name,
          keys: { derivation, passwordChangedAt: Date.now() },
          accounts: withAccounts(before?.accounts ?? [], added),
        }));
      }),

    async watch({ name, owner, gap }) {
      const wallet = watching(readName(name), readOwner(owner), readGap(gap), network);
      // The engine knows the network, and which keys are points on the curve.
      if (await client.status()) await client.search(readOwner(owner));
      return save(wallet.id, (before) => {
        if (before) throw exists(before);
        return wallet;
      });
    },

    rename: (id, name) => amend(id, () => ({ name: readName(name) })),

    async changePassword(id, password, next) {
      await withKeys(id);
      await vault.changePassword(id, password, next);
      return amend(id, ({ keys }) => ({ keys: keys && { ...keys, passwordChangedAt: Date.now() } }));
    },

    async addAccount(id, password, name) {
      const taken = new Set((await withKeys(id)).accounts.map(({ index }) => index));
      let index = 0;
      while (taken.has(index)) index++;
      const title = name?.trim() ? readName(name) : undefined;
      const account = accountOf(await vault.accountKeys(id, password, index), readGap(), title);
      return amend(id, (wallet) => ({ accounts: withAccounts(wallet.accounts, [account]) }));
    },

    changeAccount: (id, index, change) =>
      amend(id, (wallet) => {
        const { name, gap, ...account } = accountIn(wallet, index);
        const next = { ...account, name: readName(change.name ?? name), gap: readGap(change.gap ?? gap) };
        return { accounts: withAccounts([next], wallet.accounts) };
      }),

    async remove(id) {
      const wallet = await get(id);
      if (wallet.keys) await vault.remove(id);
      await save(id, () => undefined);
      const isOwn = (scope: string) => scope.startsWith(`${id}/`);
      await forgetScopes(sentIn(records), isOwn);
      await forgetScopes(labelsIn(records), isOwn);
      await forgetScopes(furthestIn(records), isOwn);
      // A store in trouble must not stand in the way of removing a wallet.
      await accounts.release(wallet, await list()).catch(() => {});
    },

    async account(id, index) {
      const wallet = await get(id);
      return accounts.get(wallet, index ?? wallet.accounts[0]?.index ?? 0);
    },

    async view(owner, { gap } = {}) {
      const wallet = watching('Watched', readOwner(owner), readGap(gap), network);
      return accounts.open(wallet, accountIn(wallet, 0), { watch: false });
    },

    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    async close() {
      listeners.clear();
      await refreshes.take(() => vault.close());
    },
  });
}
