// A world in which the wallet's real spending code runs from a seed: a toy ledger that forks, sources that lie, tabs that
// die, and a user who pays an invoice again whenever the wallet does not show it as paid. The ledger and the judge of the
// run know nothing of the outbox: they read the transactions' bytes.
import { createHash } from 'node:crypto';
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import { decode } from 'cborg';
import { vi } from 'vitest';
import { PerdixError } from '../../workers/base/errors';
import { createSpending } from '../../workers/wallet/spending/spending';
import { ADA, addressAt, PARAMETERS, STAKE_ADDRESS, strangerAddress } from './imagined.js';

const K = 6;
const SLOTS_PER_BLOCK = 20;
const START = Date.UTC(2030, 0, 1);
const KEY = { purpose: 1852, role: 0, index: 0 };
const OWN = addressAt('base', KEY);
const PAYEES = ['alice', 'bob', 'carol'].map(strangerAddress);
const SOURCES = ['one', 'two'];

const placeOf = ({ tx, index }) => `${tx}#${index}`;

/** Xorshift, seeded through a hash so that neighbouring seeds share nothing. */
function randomFrom(seed) {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32BE() || 1;
  const fraction = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(fraction() * count);
  return { below, chance: (odds) => fraction() < odds, pick: (items) => items[below(items.length)] };
}

const SET = 258;
const parsed = new Map();

function parse(cbor) {
  if (parsed.has(cbor)) return parsed.get(cbor);
  const tags = { [SET]: (inner) => inner() };
  const [body] = decode(hex.decode(cbor), { useMaps: true, tags });
  // The body lies between the array's head and the three bytes of an unsigned transaction's end.
  const id = hex.encode(blake2b(hex.decode(cbor.slice(2, -6)), { dkLen: 32 }));
  const transaction = {
    id,
    inputs: body.get(0).map(([tx, index]) => placeOf({ tx: hex.encode(tx), index })),
    outputs: body.get(1).map(([address, lovelace], index) => {
      const text = bech32.encode('addr_test', bech32.toWords(address), false);
      return { tx: id, index, address: text, lovelace: String(lovelace), assets: {} };
    }),
    fee: String(body.get(2)),
    expires: body.get(3),
    withdrawn: body.has(5) ? String([...body.get(5).values()][0]) : undefined,
  };
  parsed.set(cbor, transaction);
  return transaction;
}

/** A block, with the whole ledger after it. */
class Block {
  constructor(parent, slot) {
    this.parent = parent;
    this.slot = slot;
    this.height = parent ? parent.height + 1 : 0;
    this.unspent = new Map(parent?.unspent);
    this.history = new Map(parent?.history);
    this.spentBy = new Map(parent?.spentBy);
    this.rewards = parent?.rewards ?? 0n;
  }

  violation({ inputs, expires = Infinity, withdrawn }) {
    if (!inputs.every((place) => this.unspent.has(place))) return 'BadInputsUTxO';
    if (this.slot >= expires) return 'OutsideValidityIntervalUTxO';
    return withdrawn !== undefined && BigInt(withdrawn) !== this.rewards ? 'WithdrawalsNotInRewardsCERTS' : null;
  }

  add(transaction) {
    if (this.history.has(transaction.id) || this.violation(transaction)) return;
    for (const place of transaction.inputs) {
      this.unspent.delete(place);
      this.spentBy.set(place, transaction.id);
    }
    for (const output of transaction.outputs) this.unspent.set(placeOf(output), { ...output, key: KEY });
    if (transaction.withdrawn !== undefined) this.rewards = 0n;
    this.history.set(transaction.id, { ...transaction, slot: this.slot, height: this.height });
  }

  back(blocks) {
    return blocks > 0 && this.parent ? this.parent.back(blocks - 1) : this;
  }
}

export class World {
  /** What the run came across, so that a test can tell that it was no idle one. */
  seen = {};
  faults = [];

