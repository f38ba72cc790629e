// All the records of a wallet, across the tables: which of them are damaged, and how they are cleared or erased.
import type { OpenRecords, RecordFault, Records, Versioned } from '../records/records';
import { unlessFault } from '../records/table';
import { keysIn } from '../vault/sealed-key';
import { contactsIn } from './contacts';
import { possibleAccountsIn, furthestIn, labelsIn, walletsIn } from './saved';
import { frozenIn } from './spending/frozen';
import { leftoverOf } from './spending/leftovers';
import { sentIn, type SentRecord } from './spending/sent-records';
import { tokenSettingsIn } from './tokens/settings';
import type { DamagedRecord, RecordTable } from './wallet-api';

/** In the order in which a wallet's records are erased. Its keys go last, so no later step can fail without them. */
export function tablesIn(records: OpenRecords): Record<RecordTable, Records<Versioned>> {
  return {
    wallets: walletsIn(records),
    candidates: possibleAccountsIn(records),
    tokens: tokenSettingsIn(records),
    contacts: contactsIn(records),
    frozen: frozenIn(records),
    furthest: furthestIn(records),
    labels: labelsIn(records),
    payments: sentIn(records),
    keys: keysIn(records),
  };
}

/** A record's name is its wallet's id, or starts with that and a slash. */
export const walletOf = (name: string) => name.split('/', 1)[0]!;

const ADVICE: Record<RecordTable, string> = {
  wallets:
    'The wallet is left out of the list, but its funds are safe. Restore it from a backup or its recovery phrase, connect its Ledger again, or watch it again.',
  keys: 'The wallet cannot sign until you restore it from a backup or its recovery phrase.',
  payments:
    'A payment from this account may still be pending, so it sends nothing until you clear this record or restore the wallet.',
  labels: 'The labels of this account are not shown. Restore them from a backup, or clear this record to start again.',
  tokens:
    'The names and decimals that you set for tokens are not used. Restore them from a backup, or clear this record.',
  contacts: 'The address book seems empty. Restore it from a backup, or clear this record to start again.',
  frozen:
    'Any output of this account may be frozen, so it spends nothing until you clear this record or restore a backup.',
  furthest: 'This record only helps to find funds beyond the address gap. Clear it, and Perdix makes a new one.',
  candidates: "Perdix cannot look for this wallet's other accounts until you restore it from its recovery phrase.",
};

function described({ table: tableName, name, problem, message }: RecordFault): DamagedRecord {
  const table = tableName as RecordTable;
  const account = /^[^/]*\/(\d+)\//.exec(name)?.[1];
  return {
    table,
    name,
    wallet: walletOf(name),
    ...(account && { account: Number(account) }),
    problem,
    message: problem === 'newer' ? message : `${message} ${ADVICE[table]}`,
  };
}

/**
 * Of every wallet, on every network. A wallet's record without its keys counts too, and so do keys without the record.
 * Call it while nobody is adding or removing a wallet, since they have one without the other for a moment.
 */
export async function damagedIn(records: OpenRecords): Promise<DamagedRecord[]> {
  const [listed, sealed] = [new Set(await walletsIn(records).names()), new Set(await keysIn(records).names())];
  const lacking = (table: RecordTable, name: string, message: string): RecordFault => ({
    table,
    name,
    problem: 'damaged',
    message,
  });
  const missing = [
    ...(await walletsIn(records).all())
      .filter(({ id, keys }) => keys && !sealed.has(id))
      .map(({ id, name }) => lacking('keys', id, `The saved keys of “${name}” are missing.`)),
    ...[...sealed]
      .filter((id) => !listed.has(id))
      .map((id) => lacking('wallets', id, `The keys of wallet ${id} are here, but its record is missing.`)),
  ];
  const faults = await Promise.all(Object.values(tablesIn(records)).map((table) => table.faults()));
  return [...faults.flat(), ...missing].map(described);
}

/** Sets aside each damaged record of a wallet, but for its keys, which only the vault replaces. */
export async function clearDamaged(records: OpenRecords, id: string): Promise<void> {
  for (const [kind, table] of Object.entries(tablesIn(records))) {
    if (kind === 'keys') continue;
    for (const name of await table.names()) if (walletOf(name) === id) await table.setAside(name);
  }
}

/**
 * Deletes a wallet's records, damaged or not, but for payments that could still enter a block. If one cannot be deleted,
 * the sound ones are put back.
 */
export async function eraseWallet(records: OpenRecords, id: string): Promise<void> {
  const undo: (() => Promise<unknown>)[] = [];
  try {
    for (const [kind, table] of Object.entries(tablesIn(records))) {
      const names = await table.names({ setAside: true });
      for (const name of names.filter((other) => walletOf(other) === id)) {
        const value = await table.get(name).catch(unlessFault);
        await table.remove(name);
        if (!value) continue;
        undo.unshift(() => table.change(name, () => value));
        const leftover = kind === 'payments' ? leftoverOf(value as SentRecord) : undefined;
        if (leftover) await table.change(name, () => leftover);
      }
    }
  } catch (error) {
    for (const step of undo) await step().catch(() => {});
    throw error;
  }
}
