// The wallet API over a client, a vault and saved records. browser/wallets.ts and node/wallets.ts say where those are.
import { same } from '../base/same';
import { PerdixError } from '../base/errors';
import type { Client } from '../client/client-api';
import type { SourceOptions } from '../sync/sync-api';
import { checkInputs } from '../base/check-inputs';
import { WALLETS_INPUTS } from './inputs';
import { openNames, type NamesHost } from '../names/names';
import type { Blobs } from '../records/blobs';
import type { OpenRecords } from '../records/records';
import { isDamaged, unlessFault } from '../records/table';
import { Turns } from '../base/turns';
import type { HostVault } from '../vault/vault';
import type { AccountKeys } from '../vault/vault-api';
import { loadLedger } from '../signer/ledger-signer';
import { mayBeDaedalus, readPhraseInAnyLanguage } from '../vault/languages';
import { backupsOf, type Exclusively } from './backup/backups';
import { Copies } from './book/copies';
import { openDaedalus } from './daedalus/daedalus';
import { ALWAYS_SEARCHED, discover, indicesFrom, nextAccountIndex, ownerOf } from './discovery';
import { WalletError } from '../base/wallet-errors';
import { OpenContacts } from './contacts';
import { LateAccounts } from './late-accounts';
import { knownKeyOf, LEDGER_ACCOUNTS, ledgerId, showOnLedger } from './ledger';
import { accountIn, OpenAccounts } from './open-accounts';
import { possibleAccountsIn, scopeOf, walletsIn, type SavedWallet } from './saved';
import { checkUnlock } from './signer';
import { OpenTokens } from './tokens/open-tokens';
import { readName, readOwner, STANDARD_GAP } from './typed';
import type { Unlock } from './spending-api';
import type { WalletInfo, Wallets } from './wallet-api';
import { accountOf, watching, withAccounts } from './wallet-info';
import { clearDamaged, damagedIn, eraseWallet, tablesIn, walletOf } from './wallet-records';

export interface WalletsHost {
  client: Client;
  vault: HostVault;
  records: OpenRecords;
  /** Where the accounts' books are saved between launches. */
  copies: Blobs;
  /** Opens a source's files, for its names. */
  filesAt: NamesHost['filesAt'];
  /** What `onlyOn` calls the client's network. */
  network: string;
  /** Where pending transactions are offered again. Unless given, where each was sent. */
  offerTo?: () => SourceOptions;
  /** Tells others who have the same records open that they changed. */
  announce?(): void;
  exclusively: Exclusively;
}

const noSuchWallet = () => new WalletError('noSuchWallet', 'There is no such wallet here. It may have been removed.');
const exists = ({ id, name }: WalletInfo) =>
  new WalletError('walletExists', `This wallet is already here, as “${name}”.`, { id });

