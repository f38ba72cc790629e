// A private network that keeps up with the clock (docs/devnet.md). After each block it keeps a copy of the forger, so
// that it can go back some blocks and forge others. Readers see such a fork only once it is the longer chain.
import { setTimeout as sleep } from 'node:timers/promises';
import { PerdixError } from '../../workers/client-api';
import type { Engine } from '../../workers/engine/engine';
import type { Methods } from '../../workers/engine/protocol';
import type { SubmitAnswer } from '../../workers/mirror/submit';
import type { Tip } from '../../workers/types';
import type { LiveMirror } from '../publish/live-mirror';
import { Turns } from '../../workers/turns';

const SLOT_MS = 1000;
/** Each copy of the forger has the whole UTxO set, so a large network can fork less deep. */
const MOST_KEPT_OUTPUTS = 1_000_000;

export type ForgedNetwork = Methods['forgeBegin']['result'];

/** The chain as it was after a block. */
interface Kept {
  name: string;
  tip: Tip | null;
  /** The block's submitted transactions, by id. */
  submitted: Map<string, Uint8Array>;
}

export interface Fork {
  /** The last block that the two chains share. */
  after: Tip | null;
  tip: Tip;
  /** The ids of the submitted transactions that the replaced blocks had. */
  dropped: string[];
  /** Those of them that were offered again and taken. The others have lost an input to the fork. */
  resubmitted: string[];
}

/** A fork that is not yet longer than the mirror's chain. */
interface Rival {
  after: Tip | null;
  heightToPass: number;
  blocks: Uint8Array[];
  adopted(tip: Tip): void;
}

export class LiveNetwork {
  readonly #engine: Engine;
  readonly #network: ForgedNetwork;
  readonly #mirror: LiveMirror;
  readonly #turns = new Turns();
  /** Oldest first, up to the tip. */
  #kept: Kept[] = [];
  #copies = 0;
  #waiting = new Map<string, Uint8Array>();
  #rival: Rival | undefined;

  constructor(engine: Engine, network: ForgedNetwork, mirror: LiveMirror) {
    this.#engine = engine;
    this.#network = network;
    this.#mirror = mirror;
  }

  get tip(): Tip | null {
    return this.#kept.at(-1)?.tip ?? null;
  }

  /** Forges and publishes all that lies before now. */
  async forgePast(onProgress: (slot: number, of: number) => void) {
    let { result } = await this.#engine.exchange('forgeBlocks', { beforeSlot: 0 });
    // Only the last blocks are forged one at a time, with a copy for each.
    const beforeSlot = this.#slotsBegun() - 3 * this.#reach(result.utxos) * this.#network.slotsPerBlock;
    while (result.nextSlot < beforeSlot) {
      const batch = await this.#engine.exchange('forgeBlocks', { beforeSlot });
      await this.#mirror.rollForward(batch.bytes);
      result = batch.result;
      onProgress(result.nextSlot, beforeSlot);
    }
    await this.#keep(result, new Map());
    await this.#catchUp();
    await this.#mirror.publish();
  }

  /** Forges as each slot begins, until the signal. */
  async run(signal: AbortSignal) {
    while (!signal.aborted) {
      await sleep(SLOT_MS - (Date.now() % SLOT_MS), undefined, { signal }).catch(() => {});
      await this.#turns.take(() => this.#catchUp());
    }
  }

  submit(transaction: Uint8Array): Promise<SubmitAnswer> {
    return this.#turns.take(() => this.#offer(transaction));
  }