  constructor(seed) {
    parsed.clear();
    this.random = randomFrom(seed);
    this.keeping = this.random.pick(['archive', 'wallet']);
    this.records = new Map();
    /** Every transaction that a source was given, and those of others. Any of them may enter any block. */
    this.abroad = new Map();
    /** Those that an honest source holds, and that so enter the next block if they can. */
    this.mempool = new Set();
    this.invoices = [];
    /** The ids of the drafts made without `again`. Within one second, a draft with it can have the very same bytes. */
    this.mayRepeat = new Set();
    this.made = 0;
    /** No fork may take back a block that was once k deep. */
    this.floor = 0;
    vi.setSystemTime(START);
    this.tip = new Block(undefined, 0);
    for (let count = 1 + this.random.below(4); count > 0; count--) this.tip.add(this.#income());
    this.verified = this.tip;
    this.tabs = [];
  }

  #note(what) {
    this.seen[what] = (this.seen[what] ?? 0) + 1;
  }

  #foreign(inputs, address, lovelace) {
    const id = createHash('sha256').update(`foreign ${this.made++}`).digest('hex');
    return { id, inputs, outputs: [{ tx: id, index: 0, address, lovelace: String(lovelace), assets: {} }] };
  }

  #income = () => this.#foreign([], OWN, BigInt(20 + this.random.below(60)) * ADA);

  #ownOutputs = (block) => new Map([...block.unspent].filter(([, { address }]) => address === OWN));

  // The chain.

  get #slot() {
    return Math.floor((Date.now() - START) / 1000);
  }

  /** `greed` is the chance that a transaction which was held back appears. */
  #forge(parent, slot, greed) {
    const block = new Block(parent, slot);
    if (this.random.chance(0.05)) block.rewards += 7n * ADA;
    const held = [...this.abroad.values()].filter(() => this.random.chance(greed));
    if (this.random.chance(0.5)) held.reverse();
    for (const transaction of [...held, ...this.mempool]) block.add(transaction);
    this.mempool.clear();
    return block;
  }

  #adopt(tip) {
    this.tip = tip;
    this.floor = Math.max(this.floor, tip.height - K);
    this.#checkPayees();
  }

  async grow(blocks, greed = 0.1) {
    for (let count = 0; count < blocks; count++) {
      await vi.advanceTimersByTimeAsync(SLOTS_PER_BLOCK * 1000);
      this.#adopt(this.#forge(this.tip, this.#slot, greed));
    }
  }

  /** The new blocks crowd into the earliest slots, where transactions that have since expired are valid. */
  async fork() {
    await vi.advanceTimersByTimeAsync(SLOTS_PER_BLOCK * 1000);
    const depth = Math.min(1 + this.random.below(K), this.tip.height - this.floor);
    const greed = this.random.pick([0, 0.3, 1]);
    let block = this.tip.back(depth);
    this.mempool.clear();
    for (let count = 0; count < depth; count++) block = this.#forge(block, block.slot + 1, greed);
    this.#adopt(this.#forge(block, this.#slot, greed));
  }

  /** The same keys are used on another device, or the account is paid. */
  outsider() {
    const output = this.random.pick([...this.#ownOutputs(this.tip).values()]);
    const transaction =
      output && this.random.chance(0.4)
        ? this.#foreign([placeOf(output)], this.random.pick([OWN, strangerAddress('shop')]), output.lovelace)
        : this.#income();
    this.abroad.set(transaction.id, transaction);
    this.mempool.add(transaction);
  }

  // What a tab sees of the world.

  async #submit(bytes, name, tab) {
    const fail = (kind, more) => new PerdixError(kind, name, undefined, [{ source: name, kind, message: '', ...more }]);
    const manner = this.honest
      ? 'takes'
      : this.random.pick(['takes', 'takes', 'hoards', 'refuses', 'refuses', 'drops', 'hangs', 'closed', 'kills']);
    if (manner === 'closed') throw fail('source', { notOffered: true });
    const transaction = parse(hex.encode(bytes));
    this.abroad.set(transaction.id, transaction);
    if (manner === 'takes' || (manner !== 'hoards' && this.random.chance(0.3))) this.mempool.add(transaction);
    if (manner === 'takes' || manner === 'hoards') return { takenBy: [name], failures: [] };
    if (manner === 'kills' && this.random.chance(0.3)) this.#kill(tab);
    if (manner === 'hangs') await new Promise((resolve) => setTimeout(resolve, 15_000));
    throw fail(manner === 'refuses' ? 'input' : 'source');
  }

  #check(cbor, after = []) {
    const transaction = parse(cbor);
    const block = new Block(this.verified, Math.max(this.#slot, this.verified.slot + 1));
    for (const earlier of after) if (parse(earlier).id !== transaction.id) block.add(parse(earlier));
    const { id, fee, inputs, outputs, withdrawn, expires } = transaction;
    const rule = block.violation(transaction);
    const refOf = (place) => ({ tx: place.slice(0, 64), index: Number(place.slice(65)) });
    const known = inputs.flatMap((place) => block.unspent.get(place) ?? []);
    const ownIn = (all) =>
      all.reduce((sum, { address, lovelace }) => sum + (address === OWN ? BigInt(lovelace) : 0n), 0n);
    const moved = { lovelace: String(ownIn(outputs) - ownIn(known)), assets: {}, withdrawn: withdrawn ?? '0' };
    return {
      effect: { ifScriptsPass: { ...moved, funding: 'own', deposit: '0', refund: '0' } },
      ...{ id, fee, outputs, valid: true, certificates: [], votes: [], expiresAt: START + expires * 1000 },
      expiresSlot: expires ?? null,
      violation: rule && { rule, message: rule },
      inputs: known,
      unknownInputs: inputs.filter((place) => !block.unspent.has(place)).map(refOf),
      withdrawals: withdrawn === undefined ? [] : [{ stakeAddress: STAKE_ADDRESS, lovelace: withdrawn }],
    };
  }

  #stored(id) {
    const { history, spentBy, height } = this.verified;
    const found = history.get(id);
    if (!found && this.keeping === 'wallet') throw new PerdixError('input', 'It is not kept.');
    if (!found) return null;
    const outputs = found.outputs.map((output) => ({ ...output, spentBy: spentBy.get(placeOf(output)) ?? null }));
    return { id, slot: found.slot, block: found, confirmations: height - found.height + 1, outputs };
  }

  #open() {
    const tab = { alive: true, closing: new AbortController() };
    /** A dead tab does nothing more, and hears no answer. */
    const whileAlive =
      (call) =>
      async (...args) => {
        const answer = tab.alive ? await call(...args) : undefined;
        return tab.alive ? answer : new Promise(() => {});
      };
    const client = {
      submit: whileAlive((bytes, { sources: [name] }) => this.#submit(bytes, name, tab)),
      checkTransaction: whileAlive((cbor, options) => this.#check(cbor, options?.after)),
      transaction: whileAlive((id) => this.#stored(id)),
      status: whileAlive(() => {
        const { verified: tip, keeping } = this;
        return { keeping, tip, immutableTip: tip.height >= K ? tip.back(K) : null };
      }),
    };
    const read = (name) => this.records.get(name) && JSON.parse(this.records.get(name));
    const table = {
      get: whileAlive(read),
      change: whileAlive((name, change) => {
        const value = change(read(name));
        this.records.set(name, JSON.stringify(value));
        return value;
      }),
    };
    const account = {
      kind: 'account',
      info: { index: 0, gap: 1 },
      publicKey: () => new Uint8Array(32),
      owns: (address) => address === OWN,
      pathOf: () => KEY,
      freshAddress: () => ({ address: OWN }),
      transaction: (id) => tab.block.history.get(id),
      outputs: () => tab.outputs,
      summary: () => ({ missingBefore: null }),
      refresh: async () => {
        const block = (tab.block = this.verified);
        const epoch = { ...PARAMETERS.epoch, startTime: START };
        tab.outputs = this.#ownOutputs(block);
        account.parameters = {
          ...PARAMETERS,
          epoch,
          securityParam: K,
          tip: { slot: block.slot, height: block.height },
        };
        const rewardBalance = String(block.rewards);
        account.stake = { address: STAKE_ADDRESS, registered: true, drep: 'alwaysAbstain', rewardBalance };
        await tab.spending.refresh();
      },
    };
    const host = { account, client, records: () => table, scope: 'all', closing: tab.closing.signal, changed() {} };
    const died = new Promise((resolve) => tab.closing.signal.addEventListener('abort', () => resolve()));
    /** Resolves with undefined if the tab dies first. */
    const does = (work) => Promise.race([work, died]);
    return Object.assign(tab, { spending: createSpending(host), does, refresh: () => does(account.refresh()) });
  }

  #kill(tab) {
    tab.alive = false;
    tab.closing.abort();
    this.tabs = this.tabs.filter((other) => other !== tab);
  }

  closeTabs() {
    for (const tab of this.tabs) this.#kill(tab);
  }

  /** One of the open tabs, or a new one. Its chain may be behind. */
  async tab() {
    if (this.tabs.length > 0 && (this.tabs.length > 1 || this.random.chance(0.8))) return this.random.pick(this.tabs);
    const tab = this.#open();
    this.tabs = [...this.tabs, tab];
    await tab.refresh();
    return tab;
  }

  async sync() {
    this.verified = this.tip;
    for (const tab of this.tabs) {
      await tab.refresh();
      if (tab.alive) this.#checkStates(tab);
    }
  }

  // The user.

  /** Each has an amount of its own, by which its payments are known. `owed` is how often the user means to pay it. */
  #newInvoice() {
    const lovelace = String(BigInt(2 + this.random.below(25)) * ADA + BigInt(this.invoices.length));
    this.invoices.push({ address: this.random.pick(PAYEES), lovelace, owed: 1 });
    return this.invoices.at(-1);
  }

  #timesPaid({ address, lovelace }, block) {
    const outputs = [...block.history.values()].flatMap((transaction) => transaction.outputs);
    return outputs.filter((output) => output.address === address && output.lovelace === lovelace).length;
  }

  /**
   * A new invoice, or again one or two that the tab's chain does not show as paid. With `again`, the user means to pay
   * them once more. Nothing waits for the sources.
   */
  async pay(again = false) {
    const { random } = this;
    const tab = await this.tab();
    await tab.refresh();
    const unpaid = this.invoices.filter((invoice) => this.#timesPaid(invoice, tab.block) < invoice.owed);
    const choose = () => (unpaid.length > 0 && random.chance(0.65) ? random.pick(unpaid) : this.#newInvoice());
    const chosen = [...new Set(random.chance(0.2) ? [choose(), choose()] : [choose()])];
    if (again) for (const invoice of chosen) invoice.owed++;
    const payments = chosen.map(({ address, lovelace }) => ({ address, lovelace }));
    const intent = { payments, again, lifetimeMs: random.pick([50_000, 150_000, 7_200_000]) };
    if (tab.spending.stake().rewardBalance !== '0' && random.chance(0.5)) intent.withdraw = true;
    try {
      const { cbor, repeats = [] } = (await tab.does(tab.spending.draft(intent))) ?? {};
      if (!tab.alive) return;
      this.#note(again ? 'separate' : repeats.length > 0 ? 'repeat' : 'payment');
      if (!again) this.mayRepeat.add(parse(cbor).id);
      const options = { sources: SOURCES.slice(0, 1 + random.below(2)), evenIfStale: true };
      const leaving = random.chance(0.1) ? tab.spending.save(cbor) : tab.spending.send(cbor, options);
      leaving.then(
        ({ saved }) => saved && this.abroad.set(parse(cbor).id, parse(cbor)),
        (error) => this.#refused(error),
      );
      await vi.advanceTimersByTimeAsync(random.pick([0, 1000]));
    } catch (error) {
      this.#refused(error);
    }
  }

  #refused(error) {
    if (!error.code) this.faults.push(`an unexpected failure: ${error.stack}`);
    this.#note(error.code);
  }

  async forget() {
    const { spending, does } = await this.tab();
    const sent = this.random.pick(spending.sent());
    if (sent) await does(spending.forget(sent.id));
  }

  // The judge.

  #checkPayees() {
    for (const invoice of this.invoices) {
      if (this.#timesPaid(invoice, this.tip) > invoice.owed)
        this.faults.push(`${invoice.lovelace} lovelace was paid too often`);
    }
  }

  /** Whether some later block of this chain could hold it, if whatever it builds on comes too. */
  #couldFollow(transaction, block) {
    if (block.slot >= (transaction.expires ?? Infinity)) return false;
    return transaction.inputs.every((place) => {
      if (block.unspent.has(place)) return true;
      const id = place.slice(0, 64);
      const parent = this.abroad.get(id) ?? [...parsed.values()].find((other) => other.id === id);
      return !block.history.has(id) && this.#couldFollow(parent, block);
    });
  }

  #checkStates({ spending, block }) {
    for (const { id, cbor, state, paidBy, blocked, rolledBack, repeats } of spending.sent()) {
      const transaction = parse(cbor);
      const isRight = {
        confirmed: () => block.history.has(id),
        // The wallet cannot know what became of a stranger's payment to it that was rolled back.
        pending: () => !block.history.has(id) && (this.#couldFollow(transaction, block) || blocked !== undefined),
        expired: () => !block.history.has(id) && block.slot >= transaction.expires,
        superseded: () => !block.history.has(id) && !this.#couldFollow(transaction, block),
      }[state];
      if (!isRight?.()) this.faults.push(`a transaction is wrongly ${state} at height ${block.height}`);
      if (paidBy && !block.history.has(paidBy)) this.faults.push('a payment is wrongly said to be paid by another');
      if (repeats && !this.mayRepeat.has(id)) this.faults.push('a separate payment is taken for a repeat');
      for (const what of [state, blocked, paidBy && 'paidBy', rolledBack && 'rolledBack']) if (what) this.#note(what);
    }
  }

  /** With honest sources and a tab open, all that can be paid is paid without the user. Then the rest expires. */
  async settle() {
    this.honest = true;
    const tab = await this.tab();
    for (let blocks = 0; blocks === 0 || tab.spending.sent().some(this.#isOffered); blocks++) {
      if (blocks === 60) return void this.faults.push('a pending payment is never offered');
      await this.grow(1, 0);
      await this.sync();
    }
    this.closeTabs();
    await this.grow(2, 1);
    await vi.advanceTimersByTimeAsync(7_200_000);
    await this.grow(1, 1);
    const last = await this.tab();
    await this.sync();
    if (last.spending.sent().some(({ state }) => state === 'pending')) this.faults.push('a payment stays pending');
    this.closeTabs();
  }

  #isOffered = ({ state, saved, waitsForSaved, blocked }) =>
    state === 'pending' && !saved && !waitsForSaved && !blocked;
}

const STEPS = [
  [9, (world) => world.pay()],
  [1, (world) => world.pay(true)],
  [5, (world) => world.grow(1 + world.random.below(3)).then(() => world.sync())],
  [2, (world) => world.grow(1)],
  [2, (world) => world.fork().then(() => world.sync())],
  [1, (world) => world.fork()],
  [2, (world) => world.forget()],
  [2, (world) => world.outsider()],
  [1, (world) => world.closeTabs()],
  [
    1,
    async function beAway(world) {
      world.closeTabs();
      if (world.random.chance(0.7)) await world.fork();
      await world.grow(2 * K, world.random.pick([0, 0.1]));
      await world.tab();
      await world.sync();
    },
  ],
].flatMap(([weight, step]) => Array(weight).fill(step));

/** Needs fake timers. */
export async function simulate(seed, steps = 30) {
  const world = new World(seed);
  for (let count = 0; count < steps; count++) await world.random.pick(STEPS)(world);
  await world.settle();
  vi.clearAllTimers();
  return world;
}
