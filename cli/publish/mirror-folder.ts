// Writes a mirror's files so that a reader, or a crash, never meets half of one, or a manifest that names a missing one.
import { existsSync } from 'node:fs';
import { mkdir, open, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PerdixError } from '../../workers/client-api';
import { MANIFEST_PATH, MAX_MANIFEST_BYTES, parseManifest, type Manifest } from '../../workers/mirror/manifest';
import { readWhole, systemCause } from '../../workers/node/files';
import { flushFolder } from '../../workers/node/store';

export class MirrorFolder {
  readonly #path: string;
  readonly #durable: boolean;

  /** Unless `durable`, nothing is flushed. */
  constructor(path: string, durable: boolean) {
    this.#path = path;
    this.#durable = durable;
  }

  async readManifest(): Promise<Manifest | undefined> {
    const path = join(this.#path, MANIFEST_PATH);
    if (!existsSync(path)) return undefined;
    try {
      return parseManifest(await readWhole(path, { atMost: MAX_MANIFEST_BYTES }, 'input'));
    } catch (error) {
      throw new PerdixError('input', `${this.#path} is not a mirror that can be extended. ${systemCause(error)}`);
    }
  }

  /** One chunk a line, so that it can be read and compared. */
  async writeManifest({ chunks, ...head }: Manifest) {
    const lines = chunks.map((chunk) => `\n${JSON.stringify(chunk)}`);
    await this.#write(MANIFEST_PATH, `${JSON.stringify(head).slice(0, -1)},"chunks":[${lines.join(',')}\n]}\n`);
  }

  /** A file that is named by its hash is written once. */
  async add(name: string, bytes: Uint8Array) {
    if (!existsSync(join(this.#path, name))) await this.#write(name, bytes);
  }

  async #write(name: string, content: Uint8Array | string) {
    const path = join(this.#path, name);
    const draft = `${path}.draft`;
    try {
      await mkdir(dirname(path), { recursive: true });
      const file = await open(draft, 'w');
      try {
        await file.writeFile(content);
        if (this.#durable) await file.sync();
      } finally {
        await file.close();
      }
      await rename(draft, path);
      if (this.#durable) flushFolder(dirname(path));
    } catch (error) {
      throw new PerdixError('storage', `Could not write ${path}: ${systemCause(error)}.`);
    }
  }
}
