// Moves records between the tables and a backup's contents. Restoring only adds: whatever is here stays as it is.
import type { OpenRecords, Records, Versioned } from '../../records/records';
import { isRecordFault, recordsOn, unlessFault } from '../../records/table';
import { keysIn } from '../../vault/sealed-key';
import { contactsIn, mergeContacts } from '../contacts';
import { mergeFurthest, mergeLabels, mergeSent } from '../merge-records';
import { possibleAccountsIn, furthestIn, labelsIn, walletsIn, type SavedWallet } from '../saved';
import { canSign } from '../signer';
import { frozenIn, mergeFrozen } from '../spending/frozen';
import { sentIn } from '../spending/sent-records';
import { mergeTokenSettings, tokenSettingsIn } from '../tokens/settings';
import type { RestoredBackup } from '../wallet-api';
import { watchedId, withAccounts } from '../wallet-info';
import { damagedIn, tablesIn, walletOf } from '../wallet-records';
import type { Contents } from './file';
import { placeOf, underOwnIdentity, type OpenNetwork } from './placement';
import { isWellNamed, keeping, unprovenWallets } from './screening';

/** Every sound record, also those of a wallet whose own record is damaged: a restore from its phrase needs them. */
export async function tablesOf(records: OpenRecords): Promise<Contents['tables']> {
  const tables: Contents['tables'] = {};
  for (const [kind, table] of Object.entries(tablesIn(records))) {
    const entries: [string, unknown][] = (tables[kind] = []);
    for (const name of await table.names()) {
      const value = await table.get(name).catch(unlessFault);
      if (value) entries.push([name, value]);
    }
  }
  return tables;
}

/** A backup's records, checked as stored ones are. */
function recordsOf(tables: Contents['tables']): OpenRecords {
  const readOnly = () => Promise.reject(new Error('A backup cannot be changed.'));
  return recordsOn((table) => {
    const values = new Map(tables[table]);
    return {
      placeOf: (name) => `the record ${table}/${name} in the backup`,
      names: async () => [...values.keys()],
      read: async (name) => (values.has(name) ? { value: values.get(name) } : undefined),
      change: readOnly,
      remove: readOnly,
      setAsideIf: readOnly,
    };
  });
}

function mergedWallet(present: SavedWallet, added: SavedWallet, tookKeys: boolean): SavedWallet {
  const gapOf = (index: number) => added.accounts.find((account) => account.index === index)?.gap ?? 0;
  const widened = present.accounts.map((account) => ({ ...account, gap: Math.max(account.gap, gapOf(account.index)) }));
  return { ...present, keys: tookKeys ? added.keys : present.keys, accounts: withAccounts(widened, added.accounts) };
}

/** The records of a backup that may be restored, and why the others may not. */
async function screened(all: Contents['tables'], records: OpenRecords) {
  const named = keeping(all, isWellNamed);
  const skipped = (await damagedIn(recordsOf(named))).map(({ message }) => message);
  if (Object.values(all).flat().length > Object.values(named).flat().length) {
    skipped.push('The backup has records under names that Perdix does not use.');
  }
  const unproven = await unprovenWallets(named, recordsOf(named), records);
  for (const { name } of unproven) {
    skipped.push(`The backup’s account keys for “${name}” do not match those here, so only its labels were taken.`);
  }
  const isTaken = (table: string, name: string) =>
    table === 'labels' || !unproven.some(({ id }) => id === walletOf(name));
  return { backup: recordsOf(keeping(named, isTaken)), skipped };
}

export async function mergeBackup(contents: Contents, records: OpenRecords, here: OpenNetwork) {
  const { backup, skipped } = await screened(contents.tables, records);

  // A watched address's id depends on the name of its network.
  const newIds = new Map<string, string>();
  const wallets = (await walletsIn(backup).all()).map((wallet) => {
    const onlyOn = placeOf(wallet, contents.network, here);
    if (onlyOn === undefined || onlyOn === wallet.onlyOn) return wallet;
    if (!canSign(wallet)) newIds.set(wallet.id, watchedId(wallet.accounts[0]!.owner, onlyOn));
    return { ...wallet, id: newIds.get(wallet.id) ?? wallet.id, onlyOn };
  });

  /** A damaged record here gives way. A newer one stays, and the result is then undefined. */
  async function put<Value extends Versioned>(table: Records<Value>, name: string, merge: (present?: Value) => Value) {
    await table.setAside(name);
    return table.change(name, merge).catch((error: unknown) => {
      if (!isRecordFault(error)) throw error;
      skipped.push(error.message);
      return undefined;
    });
  }

  async function mergeTable<Value extends Versioned>(
    tableIn: (records: OpenRecords) => Records<Value>,
    merge: (present: Value | undefined, added: Value, name: string) => Value,
  ): Promise<void> {
    for (const theirs of await tableIn(backup).names()) {
      const added = await tableIn(backup).get(theirs).catch(unlessFault);
      const id = walletOf(theirs);
      const name = (newIds.get(id) ?? id) + underOwnIdentity(theirs.slice(id.length), here);
      if (added) await put(tableIn(records), name, (present) => merge(present, added, name));
    }
  }

  // The wallets' own records go last, so that none shows before its keys and its pending payments are here.
  const tookKeys = new Set<string>();
  await mergeTable(keysIn, (present, added, id) => {
    if (!present) tookKeys.add(id);
    return present ?? added;
  });
  await mergeTable(sentIn, mergeSent);
  let labels = 0;
  await mergeTable(labelsIn, (present, added, scope) => {
    const merged = mergeLabels(present, added, scope);
    labels += merged.labels.length - (present?.labels.length ?? 0);
    return merged;
  });
  await mergeTable(furthestIn, mergeFurthest);
  await mergeTable(frozenIn, mergeFrozen);
  await mergeTable(tokenSettingsIn, mergeTokenSettings);
  await mergeTable(contactsIn, mergeContacts);
  // Accounts may have come into use since the backup was made, so every network is searched again.
  await mergeTable(
    possibleAccountsIn,
    (present, added) => present ?? { version: added.version, owners: added.owners, searched: [] },
  );

  const restored: RestoredBackup['wallets'] = [];
  for (const added of wallets) {
    let isNew = true;
    const wallet = await put(walletsIn(records), added.id, (present) => {
      isNew = !present;
      return present ? mergedWallet(present, added, tookKeys.has(added.id)) : added;
    });
    if (!wallet) continue;
    const { id, name, onlyOn = here.name } = wallet;
    restored.push({ id, name, added: isNew, ...(onlyOn !== here.name && { onlyOn }) });
  }
  return { wallets: restored, labels, skipped };
}
