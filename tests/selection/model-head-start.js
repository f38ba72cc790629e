// A model of an engine whose store began at a snapshot: two chain states, and the verdict that leaves one of them.
import { PerdixError } from '../../workers/base/errors.ts';
import { ModelEngine, isBetter, pointOf } from './model-engine.js';

export class ModelHeadStart {
  memory = 4096;
  progress = null;
  proofProgress = null;
  /** With no files, the records of sources last for one sync. */
  folder = { list: async () => [], open: () => Promise.reject(new Error('The model has no files.')) };
  state = 'provisional';
  /** While it is set, the proof can begin no round. */
  isDiskFull = false;
  #clock;
  #isFalse;

  /** `chain` ends with the snapshot's block. With `isFalse` its ledger is not that chain's, and `refuses` a block. */
  constructor(blocks, clock, chain, { isFalse = false, refuses } = {}) {
    this.#clock = clock;
    this.#isFalse = isFalse;
    this.block = chain.at(-1);
    this.front = new ModelEngine(blocks, clock, chain, { block: this.block, refuses });
    this.proof = new ModelEngine(blocks, clock, []);
  }

  get store() {
    return this.state === 'provisional' ? this.front : this.proof;
  }

  get #start() {
    return { ...pointOf(this.block), state: this.state };
  }

  exchange = (...args) => this.proof.exchange(...args);

  async call(method, { proof, ...params }, bytes) {
    if (method === 'proofEnd') return this.#endProof();
    if (method === 'watched') return { wanted: null };
    if (proof && this.state !== 'provisional' && method !== 'interrupt') throw new PerdixError('input', 'No proof.');
    if (proof && this.isDiskFull && method === 'syncBegin') throw new PerdixError('storage', 'It is full.', 'full');
    const result = await (proof ? this.proof : this.store).call(method, params, bytes);
    return method === 'status' ? { ...result, start: this.#start } : result;
  }

  async #endProof() {
    const { front, proof } = this;
    const hasBlock = proof.chain.includes(this.block);
    if (!hasBlock && !isBetter(proof.chain, front.chain)) return { start: this.#start };
    do await this.#clock.sleep(50);
    while (front.isInRound);
    this.state = hasBlock && !this.#isFalse ? 'proven' : 'disproven';
    if (this.state === 'proven') proof.chain = front.chain;
    return { start: this.#start };
  }
}
