// The part of a mirror that a gateway makes itself: the network's files, and a manifest that names them.
import type { Engine } from '../../workers/engine';
import { checkpointsEntry, forEachFile, publicPartOf, type Network, type NetworkFiles } from '../../workers/network';
import { withEngine } from '../../workers/platform/node';
import {
  gatherFiles,
  MANIFEST_FORMAT,
  MANIFEST_PATH,
  versionFor,
  networkPath,
  type FileEntry,
  type Manifest,
} from '../../workers/sources';

/** How long a gateway does without a checkpoints file before it looks for it again. */
const RETRY_MS = 10 * 60_000;

async function byPath(engine: Engine, { config, genesis, checkpoints }: NetworkFiles, hasRelays: boolean) {
  const files = new Map<string, Uint8Array>();
  async function add(text: string): Promise<FileEntry> {
    const bytes = Buffer.from(text);
    const entry = { ...(await engine.call('hash', {}, bytes)), size: bytes.length };
    files.set(networkPath(entry), bytes);
    return entry;
  }

  const manifest: Manifest = {
    format: MANIFEST_FORMAT,
    version: versionFor([]),
    config: await add(publicPartOf(config)),
    genesis: await forEachFile(genesis, add),
    checkpoints: checkpoints === undefined ? null : await add(checkpoints),
    live: false,
    submit: hasRelays,
    mithril: true,
    ...(hasRelays && { relays: true }),
    chunks: [],
  };
  return files.set(MANIFEST_PATH, Buffer.from(JSON.stringify(manifest)));
}

/** Gathers them when one is first asked for. */
export class GatewayFiles {
  #network: Network;
  readonly #hasRelays: boolean;
  #files: Promise<{ network: NetworkFiles; paths: Map<string, Uint8Array> }> | undefined;

  constructor(network: Network, hasRelays: boolean) {
    this.#network = network;
    this.#hasRelays = hasRelays;
  }

  async get(path: string): Promise<Uint8Array | undefined> {
    return (await this.#gathered()).paths.get(path);
  }

  async network(): Promise<NetworkFiles> {
    return (await this.#gathered()).network;
  }

  #gathered() {
    this.#files ??= withEngine((engine) => this.#gather(engine), 1).catch((error: unknown) => {
      this.#files = undefined;
      throw error;
    });
    return this.#files;
  }

  async #gather(engine: Engine) {
    // Every client shares the outcome, so none of them can stop it.
    const gathered = await gatherFiles(engine, this.#network, new AbortController().signal);
    this.#network = { ...gathered, genesisUrls: this.#network.genesisUrls };
    if (gathered.checkpoints === undefined && checkpointsEntry(gathered.config).pinned) {
      setTimeout(() => (this.#files = undefined), RETRY_MS).unref();
    }
    return { network: gathered, paths: await byPath(engine, gathered, this.#hasRelays) };
  }
}
