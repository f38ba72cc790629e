// The names/ of a mirror or of a gateway's cache. A reader never meets an index that names a missing part.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import * as names from '../../workers/names';
import type { NameKind, NamesIndex, PartEntry } from '../../workers/names';
import { readWhole } from '../../workers/platform/node';
import { MirrorFolder } from '../publish/mirror-folder';

/** Each kind's texts, by their hash, or in the registry by their subject. */
export type Documents = Record<NameKind, Map<string, string>>;

export const noDocuments = () => Object.fromEntries(names.NAME_KINDS.map((kind) => [kind, new Map()])) as Documents;

/** The smallest documents get the room, so that a few huge ones cannot crowd the rest out. */
function fill(kind: NameKind, documents: [key: string, text: string][]): string {
  const items = documents.map(([key, text]) => ({ key, json: JSON.stringify(text) }));
  const sized = items.map((item) => ({ ...item, size: Buffer.byteLength(item.json) + 1 }));
  let room = names.NAME_LIMITS[kind].part - 1;
  const fitting = sized
    .sort((a, b) => a.size - b.size || (a.key < b.key ? -1 : 1))
    .filter(({ size }) => (room -= size) >= 0)
    .slice(0, names.MAX_DOCUMENTS_IN_PART);
  // The entries of one policy share most of their text, and pack best side by side.
  return `[${fitting
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ json }) => json)
    .join()}]`;
}

export class NamesFolder {
  readonly #folder: MirrorFolder;

  /** `path` is the folder that has names/ in it. */
  constructor(path: string, durable = true) {
    this.#folder = new MirrorFolder(path, durable);
  }

  /** Whatever is missing or damaged is left out, and so is gathered again. */
  async read(): Promise<{ documents: Documents; hasWholeRegistry: boolean }> {
    const [index, documents] = [await this.#index(), noDocuments()];
    let hasWholeRegistry = Boolean(index?.registry.length);
    for (const kind of names.NAME_KINDS) {
      for (const entry of index?.[kind] ?? []) {
        const texts = await this.#part(kind, entry);
        if (!texts && kind === 'registry') hasWholeRegistry = false;
        for (const text of texts ?? []) {
          const key = kind === 'registry' ? names.subjectOf(names.jsonIn(text)) : names.hashOf(text);
          if (key) documents[kind].set(key, text);
        }
      }
    }
    return { documents, hasWholeRegistry };
  }

  /** The parts of the index before stay until the next change, for readers who have that index. */
  async write(documents: Documents): Promise<void> {
    const before = await this.#index();
    const index = { format: names.NAMES_FORMAT, version: names.NAMES_VERSION } as NamesIndex;
    for (const kind of names.NAME_KINDS) index[kind] = await this.#writeParts(kind, documents[kind]);
    if (JSON.stringify(index) === JSON.stringify(before)) return;
    await this.#folder.write(names.NAMES_INDEX_PATH, `${JSON.stringify(index)}\n`);
    const listed = names.NAME_KINDS.flatMap((kind) => [...index[kind], ...(before?.[kind] ?? [])].map(names.partPath));
    for (const file of await readdir(join(this.#folder.path, 'names'))) {
      const path = `names/${file}`;
      if (names.NAMES_PART_PATH.test(path) && !listed.includes(path)) await this.#folder.remove(path);
    }
  }

  async #writeParts(kind: NameKind, documents: Map<string, string>): Promise<PartEntry[]> {
    if (documents.size === 0) return [];
    const parts = Array.from({ length: names.PARTS }, (): [string, string][] => []);
    // One policy may have thousands of tokens, so a part is chosen by a hash of the whole key.
    for (const document of documents)
      parts[parseInt(names.hashOf(document[0]).slice(0, 2), 16) % names.PARTS]!.push(document);
    const entries = [];
    for (const part of parts) {
      const bytes = await promisify(gzip)(fill(kind, part));
      const entry = { hash: names.hashOf(bytes), size: bytes.length };
      const stored = await this.#bytes(entry).catch(() => undefined);
      if (!stored || !bytes.equals(stored)) await this.#folder.write(names.partPath(entry), bytes);
      entries.push(entry);
    }
    return entries;
  }

  #bytes(entry: PartEntry) {
    return readWhole(join(this.#folder.path, names.partPath(entry)), { exactly: entry.size }, 'storage');
  }

  #part(kind: NameKind, entry: PartEntry): Promise<string[] | undefined> {
    return this.#bytes(entry)
      .then((bytes) => names.unpackPart(kind, entry, bytes))
      .catch(() => undefined);
  }

  #index(): Promise<NamesIndex | undefined> {
    const bytes = readWhole(
      join(this.#folder.path, names.NAMES_INDEX_PATH),
      { atMost: names.MAX_INDEX_BYTES },
      'storage',
    );
    return bytes.then(names.parseNamesIndex).catch(() => undefined);
  }
}
