// Draws a scenario from a seed: an honest chain, a store, one source that can be relied on, and others that cannot.
import { seeded } from '../support/seeded.js';
import { Blocks, ModelEngine } from './model-engine.js';
import { Node, OUTAGES, Server, archive, group, relay } from './model-sources.js';
import { VirtualClock } from './virtual-clock.js';

/** While following, the chain and the servers change for so long, and then come to rest. */
export const EVENTFUL_MS = 90_000;

const BATCH = 100;

/** The seeds to run, a batch for each test. */
export function seedBatches(usualCount) {
  const count = Number(process.env.PERDIX_SIMULATION_SEEDS ?? usualCount);
  const from = Number(process.env.PERDIX_SIMULATION_FROM ?? 0);
  return Array.from({ length: Math.ceil(count / BATCH) }, (_, index) => {
    const first = from + index * BATCH;
    return { first, seeds: Array.from({ length: Math.min(BATCH, count - index * BATCH) }, (_, at) => first + at) };
  });
}

export const everyReport = (reports) => reports.flatMap((report) => [report, ...everyReport(report.members ?? [])]);

/** Changes to a mirror's listing. Each makes it end with a block that is not the honest tip, or spoils every chunk. */
const LIES = {
  'false last blocks': (chunks) => chunks.map((chunk) => ({ ...chunk, last: { ...chunk.last, hash: chunk.name } })),
  'a false tip': (chunks) => [
    ...chunks,
    { ...chunks[0], last: { slot: 1e9, hash: 'far' }, firstSlot: async () => 1e8 },
  ],
  'chunks in reverse': (chunks) => [...chunks, chunks[0]].toReversed().concat(chunks[0]),
  'swapped files': (chunks) =>
    chunks.map((chunk, index) => {
      const { hash, load, size } = chunks[(index + 1) % chunks.length];
      return { ...chunk, hash, load, size };
    }),
};

export class Scenario {
  clock = new VirtualClock();
  blocks = new Blocks();
  /** The sources' names, and those of their members, with what is true of each. */
  truths = new Map();
  servers = [];

  #random;
  /** The honest nodes, which follow the chain. */
  #nodes = [];

