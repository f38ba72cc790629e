// Where the user's own data lives: wallets, labels, sealed keys. It is apart from chain data, and nothing that deletes
// a store touches it.
import type { GenericSchema } from 'valibot';

/** Every record says which format it has. */
export interface Versioned {
  version: number;
}

/** A record that cannot be used. */
export interface RecordFault {
  table: string;
  name: string;
  /** `newer`: a later version of Perdix wrote it, so it is probably sound. */
  problem: 'damaged' | 'newer';
  /** Says where the record is, and what is wrong with it. */
  message: string;
}

/**
 * A table of JSON values by name, which several tabs or processes may have open. `get` and `change` fail for a record
 * that cannot be used, with a `WalletError` whose code is `damagedRecord` or `newerRecord`. No other record is affected.
 */
export interface Records<Value extends Versioned> {
  get(name: string): Promise<Value | undefined>;
  /** Only the records that can be used. */
  all(): Promise<Value[]>;
  /** Of all records, in order. None is read. With `setAside`, also the names of those that were set aside. */
  names(options?: { setAside?: boolean }): Promise<string[]>;
  /** The records that `all` leaves out. */
  faults(): Promise<RecordFault[]>;
  /** Reads and writes in one step, and resolves once the change is on disk. Undefined deletes the record. */
  change<Next extends Value | undefined>(name: string, change: (value: Value | undefined) => Next): Promise<Next>;
  /** Deletes a record without reading it, along with any copies of it that were set aside. */
  remove(name: string): Promise<void>;
  /** Frees the name of a damaged record, and keeps its contents out of the way. Any other record stays as it is. */
  setAside(name: string): Promise<void>;
}

/**
 * `version` is the newest format that the caller knows. A newer record is refused, and so never written over. A record
 * that does not match `schema` is damaged; a function gives the schema for a record's name. The schema only checks:
 * records come back exactly as they were stored.
 */
export type OpenRecords = <Value extends Versioned>(
  table: string,
  version: Value['version'],
  schema: GenericSchema | ((name: string) => GenericSchema),
) => Records<Value>;
