// Writes a mirror's files so that a reader, or a crash, never meets half of one, or a manifest that names a missing one.
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PerdixError } from '../../workers/base';
import { exactText } from '../../workers/network';
import { readWhole, removeFile, replaceFile, systemCause } from '../../workers/platform/node';
import {
  blockFilesOf,
  MANIFEST_PATH,
  MAX_MANIFEST_BYTES,
  MAX_TIP_BYTES,
  networkPath,
  parseManifest,
  parseTip,
  TIP_PATH,
  versionFor,
  type ChunkEntry,
  type FileEntry,
  type Manifest,
  type TipFile,
} from '../../workers/sources';

const PACKED_FILE = /^[0-9a-f]{64}\.zst(\.draft)?$/;
const SNAPSHOT_PART = /^[0-9a-f]{64}\.bin(\.draft)?$/;

/** One chunk a line, so that it can be read and compared. */
function listing({ chunks, ...head }: Manifest | TipFile): string {
  const lines = chunks.map((chunk) => `\n${JSON.stringify(chunk)}`);
  return `${JSON.stringify(head).slice(0, -1)},"chunks":[${lines.join(',')}\n]}\n`;
}

export class MirrorFolder {
  readonly path: string;
  readonly #durable: boolean;

  /** Unless `durable`, nothing is flushed. */
  constructor(path: string, durable: boolean) {
    this.path = path;
    this.#durable = durable;
  }

  async readManifest(): Promise<Manifest | undefined> {
    const path = join(this.path, MANIFEST_PATH);
    if (!existsSync(path)) return undefined;
    try {
      return parseManifest(await readWhole(path, { atMost: MAX_MANIFEST_BYTES }, 'input'));
    } catch (error) {
      throw new PerdixError('input', `${this.path} is not a mirror that can be extended. ${systemCause(error)}`);
    }
  }

  /** Nothing if it is missing or damaged: the blocks that it listed can be had again. */
  readTip(): Promise<TipFile | undefined> {
    const bytes = readWhole(join(this.path, TIP_PATH), { atMost: MAX_TIP_BYTES }, 'storage');
    return bytes.then(parseTip).catch(() => undefined);
  }

  async readNetworkFile(file: FileEntry): Promise<string> {
    return exactText(await readWhole(join(this.path, networkPath(file)), { exactly: file.size }, 'storage'));
  }

  /** As the engine takes it. */
  async readChunk(chunk: ChunkEntry): Promise<Uint8Array> {
    const files = blockFilesOf(chunk).map(({ path, size }) =>
      readWhole(join(this.path, path), { exactly: size }, 'storage'),
    );
    return Buffer.concat(await Promise.all(files));
  }

  /** The names of the files of chunks that it has, and of any that a crash left half written. */
  async listPacked(): Promise<string[]> {
    const lists = ['chunks', 'headers', 'witnesses'].map((folder) => this.#list(folder, PACKED_FILE));
    return (await Promise.all(lists)).flat();
  }

  /** Likewise. */
  listSnapshotParts(): Promise<string[]> {
    return this.#list('snapshot', SNAPSHOT_PART);
  }

  writeManifest(manifest: Manifest) {
    return this.write(MANIFEST_PATH, listing({ ...manifest, version: versionFor(manifest.chunks) }));
  }

  writeTip(tip: TipFile) {
    return this.write(TIP_PATH, listing(tip));
  }

  /** A file that is named by its hash is written once. */
  async add(name: string, bytes: Uint8Array) {
    if (!existsSync(join(this.path, name))) await this.write(name, bytes);
  }

  async remove(name: string) {
    const path = join(this.path, name);
    await removeFile(path).catch((error: unknown) => {
      throw new PerdixError('storage', `Could not remove ${path}: ${systemCause(error)}.`);
    });
  }

  async #list(folder: string, form: RegExp): Promise<string[]> {
    const names = existsSync(join(this.path, folder)) ? await readdir(join(this.path, folder)) : [];
    return names.filter((name) => form.test(name)).map((name) => `${folder}/${name}`);
  }

  async write(name: string, content: Uint8Array | string) {
    const path = join(this.path, name);
    try {
      await mkdir(dirname(path), { recursive: true });
      await replaceFile(path, content, { draft: `${path}.draft`, flush: this.#durable });
    } catch (error) {
      throw new PerdixError('storage', `Could not write ${path}: ${systemCause(error)}.`);
    }
  }
}
