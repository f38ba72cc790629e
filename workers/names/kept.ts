// The names that a device keeps for one network: a record for each part, one that says when a source was last asked, and one
// with the anchors' hashes of governance actions. A record that cannot be read or written costs only a download or a title.
import * as v from 'valibot';
import type { OpenRecords, Records, Versioned } from '../records/records';
import { isDamaged } from '../records/table';
import type { Entry } from './documents';
import { NAME_KINDS, PARTS, type NameKind } from './files';

/** A part's documents, already hashed and read, so that a launch repeats neither. */
export interface Part<Kind extends NameKind = NameKind> {
  hash: string;
  entries: Entry<Kind>[];
}

/** Which part has which hash, as of the last time that a source answered. */
export interface Check {
  time: number;
  sources: string[];
  hashes: Record<string, string>;
}

const TABLE = 'names';
const CHECK_NAME = 'check';
const ACTIONS_NAME = 'actions';

export const slotOf = (kind: NameKind, number: number) => `${kind}-${number}`;

/** The place of each part that a network can have. */
export const SLOTS = NAME_KINDS.flatMap((kind) =>
  Array.from({ length: PARTS }, (_, number) => ({ kind, slot: slotOf(kind, number) })),
);

const texts = (...names: string[]) => v.entriesFromList(names, v.string());

const CONTENTS = {
  pools: v.object(texts('ticker', 'name', 'description', 'homepage')),
  dreps: v.object({ ...texts('name', 'objectives', 'motivations', 'qualifications'), unlisted: v.boolean() }),
  proposals: v.object(texts('title', 'abstract', 'motivation', 'rationale', 'comment')),
  registry: v.string(),
};

const CHECK = v.object({ time: v.number(), sources: v.array(v.string()), hashes: v.record(v.string(), v.string()) });

const ACTIONS = v.object({ hashes: v.array(v.tuple([v.string(), v.string()])) });
type ActionHashes = v.InferOutput<typeof ACTIONS>['hashes'];

function schemaOf(name: string) {
  if (name.endsWith(`/${ACTIONS_NAME}`)) return ACTIONS;
  const kind = SLOTS.find(({ slot }) => name.endsWith(`/${slot}`))?.kind;
  return kind ? v.object({ hash: v.string(), entries: v.array(v.tuple([v.string(), CONTENTS[kind]])) }) : CHECK;
}

const nothing = () => undefined;

/** For a network that is removed, or that starts anew. */
export async function forgetNamesOn(records: OpenRecords, network: string): Promise<void> {
  const table = records(TABLE, 1, schemaOf);
  for (const name of await table.names()) if (name.startsWith(`${network}/`)) await table.remove(name);
}

export class KeptNames {
  readonly #records: Records<Versioned>;
  readonly #network: string;

  constructor(records: OpenRecords, network: string) {
    this.#records = records(TABLE, 1, schemaOf);
    this.#network = network;
  }

  /** The slots that have a record. */
  async slots(): Promise<typeof SLOTS> {
    const names = new Set(await this.#records.names().catch(() => []));
    return SLOTS.filter(({ slot }) => names.has(`${this.#network}/${slot}`));
  }

  part = (slot: string) => this.#read<Part>(slot);
  lastCheck = () => this.#read<Check>(CHECK_NAME);
  actionHashes = async () => (await this.#read<{ hashes: ActionHashes }>(ACTIONS_NAME))?.hashes ?? [];
  keepActionHashes = (hashes: ActionHashes) => this.#write(ACTIONS_NAME, { hashes });
  keepPart = (slot: string, part: Part | undefined) => this.#write(slot, part);
  keepCheck = (check: Check) => this.#write(CHECK_NAME, check);

  #read<Value>(name: string) {
    return this.#records.get(`${this.#network}/${name}`).catch(nothing) as Promise<Value | undefined>;
  }

  async #write(name: string, value: object | undefined) {
    const key = `${this.#network}/${name}`;
    const put = () => this.#records.change(key, () => value && { ...value, version: 1 });
    await put()
      .catch((error: unknown) => (isDamaged(error) ? this.#records.remove(key).then(put) : undefined))
      .catch(nothing);
  }
}