export function openWallets(host: WalletsHost): Wallets {
  const { client, vault, records, network, offerTo, announce, exclusively } = host;
  const saved = walletsIn(records);
  const listeners = new Set<() => void>();
  const changed = (wasSaved: boolean) => {
    if (wasSaved) announce?.();
    for (const listener of listeners) listener();
  };
  const closing = new AbortController();
  const names = openNames({ client, records, network, filesAt: host.filesAt, closing: closing.signal });
  let namesRevision = 0;
  names.subscribe(() => namesRevision++);
  const tokens = new OpenTokens({ client, records, names, changed });
  const contacts = new OpenContacts(client, records, changed);
  const copies = new Copies({
    blobs: host.copies,
    network,
    unlessRemoved: (scope, write) =>
      exclusively(async () => {
        const wallet = await saved.get(walletOf(scope));
        if (wallet?.accounts.some(({ index }) => scope.startsWith(scopeOf(wallet.id, index, '')))) await write();
      }),
  });
  const accounts = new OpenAccounts({
    copies,
    contacts,
    client,
    vault,
    names,
    namesRevision: () => namesRevision,
    tokens,
    records,
    offerTo,
    closing: closing.signal,
    changed,
    widen,
  });
  const refreshes = new Turns();
  const lateAccounts = new LateAccounts(client, records, () => void refresh().catch(() => {}));
  const backups = backupsOf({ records, cipher: vault.cipher, exclusively, network, status: () => client.status() });
  const isHere = (wallet: WalletInfo) => (wallet.onlyOn ?? network) === network;
  /** By id, as the refreshes last saw them. */
  let lastSeen: Record<string, WalletInfo | undefined> | undefined;

  async function list(): Promise<WalletInfo[]> {
    return (await saved.all()).filter(isHere).sort((left, right) => left.createdAt - right.createdAt);
  }

  /** As much of the list as has this id. */
  async function listOnly(id: string): Promise<WalletInfo[]> {
    const wallet = await saved.get(id).catch(unlessFault);
    return wallet && isHere(wallet) ? [wallet] : [];
  }

  async function get(id: string): Promise<WalletInfo> {
    const wallet = await saved.get(id);
    if (!wallet || !isHere(wallet)) throw noSuchWallet();
    return wallet;
  }

  /** Undefined also if its record is damaged. A newer record is still an error, since it must not be replaced. */
  const getSound = (id: string) =>
    saved.get(id).catch((error) => (isDamaged(error) ? undefined : Promise.reject(error)));

  const isHurt = async (id: string) =>
    (await damagedIn(records)).some(({ wallet, problem }) => wallet === id && problem === 'damaged');

  async function unlockable(id: string, unlock: Unlock): Promise<WalletInfo> {
    const wallet = await get(id);
    checkUnlock(wallet, unlock);
    return wallet;
  }

  async function accountKeys({ id, accounts }: WalletInfo, unlock: Unlock, index: number): Promise<AccountKeys> {
    if (typeof unlock === 'string') return vault.accountKeys(id, unlock, index);
    return (await (await loadLedger()).accountKeys(unlock, [index], knownKeyOf(accounts[0]!)))[0]!;
  }

  const searchLater = (id: string, possible: AccountKeys[]) =>
    possibleAccountsIn(records).change(id, () => ({ version: 1, owners: possible.map(ownerOf), searched: [] }));

  /** For a wallet that has no keys here. If its records are damaged, they give way. */
  const addKeyless = (wallet: WalletInfo, possible?: AccountKeys[]) =>
    add(async () => {
      const present = await getSound(wallet.id);
      if (present && !(await isHurt(wallet.id))) throw exists(present);
      await clearDamaged(records, wallet.id);
      if (possible) await searchLater(wallet.id, possible);
      return save(wallet.id, (before) => before ?? wallet);
    });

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

  /** With `only`, of that wallet alone. So a change to one wallet costs the same however many others there are. */
  function refresh(only?: string): Promise<void> {
    const read = () => (only === undefined ? list() : listOnly(only));
    return refreshes.take(async () => {
      let wallets = await read();
      // A search that fails is tried again at the next refresh, and must not keep the known accounts from theirs.
      if (await lateAccounts.search(wallets, only).catch(() => false)) {
        announce?.();
        wallets = await read();
      }
      const before = lastSeen;
      const seen = Object.fromEntries(wallets.map((wallet) => [wallet.id, structuredClone(wallet)]));
      lastSeen = only === undefined ? seen : { ...before, [only]: seen[only] };
      await accounts.follow(wallets, only).finally(() => !same(lastSeen, before) && changed(false));
    });
  }

  /**
   * Tells everyone of a change to the records. `only` names its wallet, if it concerns no other. What is saved
   * stays saved if the store is in trouble, and the caller's next refresh says why.
   */
  async function published<Result>(change: Promise<Result>, only?: (result: Result) => string): Promise<Result> {
    const result = await change;
    announce?.();
    await refresh(only?.(result)).catch(() => {});
    return result;
  }

  /** For a change that spans several tables. Subscribers hear of it even if the list of wallets is the same. */
  async function publishedWidely<Result>(change: Promise<Result>, only?: (result: Result) => string): Promise<Result> {
    const result = await published(change, only);
    changed(false);
    return result;
  }

  const alter = <Result>(change: () => Promise<Result>, only?: (result: Result) => string) =>
    publishedWidely(exclusively(change), only);
  const add = (change: () => Promise<WalletInfo>) => alter(change, ({ id }) => id);

  const save = (id: string, change: (wallet?: SavedWallet) => WalletInfo): Promise<WalletInfo> =>
    saved.change(id, (before) => ({ ...change(before), version: 1 as const }));

  const amend = (id: string, change: (wallet: WalletInfo) => Partial<WalletInfo>) =>
    published(
      save(id, (wallet) => {
        if (!wallet) throw noSuchWallet();
        return { ...wallet, ...change(wallet) };
      }),
      () => id,
    );

  /** A store in trouble must not stand in the way of removing a wallet or an account. */
  const release = (removed: WalletInfo) => accounts.release(removed, list).catch(() => {});

  return checkInputs(WALLETS_INPUTS, {
    client,
    vault,
    names,
    daedalus: openDaedalus(client, vault.daedalus, () => accounts.pending()),
    tokens,
    contacts,
    list,
    has: async (id) => (await listOnly(id)).length > 0,
    refresh: () => refresh(),
    pending: () => accounts.pending(),
    find: (secret) => discover(client, vault, secret),

    restore: ({ phrase, derivation = 'icarus', passphrase, password, replace, onlyOn, fresh, ...wallet }) =>
      add(async () => {
        const [name, gap, secret] = [
          readName(wallet.name),
          wallet.gap ?? STANDARD_GAP,
          { phrase, derivation, passphrase },
        ];
        const { id, accounts: possible } = await vault.preview(
          secret,
          indicesFrom(0, wallet.findAccounts ? ALWAYS_SEARCHED : 0),
        );
        const present = await getSound(id);
        if (present && !replace && !(await isHurt(id))) throw exists(present);
        // Keys first: without a record they are only unused, and the same phrase finds them again.
        const keys = await vault.add(secret, password, wallet.accounts?.length ? wallet.accounts : present ? [] : [0]);
        await clearDamaged(records, id);
        if (wallet.findAccounts) await searchLater(id, possible);
        const isInDoubt =
          !fresh && derivation === 'icarus' && mayBeDaedalus(await readPhraseInAnyLanguage(phrase), passphrase);
        const added = keys.accounts.map((account) => accountOf(account.index, ownerOf(account), gap));
        return save(id, (before) => ({
          ...(before ?? { id, createdAt: Date.now(), ...(onlyOn && { onlyOn }), ...(fresh && { fresh }) }),
          ...(isInDoubt && { mayBeDaedalus: true }),
          name: before && replace ? before.name : name,
          keys: { derivation, passwordChangedAt: Date.now() },
          accounts: withAccounts(before?.accounts ?? [], added),
        }));
      }),

    async watch({ name, owner, gap }) {
      const wallet = watching(readName(name), readOwner(owner), gap ?? STANDARD_GAP, network);
      // The engine knows the network, and which keys are points on the curve.
      if (await client.status()) await client.search(readOwner(owner));
      return addKeyless(wallet);
    },

    async addLedger({ name, connect }) {
      const title = readName(name);
      const possible = await (await loadLedger()).accountKeys(connect, indicesFrom(0, LEDGER_ACCOUNTS));
      const [id, accounts] = [ledgerId(possible[0]!), [accountOf(0, ownerOf(possible[0]!), STANDARD_GAP)]];
      await addKeyless({ id, name: title, createdAt: Date.now(), keys: null, device: 'ledger', accounts }, possible);
      // The refresh may have found more accounts.
      return get(id);
    },

    showOnLedger,

    rename: (id, name) => amend(id, () => ({ name: readName(name) })),

    async changePassword(id, password, next) {
      await unlockable(id, password);
      await exclusively(() => vault.changePassword(id, password, next));
      return amend(id, ({ keys }) => ({ keys: keys && { ...keys, passwordChangedAt: Date.now() } }));
    },

    async addAccount(id, unlock, name) {
      const present = await unlockable(id, unlock);
      const index = await nextAccountIndex(client, present.accounts);
      const title = name?.trim() ? readName(name) : undefined;
      const account = accountOf(index, ownerOf(await accountKeys(present, unlock, index)), STANDARD_GAP, title);
      return amend(id, (wallet) => ({ accounts: withAccounts(wallet.accounts, [account]) }));
    },

    changeAccount: (id, index, change) =>
      amend(id, (wallet) => {
        const { name, gap, ...account } = accountIn(wallet, index);
        const next = { ...account, name: readName(change.name ?? name), gap: change.gap ?? gap };
        return { accounts: withAccounts([next], wallet.accounts) };
      }),

    async removeAccount(id, index) {
      const before = await get(id);
      const without = (wallet: WalletInfo) => {
        const account = accountIn(wallet, index);
        if (wallet.accounts.length > 1) return { accounts: wallet.accounts.filter((other) => other !== account) };
        throw new PerdixError('input', 'This is the only account of its wallet. Remove the wallet instead.');
      };
      without(before);
      await lateAccounts.leaveOut(id, index);
      const after = await amend(id, without);
      await exclusively(() => copies.remove(scopeOf(id, index, '')));
      await release(before);
      return after;
    },

    async remove(id) {
      const wallet = await alter(
        async () => {
          const present = await getSound(id);
          if (present ? !isHere(present) : !(await isHurt(id))) throw noSuchWallet();
          await copies.remove(`${id}/`);
          await eraseWallet(records, id);
          return present;
        },
        () => id,
      );
      if (wallet) await release(wallet);
    },

    damaged: () => exclusively(() => damagedIn(records)),

    async clearDamaged(table, name) {
      if (table === 'keys' || table === 'wallets') {
        throw new PerdixError('input', 'A wallet cannot do without this record. Restore the wallet, or remove it.');
      }
      await alter(() => tablesIn(records)[table].setAside(name));
    },

    backup: backups.backup,
    restoreBackup: (file, password) => publishedWidely(backups.restoreBackup(file, password)),

    async account(id, index) {
      const wallet = await get(id);
      return accounts.get(wallet, index ?? wallet.accounts[0]?.index ?? 0);
    },

    async view(owner, { gap } = {}) {
      const wallet = watching('Watched', readOwner(owner), gap ?? STANDARD_GAP, network);
      return accounts.open(wallet, accountIn(wallet, 0), { watch: false });
    },

    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },

    async close() {
      closing.abort();
      listeners.clear();
      await refreshes.take(() => (lateAccounts.stop(), vault.close()));
      await copies.close();
    },
  });
}
