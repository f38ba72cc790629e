// What syncs have found out about sources, in a small file in the store's folder. A verdict thus outlasts a reload or a
// restart. The store is whole without the file, so a file that cannot be read or written counts as empty.
import * as v from 'valibot';
import { Turns } from '../base/turns';
import { readAll, truncateExactly, writeAll, type Folder, type OpenFile } from '../engine/disk';
import type { SourceRecords } from './machine/source-pool';
import type { SourceRecord } from './machine/source-state';

export const SOURCE_RECORDS_FILE = 'sources.json';
const VERSION = 1;
/** The oldest are dropped beyond this many, of those with a verdict and of those without. */
const MOST_RECORDS = 128;
const MOST_BYTES = 4 * 1024 * 1024;

/** Stands before the name of a record that a front has made. No location starts with a line break. */
const FRONT = '\nfront\n';

/** What a job knows of its sources from earlier, and where it saves what it finds. */
export interface RecordKeeper {
  readonly known: SourceRecords;
  /** Resolves once they are on disk. It costs next to nothing if they have not changed. */
  save(records: SourceRecords): Promise<void>;
  /** What the store's other chain state knows by now. */
  others?: () => SourceRecords;
}

const VERDICT = v.object({
  fault: v.picklist(['invalidBlock', 'damage', 'hint']),
  message: v.string(),
  chunk: v.optional(v.string()),
});
const FILE = v.object({
  version: v.literal(VERSION),
  sources: v.array(v.object({ name: v.string(), tested: v.boolean(), verdict: v.optional(VERDICT) })),
});

const sameRecord = (a: SourceRecord, b?: SourceRecord) => a.tested === b?.tested && a.verdict === b.verdict;

async function withFile<Result>(folder: Folder, use: (file: OpenFile) => Result): Promise<Result> {
  const file = await folder.open(SOURCE_RECORDS_FILE);
  try {
    return use(file);
  } finally {
    await file.close();
  }
}

async function read(folder: Folder): Promise<SourceRecords> {
  if (!(await folder.list()).includes(SOURCE_RECORDS_FILE)) return new Map();
  const text = await withFile(folder, (file) => {
    const bytes = new Uint8Array(Math.min(file.size(), MOST_BYTES));
    readAll(file, 0, bytes);
    return new TextDecoder().decode(bytes);
  });
  return new Map(v.parse(FILE, JSON.parse(text)).sources.map(({ name, ...record }) => [name, record]));
}

function write(folder: Folder, records: SourceRecords): Promise<void> {
  const all = [...records].map(([name, record]) => ({ name, ...record }));
  const newest = (hasVerdict: boolean) => all.filter(({ verdict }) => !!verdict === hasVerdict).slice(-MOST_RECORDS);
  const text = JSON.stringify({ version: VERSION, sources: [...newest(true), ...newest(false)] });
  const bytes = new TextEncoder().encode(text);
  return withFile(folder, (file) => {
    // Spaces cover the end of a longer file, so that it stays readable if the process dies before it is cut.
    const padded = new Uint8Array(Math.max(bytes.length, Math.min(file.size(), MOST_BYTES))).fill(0x20);
    padded.set(bytes);
    writeAll(file, 0, padded);
    truncateExactly(file, bytes.length);
    file.flush();
  });
}

const areSame = (a: SourceRecords, b: SourceRecords) =>
  a.size === b.size && [...a].every(([name, record]) => sameRecord(record, b.get(name)));

type Part = 'chain' | 'front';

/**
 * A front judges blocks by a snapshot that may be false. So its records are kept apart from those of the chain from
 * genesis, and join them only if the snapshot is proven.
 */
export class SourceRecordFile {
  readonly #folder: Folder;
  readonly #parts: Record<Part, SourceRecords>;
  readonly #writing = new Turns();
  #written = Promise.resolve();

  private constructor(folder: Folder, all: SourceRecords) {
    this.#folder = folder;
    const parts = { chain: new Map(), front: new Map() };
    for (const [name, record] of all) {
      if (name.startsWith(FRONT)) parts.front.set(name.slice(FRONT.length), record);
      else parts.chain.set(name, record);
    }
    this.#parts = parts;
  }

  static async open(folder: Folder): Promise<SourceRecordFile> {
    return new SourceRecordFile(folder, await read(folder).catch(() => new Map()));
  }

  /** `chain` is for an ordinary store, and for the proof. */
  keeper(part: Part): RecordKeeper {
    const parts = this.#parts;
    return {
      get known() {
        return parts[part];
      },
      save: (records) => (areSame(records, parts[part]) ? this.#written : this.#save({ [part]: new Map(records) })),
      others: () => parts[part === 'chain' ? 'front' : 'chain'],
    };
  }

  /** For a store that has no front any more. */
  async closeFront(isProven: boolean): Promise<void> {
    const { chain, front } = this.#parts;
    if (front.size === 0) return;
    const joined = new Map(chain);
    for (const [name, record] of isProven ? front : []) {
      const known = chain.get(name);
      joined.set(name, { tested: record.tested || Boolean(known?.tested), verdict: known?.verdict ?? record.verdict });
    }
    await this.#save({ chain: joined, front: new Map() });
  }

  #save(change: Partial<Record<Part, SourceRecords>>): Promise<void> {
    const { chain, front } = Object.assign(this.#parts, change);
    const all = new Map([...chain, ...[...front].map(([name, record]) => [FRONT + name, record] as const)]);
    return (this.#written = this.#writing.take(() => write(this.#folder, all)).catch(() => {}));
  }
}