  /** From the network's own wallet. */
  pay(address: string, lovelace: string): Promise<Methods['forgePay']['result']> {
    return this.#turns.take(async () => {
      const { result, bytes } = await this.#engine.exchange('forgePay', { address, lovelace });
      if ('id' in result) this.#waiting.set(result.id, bytes);
      return result;
    });
  }

  /**
   * Replaces the last `depth` blocks by more than as many, and resolves when readers see that. Their submitted
   * transactions are dropped, unless they are to be offered `again`.
   */
  async fork(depth: number, again: boolean): Promise<Fork> {
    const { adoption, ...fork } = await this.#turns.take(() => this.#startFork(depth, again));
    return { ...fork, tip: await adoption };
  }

  async #startFork(depth: number, again: boolean) {
    if (this.#rival) throw new PerdixError('input', 'The last fork is not yet the longer chain. Wait for it.');
    const [base, deepest] = [this.#kept.at(-1 - depth), this.#kept.length - 1];
    if (depth < 1 || !base) throw new PerdixError('input', `A fork's depth must now be from 1 to ${deepest} blocks.`);
    const heightToPass = (this.tip as Tip).height;
    const replaced = this.#kept.splice(-depth);
    for (const { name } of replaced) await this.#engine.call('forgeForget', { name });
    await this.#engine.call('forgeRestore', { name: base.name });
    // The same pools win the same slots, so the fork differs by missing the first of them.
    await this.#engine.call('forgeSkip', { toSlot: (replaced[0]?.tip as Tip).slot + 1 });

    const dropped = new Map(replaced.flatMap(({ submitted }) => [...submitted]));
    const offers = new Map([...(again ? dropped : []), ...this.#waiting]);
    this.#waiting.clear();
    const adoption = new Promise<Tip>((adopted) => {
      this.#rival = { after: base.tip, heightToPass, blocks: [], adopted };
    });
    // First before the fork's own traffic can spend their inputs, and then for those that were not yet valid.
    const early = await this.#offerEach(offers);
    await this.#catchUp();
    const refused = await this.#offerEach(early);
    const ids = [...dropped.keys()];
    return { after: base.tip, dropped: ids, resubmitted: ids.filter((id) => again && !refused.has(id)), adoption };
  }

  /** Resolves with those that were refused, or found no room. */
  async #offerEach(transactions: Map<string, Uint8Array>) {
    const refused = new Map<string, Uint8Array>();
    for (const [id, transaction] of transactions) {
      const answer = await this.#offer(transaction).catch(() => ({}));
      if (!('id' in answer)) refused.set(id, transaction);
    }
    return refused;
  }

  async #offer(transaction: Uint8Array): Promise<SubmitAnswer> {
    const answer = await this.#engine.call('forgeSubmit', {}, transaction);
    if ('id' in answer && !this.#waiting.has(answer.id)) this.#waiting.set(answer.id, transaction);
    return answer;
  }

  async #catchUp() {
    const params = { beforeSlot: this.#slotsBegun(), mostBlocks: 1 };
    const blocks: Uint8Array[] = this.#rival?.blocks ?? [];
    for (;;) {
      const { result, bytes } = await this.#engine.exchange('forgeBlocks', params);
      if (result.blocks === 0) break;
      blocks.push(bytes);
      await this.#keep(result, this.#takeWaiting(result.included));
    }
    const [rival, tip] = [this.#rival, this.tip];
    if (rival ? (tip?.height ?? -1) <= rival.heightToPass : blocks.length === 0) return;
    if (rival) await this.#mirror.rollBack(rival.after);
    await this.#mirror.rollForward(Buffer.concat(blocks));
    await this.#mirror.publish();
    this.#rival = undefined;
    rival?.adopted(tip as Tip);
  }

  #takeWaiting(ids: string[]): Kept['submitted'] {
    const taken = new Map(ids.map((id) => [id, this.#waiting.get(id) as Uint8Array]));
    for (const id of ids) this.#waiting.delete(id);
    // A block that takes none has found the rest invalid.
    if (ids.length === 0) this.#waiting.clear();
    return taken;
  }

  async #keep({ tip, utxos }: Methods['forgeBlocks']['result'], submitted: Kept['submitted']) {
    const name = String(this.#copies++);
    await this.#engine.call('forgeKeep', { name });
    this.#kept.push({ name, tip, submitted });
    const surplus = this.#kept.splice(0, Math.max(this.#kept.length - 1 - this.#reach(utxos), 0));
    for (const old of surplus) await this.#engine.call('forgeForget', { name: old.name });
  }

  /** The most blocks that a fork can replace. */
  #reach(outputs: number): number {
    return Math.max(Math.min(this.#network.byronEpochSlots / 10, Math.floor(MOST_KEPT_OUTPUTS / outputs)), 1);
  }

  /** In Byron's longer slots it would count too few, which is safe. */
  #slotsBegun(): number {
    const { endSlot, endTime } = this.#network;
    return Math.max(endSlot + 1 + Math.floor((Date.now() - endTime) / SLOT_MS), 0);
  }
}