  constructor(seed) {
    const { below, oneOf, some } = (this.#random = seeded(seed));
    this.follow = below(2) === 0;
    this.honest = this.blocks.grow([], 50 + below(50));
    const stored = oneOf(
      () => [],
      () => [],
      () => this.honest.slice(0, below(this.honest.length + 1)),
      () => this.#minorityFork(),
    );
    this.engine = new ModelEngine(this.blocks, this.clock, stored());

    const kinds = Object.keys(this.#kinds);
    this.sources = some(4, () => this.#named(oneOf(...kinds)));
    this.reliable = this.#named('reliable', () => this.#reliable());
    this.sources.splice(below(this.sources.length + 1), 0, this.reliable);
    if (this.follow) this.#scheduleBlocks();
  }

  /**
   * `honest`: it may fail, but sends nothing that is wrong. `bad`: it must never be shown as serving. `proven`: no chunk
   * of it can pass a test. A fork is none of these: it is valid, and may be the best chain that has come so far.
   */
  #kinds = {
    honest: () => this.#honest(),
    dead: () => this.#honest({ isDead: true }),
    frozen: () => this.#honest({ frozen: this.#random.oneOf(['list'], ['load']) }),
    slow: () => this.#honest({ latencyMs: 2000 + this.#random.below(8000) }),
    trickling: () => this.#honest({ bytesPerMs: 5 }),
    flaky: () => this.#honest({ outages: this.#outages(60_000) }),
    behind: () => ({ honest: true, source: this.#anyForm(new Node(this.#prefix())) }),
    'mid-chain': () => ({ honest: true, source: archive(this.#honestNode(), this.#settings({ skip: this.#skip() })) }),
    'minority fork': () => ({ source: this.#anyForm(new Node(this.#minorityFork())) }),
    'invalid block': () => {
      const flaw = this.#random.oneOf('BadHeader', 'BadTransaction');
      const chain = this.blocks.grow(this.#prefix(), 2 + this.#random.below(100), { flaw });
      return { bad: true, source: archive(new Node(chain), this.#settings()) };
    },
    damaged: () => {
      const tamper = (some) => some.map(() => ({ number: -1 }));
      return { bad: true, source: archive(new Node(this.honest), this.#settings({ tamper })) };
    },
    'lying listing': () => {
      const lie = this.#random.oneOf(...Object.values(LIES));
      return { liar: true, source: archive(new Node(this.honest), this.#settings({ named: true, lie })) };
    },
    // Its headers promise the best chain of all, and its chunks hold other blocks.
    'feigned fork': () => {
      const [base, other] = [this.#prefix(), this.#minorityFork()];
      const tamper = (some) => some.flatMap(({ height }) => other[height] ?? []);
      const node = new Node(this.blocks.grow(base, 200));
      return { bad: true, source: archive(node, this.#settings({ named: true, tamper, consistently: true })) };
    },
    'wrong network': () => {
      const node = new Node(this.blocks.grow([], 120, { flaw: 'BadHeader' }));
      return { bad: true, source: archive(node, this.#settings({ network: 'theirs' })) };
    },
  };

  #named(kind, make = this.#kinds[kind]) {
    const { source, ...truth } = make();
    const name = `${kind} ${this.truths.size}`;
    this.truths.set(name, truth);
    return { name, source };
  }

  /** A sync that has to end outlasts only a short outage. */
  #reliable() {
    const { below, oneOf, some } = this.#random;
    const server = () => ({ outages: below(2) ? this.#outages(this.follow ? 80_000 : 3000).slice(0, 1) : [] });
    const rivals = () =>
      some(3, () => {
        const from = oneOf(0, below(EVENTFUL_MS));
        return { ...this.#named(oneOf(...Object.keys(this.#kinds))), from, to: from + 1 + below(EVENTFUL_MS) };
      });
    /** While following, one honest member takes over from another. */
    const succession = (make) => {
      const change = this.follow ? below(EVENTFUL_MS) : Infinity;
      const member = () => this.#named('member', () => ({ honest: true, source: make() }));
      return [
        { ...member(), to: change },
        { ...member(), from: change },
      ];
    };
    const relays = () => {
      const members = [...rivals(), ...succession(() => relay(this.#honestNode(), this.#settings({}, server())))];
      return { isGroup: true, source: group(members, this.#settings({ startsLast: true })) };
    };
    const gateway = () => {
      const skip = this.#skip();
      const history = archive(new Node(this.honest.slice(0, skip)), this.#settings({ named: false }, server()));
      const archives = this.#named('archives', () => ({ honest: true, source: history }));
      const tails = succession(() => archive(this.#honestNode(), this.#settings({ skip, named: true })));
      return { isGroup: true, source: group([archives, ...rivals(), ...tails], this.#settings()) };
    };
    const single = () => this.#honest(server());
    return oneOf(single, single, relays, gateway)();
  }

  #honest(server) {
    return { honest: true, source: this.#anyForm(this.#honestNode(), server) };
  }

  #anyForm(node, server) {
    return this.#random.oneOf(archive, archive, relay)(node, this.#settings({}, server));
  }

  #settings(given, serverGiven) {
    const { below, oneOf } = this.#random;
    const server = new Server(this.clock, { latencyMs: 1 + below(300), bytesPerMs: oneOf(300, 5000), ...serverGiven });
    this.servers.push(server);
    return { world: this, server, chunkBlocks: oneOf(4, 10, 10, 23), named: below(3) > 0, ...given };
  }

  #outages(longestMs) {
    const { below, oneOf } = this.#random;
    return [oneOf(0, below(2000)), below(EVENTFUL_MS)].map((from) => {
      return { from, to: from + below(longestMs), kind: oneOf(...Object.keys(OUTAGES)) };
    });
  }

  #prefix = () => this.honest.slice(0, 1 + this.#random.below(this.honest.length - 6));

  /** Where archives end. No rollback goes back that far. */
  #skip = () => this.honest.length - 6 - this.#random.below(30);

  /** Sparser than the honest chain, and never ahead of it. */
  #minorityFork() {
    const base = this.#prefix();
    return this.blocks.grow(base, 1 + this.#random.below((this.honest.length - base.length) >> 1), { step: 2 });
  }

  #honestNode() {
    this.#nodes.push(new Node(this.honest));
    return this.#nodes.at(-1);
  }

  /** New blocks, rollbacks, and invalid blocks that some nodes announce and then withdraw. */
  #scheduleBlocks() {
    const { below, oneOf } = this.#random;
    const show = (chain, nodes = this.#nodes) => nodes.forEach((node) => node.set(chain));
    const grow = () => show((this.honest = this.blocks.grow(this.honest, 1 + below(2))));
    const rollBack = () => {
      const depth = 1 + below(3);
      show((this.honest = this.blocks.grow(this.honest.slice(0, -depth), depth + 1)));
    };
    const announceInvalid = () => {
      const nodes = this.#nodes.filter(() => below(4) > 0);
      show(this.blocks.grow(this.honest, 1, { flaw: 'Withdrawn' }), nodes);
      this.clock.after(100 + below(8000), () => show(this.honest, nodes));
    };
    this.clock.after(EVENTFUL_MS + 1, grow);
    for (let at = below(20_000); at < EVENTFUL_MS - 10_000; at += 1000 + below(20_000)) {
      this.clock.after(at, oneOf(grow, grow, rollBack, announceInvalid));
    }
  }
}
