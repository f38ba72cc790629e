// Where the user's own data lives: wallets, labels, sealed keys. It is apart from chain data, and nothing that deletes
// a store touches it.
import { PerdixError } from '../client-api';

/** Every record says which format it has. */
export interface Versioned {
  version: number;
}

/** A table of JSON values by name, which several tabs or processes may have open. */
export interface Records<Value extends Versioned> {
  get(name: string): Promise<Value | undefined>;
  all(): Promise<Value[]>;
  /** Reads and writes in one step, and resolves once the change is on disk. Undefined deletes the record. */
  change<Next extends Value | undefined>(name: string, change: (value: Value | undefined) => Next): Promise<Next>;
}

/** `version` is the newest format that the caller knows. A newer record is refused, and so never written over. */
export type OpenRecords = <Value extends Versioned>(table: string, version: Value['version']) => Records<Value>;

export function known<Value extends Versioned | undefined>(value: Value, table: string, version: number): Value {
  if (value === undefined || value.version <= version) return value;
  throw new PerdixError(
    'unsupported',
    `Your ${table} were saved by a newer version of Perdix. Update it to open them.`,
  );
}
