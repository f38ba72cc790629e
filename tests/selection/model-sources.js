// Models of servers and of each form of source. A fault of HTTP appears as workers/sources/http.ts reports it.
import { Absent, Unreachable } from '../../workers/sources/source.ts';
import { hashOf, pointOf } from './model-engine.js';

const BLOCK_BYTES = 4000;
const HEADER_BYTES = 300;
/** Three tries of 15 s each. */
const STALL_MS = 45_000;
/** A relay's stretch covers the window in which density is compared. */
const STRETCH_BLOCKS = 30;

/** How a server fails during an outage. */
export const OUTAGES = {
  503: () => new Unreachable('the server answered HTTP 503'),
  '503 with Retry-After': () => new Unreachable('the server answered HTTP 503', 4000),
  'empty reply': () => new Unreachable('the server sent an empty reply'),
  'web page': () => new Unreachable('the server sent a web page in its place'),
};

/** `outages` are `{ from, to, kind }`. A server that is `frozen` answers no request of that sort: `list` or `load`. */
export class Server {
  /** Set if it was listed again before its Retry-After had passed. */
  wasPestered = false;
  #restsUntil = 0;
  #downloads = 0;

  constructor(clock, { latencyMs = 50, bytesPerMs = 1000, outages = [], isDead = false, frozen = [] } = {}) {
    Object.assign(this, { clock, latencyMs, bytesPerMs, outages, isDead, frozen });
  }

  /** A new process knows nothing of an earlier Retry-After, and meets no outage. */
  restart() {
    this.#restsUntil = 0;
    this.outages = [];
  }

  async serve(sort, size, signal, onBytes) {
    const { clock } = this;
    await clock.sleep(this.latencyMs, signal);
    if (this.isDead) throw new Absent('the connection failed');
    if (this.frozen.includes(sort)) {
      await clock.sleep(STALL_MS, signal);
      throw new Unreachable('the server stopped answering');
    }
    const outage = this.outages.find(({ from, to }) => from <= clock.now() && clock.now() < to);
    if (sort === 'list' && clock.now() < this.#restsUntil) this.wasPestered = true;
    if (outage) {
      const failure = OUTAGES[outage.kind]();
      if (sort === 'list') this.#restsUntil = clock.now() + (failure.retryAfterMs ?? 0);
      throw failure;
    }
    // Downloads share the line.
    this.#downloads++;
    try {
      for (let left = size; left > 0;) {
        const rate = this.bytesPerMs / this.#downloads;
        const piece = Math.min(left, Math.ceil(rate * 2000));
        await clock.sleep(piece / rate, signal);
        onBytes?.(piece);
        left -= piece;
      }
    } finally {
      this.#downloads--;
    }
  }
}

/** A chain that may change, as a node has it. */
export class Node {
  #waiting = [];

  constructor(chain) {
    this.chain = chain;
  }

  set(chain) {
    this.chain = chain;
    for (const wake of this.#waiting.splice(0)) wake();
  }

  changedSince(chain) {
    return chain === this.chain ? new Promise((wake) => this.#waiting.push(wake)) : Promise.resolve();
  }
}

/**
 * Cuts blocks into chunks. `named` chunks are a mirror's, and others are plain. `tamper` changes the blocks that are
 * sent, and with `consistently` also those that the hash is of. A file whose blocks the node has dropped is not found.
 */
function cut(blocks, node, { world, server, chunkBlocks, named, tamper = (some) => some, consistently }) {
  return Array.from({ length: Math.ceil(blocks.length / chunkBlocks) }, (_, index) => {
    const some = blocks.slice(index * chunkBlocks, (index + 1) * chunkBlocks);
    const last = some.at(-1);
    function file(kind, bytesEach, sent) {
      const hash = named ? hashOf(world.blocks.encode(consistently ? sent : some)) : undefined;
      async function load(signal, onBytes) {
        await server.serve('load', some.length * bytesEach, signal, onBytes);
        if (node.chain[last.height] !== last) throw new Absent('the server answered HTTP 404');
        return world.blocks.encode(sent);
      }
      return { name: `${kind}/${some[0].hash}-${last.hash}`, hash, size: some.length * bytesEach, load };
    }
    return {
      ...file('chunks', BLOCK_BYTES, tamper(some)),
      rawSize: some.length * BLOCK_BYTES,
      firstSlot: async () => some[0].slot,
      ...(named && { last: pointOf(last), headers: file('headers', HEADER_BYTES, some) }),
    };
  });
}

/** A mirror or a node's folder. It has only the blocks after the first `skip`. `lie` changes its listing. */
export function archive(node, settings) {
  const { server, skip = 0, lie = (chunks) => chunks, network = 'ours', pollMs = 5000 } = settings;
  let listed;
  return {
    pollMs,
    from: pointOf(node.chain[skip - 1]) ?? undefined,
    config: async () => '{}',
    genesis: async () => network,
    async list(signal, onBytes) {
      await server.serve('list', 100, signal, onBytes);
      if (listed?.chain !== node.chain)
        listed = { chain: node.chain, chunks: lie(cut(node.chain.slice(skip), node, settings)) };
      return listed.chunks;
    },
  };
}

/** It finds its own intersection, lists a stretch at a time, and announces its changes. */
export function relay(node, settings) {
  let listed;
  const source = {
    pollMs: Infinity,
    startsLast: true,
    changed: () => node.changedSince(listed),
    twin: () => relay(node, settings),
    async list(signal, onBytes, points) {
      const asked = await points();
      await settings.server.serve('list', 100, signal, onBytes);
      const chain = (listed = node.chain);
      const start = chain.findLastIndex(({ hash }) => asked.some((point) => point.hash === hash)) + 1;
      Object.assign(source, {
        from: pointOf(chain[start - 1]) ?? undefined,
        more: start + STRETCH_BLOCKS < chain.length,
      });
      return cut(chain.slice(start, start + STRETCH_BLOCKS), node, settings);
    },
  };
  return source;
}

/** `members` are `{ name, source, from, to }`, and each is there between those times. */
export function group(members, { server, startsLast }) {
  const source = {
    pollMs: 5000,
    startsLast,
    members: new Map(),
    twin() {
      const twins = members.map((member) => ({ ...member, source: member.source.twin?.() ?? member.source }));
      return group(twins, { server, startsLast });
    },
    async list(signal, onBytes) {
      await server.serve('list', 100, signal, onBytes);
      const now = server.clock.now();
      const present = members.filter(({ from = 0, to = Infinity }) => from <= now && now < to);
      source.members = new Map(present.map((member) => [member.name, member.source]));
      return [];
    },
  };
  return source;
}
