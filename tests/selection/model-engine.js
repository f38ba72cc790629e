// A model of the engine, with the methods that source selection calls. A chain is an array of blocks, and a file is the
// numbers of its blocks. The better of two chains is the denser just after they diverge, and then the longer.
import { PerdixError } from '../../workers/base/errors.ts';

const DENSITY_SLOTS = 24;
const NETWORK = { name: 'private', magic: 1, identity: 'ours', byronEpochSlots: 100 };

export const pointOf = (block) => (block ? { slot: block.slot, hash: block.hash } : null);
export const hashOf = (bytes) => `#${new Int32Array(bytes.slice().buffer).join()}`;

/** All blocks of one simulation. */
export class Blocks {
  #all = [];

  /** `chain` and `count` more blocks, `step` slots apart. The first of them has the `flaw`, if one is given. */
  grow(chain, count, { step = 1, flaw } = {}) {
    const grown = [...chain];
    for (let made = 0; made < count; made++) {
      const [parent, number] = [grown.at(-1), this.#all.length];
      const block = { number, hash: `b${number}`, slot: (parent?.slot ?? 0) + step, parent, height: grown.length };
      this.#all.push(made === 0 ? Object.assign(block, { flaw }) : block);
      grown.push(block);
    }
    return grown;
  }

  encode = (blocks) => new Uint8Array(Int32Array.from(blocks, ({ number }) => number).buffer);

  /** A damaged block is undefined. */
  decode = (bytes) => Array.from(new Int32Array(bytes.slice().buffer), (number) => this.#all[number]);
}

const sharedLength = (a, b) => a.findLastIndex((block, index) => block === b[index]) + 1;

/** Whether the first chain is the better, and for each whether more of its headers could change that. */
function compare(a, b) {
  const shared = sharedLength(a.chain, b.chain);
  const windowEnd = (a.chain[shared - 1]?.slot ?? 0) + DENSITY_SLOTS;
  const density = ({ chain }) => chain.slice(shared).filter(({ slot }) => slot <= windowEnd).length;
  const lead = density(a) - density(b) || a.chain.length - b.chain.length;
  const mayTurn = (side) => !side.complete && (side.chain.at(-1).slot < windowEnd || density(a) === density(b));
  return { firstWins: lead > 0, needsMore: [lead <= 0 && mayTurn(a), lead >= 0 && mayTurn(b)] };
}

export const isBetter = (a, b) => compare({ chain: a, complete: true }, { chain: b, complete: true }).firstWins;

const refusalOf = ({ slot, hash }, rule) => ({ source: '', slot, rule, message: rule, block: hash });

export class ModelEngine {
  memory = 4096;
  progress = null;
  refused = [];
  #blocks;
  #clock;
  #round;
  #front;

  /** A `front` has no blocks before the snapshot's `block`, and its false ledger may be why it `refuses` another. */
  constructor(blocks, clock, chain, front) {
    this.#front = front;
    this.#blocks = blocks;
    this.#clock = clock;
    this.chain = chain;
  }

  async call(method, params, bytes) {
    return this[method](params, bytes);
  }

  async exchange(method, params, bytes) {
    if (method === 'unpackChunk') return { result: {}, bytes };
    const blocks = this.#blocks.decode(bytes);
    const whole = blocks.slice(0, blocks.includes(undefined) ? blocks.indexOf(undefined) : undefined);
    const { slot = null, hash = null } = whole.at(-1) ?? {};
    const result = { lastSlot: slot, lastHash: hash, trailingBytes: blocks.length - whole.length, chunk: { size: 0 } };
    return { result, bytes: this.#blocks.encode(whole) };
  }

  get isInRound() {
    return this.#round !== undefined;
  }

  status() {
    const { chain, refused } = this;
    return { network: NETWORK, tip: pointOf(chain.at(-1)), chainBytes: chain.length, refused, damage: null };
  }

  describeNetwork = ({ genesis }) => ({ ...NETWORK, identity: genesis.shelley });
  hash = (_, bytes) => ({ hash: hashOf(bytes) });
  checkChunk({ name, hash }, bytes) {
    if (hash !== hashOf(bytes))
      throw new PerdixError('source', `${name} is damaged: it has not the hash that names it.`);
    return {};
  }
  checkBlocks = () => ({ refused: [] });
  scanBlocks = () => ({ blocks: [] });
  setRefusals = ({ refused }) => void (this.refused = refused);
  hasBlocks = ({ points }) => ({ held: points.map((point) => this.#lengthAt(point) > 0) });
  interrupt = () => {};

  points() {
    const points = [0, 1, 2, 4, 8, 16, 32, 64].flatMap((depth) => pointOf(this.chain.at(-1 - depth)) ?? []);
    return { points: points.filter((point) => this.#lengthAt(point) > 0) };
  }

  compareChains({ candidates }, bytes) {
    let offset = 0;
    const runs = candidates.map(({ size, complete }) =>
      this.#readRun(bytes.subarray(offset, (offset += size)), complete),
    );
    const verdicts = runs.map((run) => ({ refusal: run.refusal ?? null, ...this.#againstStore(run) }));
    const better = [...verdicts.keys()].filter((index) => verdicts[index].verdict === 'better');
    const agreed = (a, b) => sharedLength(a.chain, b.chain);
    const sharesNewBlocks = (a, b) => agreed(a, b) > this.chain.length && agreed(a, this) === this.chain.length;

    let [best = null] = better;
    for (const rival of better.slice(1)) {
      const [a, b] = [runs[rival], runs[best]];
      if (agreed(a, b) === Math.min(a.chain.length, b.chain.length)) {
        if (a.chain.length > b.chain.length) best = rival;
      } else if (!sharesNewBlocks(a, b)) {
        const { firstWins, needsMore } = compare(a, b);
        if (needsMore[0]) verdicts[rival].verdict = 'more';
        if (needsMore[1]) verdicts[best].verdict = 'more';
        if (firstWins) best = rival;
      }
    }
    if (best === null || verdicts.some(({ verdict }) => verdict === 'more'))
      return { verdicts, best: null, toSlot: null };
    const stops = better
      .map((index) => runs[index])
      .filter((rival) => rival !== runs[best] && sharesNewBlocks(runs[best], rival))
      .filter((rival) => !rival.complete || agreed(rival, runs[best]) < rival.chain.length)
      .map((rival) => rival.chain[agreed(rival, runs[best]) - 1].slot);
    return { verdicts, best, toSlot: stops.length > 0 ? Math.min(...stops) : null };
  }

  syncBegin({ toSlot = Infinity, after = pointOf(this.chain.at(-1)) }) {
    if (this.#round) throw new Error('A round began while another was open.');
    if (after && this.#lengthAt(after) === 0) throw new Error("A round began off the store's chain.");
    const chain = this.chain.slice(0, after ? this.#lengthAt(after) : 0);
    this.#round = { chain, start: chain.length, toSlot, refusal: null, elsewhere: false };
    return { held: [], after };
  }

  async syncOffer({ name, hash }, bytes) {
    const round = this.#round;
    await this.#clock.sleep(5);
    const blocks = hash === undefined || hash === hashOf(bytes) ? this.#blocks.decode(bytes) : [undefined];
    const more = blocks.every((block) => this.#apply(round, block, name));
    if (isBetter(round.chain, this.chain)) this.chain = [...round.chain];
    return { more };
  }

  syncEnd() {
    const { damage, refusal, elsewhere } = this.#round;
    this.#round = undefined;
    if (damage) throw damage;
    return { refusal, elsewhere };
  }

  /** False if the round stops here. */
  #apply(round, block, name) {
    const tip = round.chain.at(-1);
    const isFirst = round.chain.length === round.start;
    if (!block) round.damage = new PerdixError('source', `${name} is damaged.`);
    else if (isFirst && tip && block.slot <= tip.slot) round.elsewhere = block.slot === tip.slot && block !== tip;
    else if (block.slot > round.toSlot) return false;
    else if (block.parent !== tip && isFirst && tip) round.elsewhere = true;
    else if (block.parent !== tip || block.flaw) round.refusal = refusalOf(block, block.flaw ?? 'UnexpectedPrevHash');
    else if (this.#front?.refuses === block) round.refusal = refusalOf(block, 'FalseLedger');
    else round.chain.push(block);
    return !round.damage && !round.elsewhere && !round.refusal;
  }

  #lengthAt({ hash, slot }) {
    if (slot < (this.#front?.block.slot ?? 0)) return 0;
    return this.chain.findIndex((block) => block.hash === hash && block.slot === slot) + 1;
  }

  /** The chain that a run of headers claims, as far as they are valid. */
  #readRun(bytes, complete) {
    const headers = this.#blocks.decode(bytes);
    if (headers.includes(undefined)) return { verdict: 'damaged' };
    let base = headers.length > 0 ? headers[0].parent : this.chain.at(-1);
    const isPlaced = base ? this.#lengthAt(base) > 0 : !this.#front;
    if (!isPlaced) {
      if (!this.#front) return { verdict: 'earlier' };
      base = this.#front.block;
      const mayReachIt = !complete && headers.at(-1).slot <= base.slot;
      if (!headers.includes(base)) return { verdict: mayReachIt ? 'more' : 'apart' };
      headers.splice(0, headers.indexOf(base) + 1);
    }
    const chain = this.chain.slice(0, base ? base.height + 1 : 0);
    for (const header of headers) {
      const rule = header.parent !== chain.at(-1) ? 'UnexpectedPrevHash' : header.flaw === 'BadHeader' && header.flaw;
      if (rule) return { chain, complete: true, refusal: refusalOf(header, rule) };
      chain.push(header);
    }
    return { chain, complete };
  }

  #againstStore(run) {
    if (run.verdict) return run;
    const shared = sharedLength(run.chain, this.chain);
    if (shared === run.chain.length) return { verdict: 'held' };
    const { firstWins, needsMore } = compare(run, { chain: this.chain, complete: true });
    if (!firstWins) return { verdict: needsMore[0] ? 'more' : 'worse' };
    return { verdict: 'better', after: pointOf(this.chain[shared - 1]), drops: this.chain.length - shared };
  }
}
