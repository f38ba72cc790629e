// `relay:HOST:PORT` and `relay:NETWORK` as a source. Each relay is a member with a chain of its own, which it lists from
// where the store stands, one window of headers at a time. Blocks are fetched only when the sync loads them.
import { PerdixError } from '../../../base/errors';
import type { Engine } from '../../../engine/engine';
import { NETWORK_NAMES } from '../../../network/config';
import type { NetworkName } from '../../../protocol/types';
import type { SubmitAnswer } from '../../../sources/mirror/submit';
import type { Source, SourceChunk, SourceContext } from '../../../sources/source';
import { genesisUrlsSetting } from '../genesis-urls';
import { parseAddress } from './address';
import { memoryCache } from './block-cache';
import { namedRelays, type Directory } from './directory';
import { BlockFetcher } from './fetcher';
import type { Patience } from './limits';
import { RelayMember } from './member';
import { RelayPool } from './pool';
import { defaultRelays } from './public-relays';

type Tools = Pick<Engine, 'call' | 'exchange'>;

/** Enough for the blocks that a sync loads ahead and then drops, as when it turns to another relay's chain. */
const CACHE_BYTES = 32 * 1024 * 1024;

/** What follows `relay:`, if a source's location starts so. */
export const relayChoice = (location: string) => /^relay:(?:\/\/)?(.*)/is.exec(location.trim())?.[1]?.trim();

/** The relays of a choice, and their public network, unless the user has named them. */
export function chosenRelays(choice: string, locations?: string[]): { directory: Directory; name?: NetworkName } {
  const name = NETWORK_NAMES.find((known) => known === choice.toLowerCase());
  if (!name && !choice.includes(':')) {
    const forms = `relay:HOST:PORT, or relay:NETWORK with one of ${NETWORK_NAMES.join(', ')}`;
    throw new PerdixError('input', `A relay source is ${forms}, not "relay:${choice}".`);
  }
  if (!name) return { directory: namedRelays([parseAddress(choice)]) };
  const directory = defaultRelays(name, { locations });
  if (!directory) throw new PerdixError('input', `PERDIX_RELAYS is "none", so no relay is known for ${name}.`);
  return { directory, name: directory.isPublic ? name : undefined };
}

export interface RelaySourceOptions extends SourceContext {
  engine: Tools;
  directory: Directory;
  /** The network that the store must be on. */
  name?: NetworkName;
  patience?: Partial<Patience>;
  /** The pool of a sync that is running with the same relays, if there is one. */
  running?(): RelayPool | undefined;
  onClose?(): void;
}

export class RelaySource implements Source {
  /** Not used, since it says when it has `changed`. */
  readonly pollMs = 1000;
  readonly startsLast = true;
  members = new Map<string, RelayMember>();

  readonly #options: RelaySourceOptions;
  #started: { pool: RelayPool; fetcher: BlockFetcher } | undefined;
  #closed = false;

  constructor(options: RelaySourceOptions) {
    this.#options = options;
  }

  /** Its pool, while it follows the relays' chains. */
  get pool(): RelayPool | undefined {
    return this.members.size > 0 && !this.#closed ? this.#started?.pool : undefined;
  }

  async list(signal: AbortSignal): Promise<SourceChunk[]> {
    const { pool, fetcher } = await this.#start();
    await pool.connected(signal);
    const before = this.members;
    this.members = new Map(
      pool.relays.map((relay) => {
        const known = before.get(relay.name);
        return [relay.name, known?.relay === relay ? known : new RelayMember(relay, pool, fetcher)];
      }),
    );
    return [];
  }

  async changed(signal: AbortSignal) {
    const { pool } = await this.#start();
    await pool.changes.until(() => pool.relays.some((relay) => this.members.get(relay.name)?.relay !== relay), signal);
  }

  async submit(transaction: Uint8Array, signal: AbortSignal): Promise<SubmitAnswer> {
    // A running sync's connections stay open, and are past the minute in which a node asks for no transactions.
    const running = this.#options.running?.();
    const pool = running ?? (await this.#start()).pool;
    await pool.connected(signal);
    const answer = await pool.transactions.submit(transaction);
    if ('id' in answer) await pool.transactions.taken(transaction, signal);
    return answer;
  }

  /** A connection follows a relay's chain from one place only. */
  twin(): RelaySource {
    return new RelaySource({ ...this.#options, onClose: undefined });
  }

  close() {
    this.#closed = true;
    this.#started?.pool.close();
    this.#options.onClose?.();
  }

  async #start() {
    const { engine, directory, name, patience } = this.#options;
    const network = await this.#options.network();
    if (!network) throw new PerdixError('input', 'A relay can be asked only once the store has its network.');
    if (name && name !== network.name) {
      const ours = network.name === 'private' ? 'a private network' : network.name;
      throw new PerdixError('input', `This source serves another network: ${name}, while the store is on ${ours}.`);
    }
    if (!this.#started) {
      const { magic, byronEpochSlots } = network;
      const pool = new RelayPool({ engine, magic, byronEpochSlots, directory, patience });
      this.#started = { pool, fetcher: new BlockFetcher(pool, memoryCache(CACHE_BYTES)) };
      if (this.#closed) pool.close();
    }
    return this.#started;
  }
}

/** The relay sources that each client has open, by its engine. */
const opened = new WeakMap<Tools, Set<{ choice: string; source: RelaySource }>>();

export function openRelaySource(choice: string, engine: Tools, context: SourceContext): Source {
  const open = opened.get(engine) ?? new Set();
  const running = () => [...open].find((other) => other.choice === choice && other.source.pool)?.source.pool;
  const onClose = () => open.delete(entry);
  const relays = chosenRelays(choice, context.genesisUrls ?? genesisUrlsSetting()?.filter((url) => url !== 'none'));
  const entry = { choice, source: new RelaySource({ ...context, ...relays, engine, running, onClose }) };
  opened.set(engine, open.add(entry));
  return entry.source;
}
