// Records in IndexedDB: a database for each table, so that a new table needs no upgrade that other tabs would block.
// A record's key is its name. A damaged one that was set aside has the key `[name, time]`.
import { openDB, unwrap, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import { PerdixError } from '../../base/errors';
import type { Blobs } from '../../records/blobs';
import { recordsOn, type Stored, type TableStorage } from '../../records/table';

const STORE = 'records';

/** What browsers report when one value is lost or corrupt, while the database still works. */
const LOST_VALUE = ['NotReadableError', 'UnknownError', 'DataError', 'DataCloneError', 'NotFoundError'];

type Store<Mode extends IDBTransactionMode> = IDBPObjectStore<unknown, [typeof STORE], typeof STORE, Mode>;

function read(store: Store<'readonly'> | Store<'readwrite'>, name: string): Promise<Stored> {
  return new Promise((resolve, reject) => {
    const request = (unwrap(store as Store<'readonly'>) as IDBObjectStore).get(name);
    request.onsuccess = () => resolve(request.result === undefined ? undefined : { value: request.result });
    request.onerror = (event) => {
      if (!LOST_VALUE.includes(request.error!.name)) return reject(request.error!);
      // Otherwise the failure would abort the transaction, which may be about to delete this record.
      event.preventDefault();
      event.stopPropagation();
      resolve({ unreadable: 'the browser has lost its contents' });
    };
  });
}

async function usingDatabase<Result>(table: string, use: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
  let database;
  try {
    database = await openDB(`perdix-${table}`, 1, { upgrade: (empty) => empty.createObjectStore(STORE) });
    return await use(database);
  } catch (error) {
    throw PerdixError.from(error, 'storage', `The browser could not open or save your ${table}`);
  } finally {
    database?.close();
  }
}

function storageOf(table: string): TableStorage {
  const using = <Result>(use: (database: IDBPDatabase) => Promise<Result>) => usingDatabase(table, use);

  const writing = <Result>(write: (store: Store<'readwrite'>) => Promise<Result>) =>
    using(async (database) => {
      const { store, done } = database.transaction(STORE, 'readwrite', { durability: 'strict' });
      return (await Promise.all([write(store), done]))[0];
    });

  return {
    placeOf: (name) => `the record ${table}/${name} in this browser`,
    names: (withSetAside) =>
      using(async (database) => {
        const keys = await database.getAllKeys(STORE);
        const names = keys.map((key) => (withSetAside && Array.isArray(key) ? key[0] : key));
        return names.filter((name) => typeof name === 'string');
      }),
    read: (name) => using((database) => read(database.transaction(STORE).store, name)),
    change: (name, change) =>
      writing(async (store) => {
        const next = change(await read(store, name));
        await (next === undefined ? store.delete(name) : store.put(next, name));
        return next;
      }),
    remove: (name) =>
      writing(async (store) => {
        await store.delete(name);
        await store.delete(IDBKeyRange.bound([name], [name, Infinity]));
      }),
    setAsideIf: (name, test) =>
      writing(async (store) => {
        const stored = await read(store, name);
        if (!stored || !test(stored)) return;
        if ('value' in stored) await store.put(stored.value, [name, Date.now()]);
        await store.delete(name);
      }),
  };
}

export const openRecords = recordsOn(storageOf);

export const openBlobs = (table: string): Blobs => ({
  async read(name) {
    const value: unknown = await usingDatabase(table, (database) => database.get(STORE, name));
    return value instanceof Uint8Array ? value : undefined;
  },
  write: async (name, bytes) => void (await usingDatabase(table, (database) => database.put(STORE, bytes, name))),
  names: async () => (await usingDatabase(table, (database) => database.getAllKeys(STORE))).map(String),
  remove: (name) => usingDatabase(table, (database) => database.delete(STORE, name)),
});
