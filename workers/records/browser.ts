// Records in IndexedDB: a database for each table, so that a new table needs no upgrade that other tabs would block.
import { openDB, type IDBPDatabase } from 'idb';
import { PerdixError } from '../client-api';
import { known, type Records, type Versioned } from './records';

const STORE = 'records';

export function openRecords<Value extends Versioned>(table: string, version: Value['version']): Records<Value> {
  async function using<Result>(use: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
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

  return {
    get: (name) => using(async (database) => known(await database.get(STORE, name), table, version)),
    all: () => using(async (database) => (await database.getAll(STORE)).map((value) => known(value, table, version))),
    change: (name, change) =>
      using(async (database) => {
        const { store, done } = database.transaction(STORE, 'readwrite', { durability: 'strict' });
        const next = change(known(await store.get(name), table, version));
        await Promise.all([next === undefined ? store.delete(name) : store.put(next, name), done]);
        return next;
      }),
  };
}
