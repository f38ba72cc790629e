// A gateway's names. It gathers all of the network's, whoever asks, and a request for a file says only when to start.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NAMES_INDEX_PATH, NAMES_PART_PATH } from '../../workers/names';
import type { NetworkName } from '../../workers/protocol';
import { publicHosts } from '../names/hosts';
import { NamesKeeper } from '../names/keeper';
import { linksFromIndex } from '../names/links';
import { warn } from '../output/progress';
import { cachedMirror } from '../publish/cache';
import { send, type Exchange } from './exchange';

export const isNamesPath = (path: string) => path === NAMES_INDEX_PATH || NAMES_PART_PATH.test(path);

export class GatewayNames {
  readonly #folder: string;
  readonly #keeper: NamesKeeper;

  /** Undefined if the public hosts are turned off, or the network has no index of links. */
  static of(network: NetworkName | 'private', hosts = publicHosts(network), folder = cachedMirror('names', network)) {
    if (!hosts?.linkIndex) return undefined;
    const [findLinks, signal] = [linksFromIndex(hosts.fetch, hosts.linkIndex), new AbortController().signal];
    return new GatewayNames(folder, new NamesKeeper({ folder, findLinks, hosts, signal, warn }));
  }

  private constructor(folder: string, keeper: NamesKeeper) {
    this.#folder = folder;
    this.#keeper = keeper;
  }

  /** Starts a gathering if one is due. Nothing waits for it. */
  keepUp(): void {
    void this.#keeper.keepUp();
  }

  /** For a path that `isNamesPath`. */
  async respond(exchange: Exchange, path: string) {
    const file = await readFile(join(this.#folder, path)).catch(() => undefined);
    send(exchange, file ? 200 : 404, file);
  }
}
