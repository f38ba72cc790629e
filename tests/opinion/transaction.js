// A Conway transaction that a test describes and may then spoil. Building it balances it, prices it and signs it, so
// that it breaks only the rule that was aimed at. It uses none of the product's code.
import * as cborg from 'cborg';
import { ADA, hex } from '../support/transactions.js';
import { hash256 } from './owners.js';
import { COINS_PER_BYTE, COLLATERAL_PERCENT, COST_MODELS, FEE, PRICES } from './parameters.js';

// prettier-ignore
const BODY = {
  inputs: 0, outputs: 1, fee: 2, until: 3, certificates: 4, withdrawals: 5, metadataHash: 7, from: 8, mint: 9,
  scriptDataHash: 11, collateral: 13, requiredSigners: 14, network: 15, collateralReturn: 16, totalCollateral: 17,
  references: 18, votes: 19, proposals: 20, treasury: 21, donation: 22,
};
const WITNESSES = { keys: 0, native: 1, byron: 2, plutus1: 3, datums: 4, redeemers: 5, plutus2: 6, plutus3: 7 };
const OUTPUT = { address: 0, value: 1, datum: 2, script: 3 };
const PURPOSES = ['spend', 'mint', 'certify', 'withdraw', 'vote'];
const SCRIPT_TIER_BYTES = 25_600;

/** The ledger takes a map's keys in any order, so they are left as they were added. */
export const encode = (value) => cborg.encode(value, { mapSorter: null });

export const embedded = (value) => new cborg.Tagged(24, encode(value));
export const unitOf = (policy, name) => `${policy.hash.toString('hex')}.${Buffer.from(name).toString('hex')}`;
export const placeOf = ({ id, index }) => [id, index];
export const total = (items, amountOf) => items.reduce((sum, item) => sum + amountOf(item), 0);
const unlessEmpty = (items) => ((items.length ?? items.size) > 0 ? items : undefined);

/** A CBOR map of the fields that are not undefined. */
const numbered = (keys, fields) =>
  new Map(Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[keys[name], value]])));

function netTokens(added, removed = []) {
  const net = {};
  const count = (tokens = {}, sign) =>
    Object.entries(tokens).forEach(([unit, quantity]) => (net[unit] = (net[unit] ?? 0) + sign * quantity));
  for (const { tokens } of added) count(tokens, 1);
  for (const { tokens } of removed) count(tokens, -1);
  return Object.fromEntries(Object.entries(net).filter(([, quantity]) => quantity !== 0));
}

function encodeTokens(tokens) {
  const policies = new Map();
  for (const [unit, quantity] of Object.entries(tokens)) {
    const [policy, name] = unit.split('.');
    policies.set(policy, (policies.get(policy) ?? new Map()).set(hex(name), quantity));
  }
  return new Map([...policies].map(([policy, names]) => [hex(policy), names]));
}

export const encodeValue = ({ lovelace, tokens = {} }) =>
  Object.keys(tokens).length === 0 ? lovelace : [lovelace, encodeTokens(tokens)];

/** An output names the hash of its `datum`, holds its `inline` datum, and `holds` a reference script. */
export function encodeOutput(output) {
  const { owner, address = owner.address(), datum, inline, holds, asMap } = output;
  const datumHashes = datum === undefined ? [] : [hash256(encode(datum))];
  if (!asMap && inline === undefined && !holds) return [address, encodeValue(output), ...datumHashes];
  return numbered(OUTPUT, {
    address,
    value: encodeValue(output),
    datum: inline === undefined ? datumHashes.map((hash) => [0, hash])[0] : [1, embedded(inline)],
    script: holds && embedded([holds.language, holds.code]),
  });
}

export const leastAda = (output) => COINS_PER_BYTE * (160 + encode(encodeOutput({ ...output, lovelace: ADA })).length);

const scriptSize = ({ holds }) => (holds ? (holds.language ? holds.code : encode(holds.code)).length : 0);

/** Each tier costs a fifth more than the one before, and the sum is rounded down. */
function referenceScriptsFee(size) {
  const tiers = Math.floor(size / SCRIPT_TIER_BYTES);
  let scaled = 0n;
  for (let tier = 0; tier <= tiers; tier++) {
    const bytes = tier < tiers ? SCRIPT_TIER_BYTES : size % SCRIPT_TIER_BYTES;
    scaled += BigInt(bytes * FEE.perScriptByte) * 6n ** BigInt(tier) * 5n ** BigInt(tiers - tier);
  }
  return Number(scaled / 5n ** BigInt(tiers));
}

function budgetFee(runs) {
  const [[perMemory, memoryUnits], [perStep, stepUnits]] = [PRICES.memory, PRICES.steps];
  const scaled = total(runs, ({ memory, steps }) => memory * perMemory * (stepUnits / memoryUnits) + steps * perStep);
  return Math.ceil(scaled / stepUnits);
}

/** Plutus V1 has its key and its model wrapped in byte strings, and a list of indefinite length. */
function languageView(language) {
  const model = COST_MODELS[`PlutusV${language}`];
  if (language > 1) return [language - 1, model];
  return [encode(0), Buffer.concat([hex('9f'), ...model.map((cost) => encode(cost)), hex('ff')])];
}

/** The ledger sorts inputs by id and index, and credentials with scripts first. */
const inLedgerOrder = {
  coins: (a, b) => Buffer.compare(a.id, b.id) || a.index - b.index,
  owners: (a, b) => b.credential[0] - a.credential[0] || Buffer.compare(a.hash, b.hash),
  voters: (a, b) => (a.role >> 1) - (b.role >> 1) || inLedgerOrder.owners(a.owner, b.owner),
};

export class Transaction {
  /** Coins, which are outputs with an `id` and an `index`. */
  inputs = [];
  references = [];
  collateral = [];
  outputs = [];
  mint = {};
  certificates = [];
  withdrawals = [];
  votes = [];
  proposals = [];
  /** What the certificates and proposals lock, less what they free. */
  deposits = 0;
  /** More fields of the body, by their names in `BODY`. They replace those that are worked out. */
  fields = {};
  auxiliary = null;
  valid = true;

  signers = new Set();
  scripts = new Set();
  datums = [];
  /** One for each redeemer. */
  runs = [];
  /** The languages whose cost models are hashed, if not those of the runs. */
  languages;

  /** What is paid above the least fee, and put up above the least collateral. With `null`, all the collateral is. */
  feeAbove = 1000;
  collateralAbove = 1000;
  statesCollateral = false;
  tagsSets = true;
  listsRedeemers = false;
  /** A test may change the named fields of the body before it is signed, and those of the witnesses after. */
  editBody = () => {};
  editWitnesses = () => {};

  /** The `change` is the last output, and is that owner's. */
  constructor(change) {
    this.change = change;
  }

  /** Adds a key's signature or a script. For Plutus it adds a run too, and returns it. */
  authorize(owner, purpose, target) {
    (owner.code ? this.scripts : this.signers).add(owner);
    if (!owner.language) return undefined;
    const run = { purpose, target, owner, data: this.runs.length, memory: 200_000, steps: 1_000_000_000 };
    this.runs.push(run);
    return run;
  }

  spend(coin) {
    this.inputs.push(coin);
    if (coin.owner.language && coin.datum !== undefined) this.datums.push(coin.datum);
    return this.authorize(coin.owner, 'spend', coin);
  }

  /** Without `lovelace`, the output gets the least that it may hold. */
  pay(output) {
    this.outputs.push({ lovelace: leastAda(output), ...output });
    return this.outputs.at(-1);
  }

  pledge(coin) {
    this.collateral.push(coin);
    if (!coin.owner.code) this.signers.add(coin.owner);
  }

  issue(policy, quantities) {
    for (const [name, quantity] of Object.entries(quantities)) this.mint[unitOf(policy, name)] = quantity;
    return this.authorize(policy, 'mint', policy.hash.toString('hex'));
  }

  certify(certificate, { by, deposit = 0 } = {}) {
    this.certificates.push(certificate);
    this.deposits += deposit;
    return by && this.authorize(by, 'certify', certificate);
  }

  withdraw(owner, lovelace, network) {
    this.withdrawals.push({ owner, lovelace, network });
    return this.authorize(owner, 'withdraw', owner);
  }

  /** `role` is the voter's tag in the CDDL. */
  vote(role, owner, action, choice) {
    this.votes.push({ role, owner, action, choice });
    return this.authorize(owner, 'vote', owner);
  }

  propose(deposit, returnAccount, action, anchor) {
    this.proposals.push([deposit, returnAccount, action, anchor]);
    this.deposits += deposit;
  }

  /** The `coins` are its outputs, and `size` is what the ledger measures: all but the byte of the validity flag. */
  build() {
    // A higher fee can make the change shorter. Where no fee is then exact, this settles on the higher one.
    for (let fee = FEE.fixed, attempt = 0; ; attempt++) {
      const built = this.#withFee(fee);
      const scriptsSize = total([...new Set([...this.inputs, ...this.references])], scriptSize);
      const leastFee = FEE.fixed + FEE.perByte * built.size + budgetFee(this.runs) + referenceScriptsFee(scriptsSize);
      const wanted = leastFee + this.feeAbove;
      if (wanted === fee || (attempt > 3 && wanted < fee)) return { ...built, leastFee };
      fee = wanted;
    }
  }

  #withFee(fee) {
    const set = (items) => unlessEmpty(items) && (this.tagsSets ? new cborg.Tagged(258, items) : items);
    const scriptsIn = (language) => set([...this.scripts].filter((s) => s.language === language).map((s) => s.code));
    const [redeemers, datums] = [this.#redeemers(), set(this.datums)];
    const outputs = [...this.outputs, this.#change(fee)];
    const body = {
      inputs: set(this.inputs.map(placeOf)) ?? [],
      references: set(this.references.map(placeOf)),
      collateral: set(this.collateral.map(placeOf)),
      outputs: outputs.map(encodeOutput),
      fee,
      certificates: set(this.certificates),
      withdrawals: unlessEmpty(new Map(this.withdrawals.map((w) => [w.owner.account(w.network), w.lovelace]))),
      mint: unlessEmpty(encodeTokens(this.mint)),
      votes: unlessEmpty(
        new Map(this.votes.map((v) => [[v.role, v.owner.hash], new Map([[v.action, [v.choice, null]]])])),
      ),
      proposals: set(this.proposals),
      metadataHash: this.auxiliary ? hash256(encode(this.auxiliary)) : undefined,
      scriptDataHash: this.#scriptDataHash(redeemers, datums),
      ...this.#collateralFields(fee),
      ...this.fields,
    };
    this.editBody(body);

    const id = hash256(encode(numbered(BODY, body)));
    const signatures = (byron) => set([...this.signers].filter((k) => !!k.byron === byron).map((k) => k.witness(id)));
    const witnesses = {
      keys: signatures(false),
      byron: signatures(true),
      native: scriptsIn(0),
      plutus1: scriptsIn(1),
      plutus2: scriptsIn(2),
      plutus3: scriptsIn(3),
      datums,
      redeemers,
    };
    this.editWitnesses(witnesses);

    const bytes = Buffer.from(
      encode([numbered(BODY, body), numbered(WITNESSES, witnesses), this.valid, this.auxiliary]),
    );
    return { id, bytes, size: bytes.length - 1, coins: outputs.map((output, index) => ({ ...output, id, index })) };
  }

  #change(fee) {
    const [held, spent] = [[...this.inputs, ...this.withdrawals], this.outputs].map((side) =>
      total(side, ({ lovelace }) => lovelace),
    );
    return {
      owner: this.change,
      lovelace: Math.max(held - spent - fee - this.deposits - (this.fields.donation ?? 0), 2 * ADA),
      tokens: netTokens([...this.inputs, { tokens: this.mint }], this.outputs),
    };
  }

  #collateralFields(fee) {
    if (this.collateral.length === 0 || this.collateralAbove === null) return {};
    const staked = Math.ceil((fee * COLLATERAL_PERCENT) / 100) + this.collateralAbove;
    const lovelace = total(this.collateral, (coin) => coin.lovelace) - staked;
    return {
      collateralReturn: encodeOutput({ owner: this.change, lovelace, tokens: netTokens(this.collateral) }),
      totalCollateral: this.statesCollateral ? staked : undefined,
    };
  }

  #redeemers() {
    const targets = {
      spend: this.inputs.toSorted(inLedgerOrder.coins),
      mint: [...new Set(Object.keys(this.mint).map((unit) => unit.split('.')[0]))].sort(),
      certify: this.certificates,
      withdraw: this.withdrawals.map(({ owner }) => owner).sort(inLedgerOrder.owners),
      vote: this.votes.toSorted(inLedgerOrder.voters).map(({ owner }) => owner),
    };
    const entries = this.runs.map(({ purpose, target, index = targets[purpose].indexOf(target), ...run }) => [
      [PURPOSES.indexOf(purpose), index],
      [run.data, [run.memory, run.steps]],
    ]);
    return unlessEmpty(this.listsRedeemers ? entries.map((entry) => entry.flat()) : new Map(entries));
  }

  #scriptDataHash(redeemers, datums) {
    if (!redeemers && !datums) return undefined;
    const languages = this.languages ?? new Set(this.runs.flatMap(({ owner }) => owner?.language ?? []));
    const witnessed = [redeemers ?? new Map(), ...(datums ? [datums] : [])].map((part) => encode(part));
    return hash256(Buffer.concat([...witnessed, cborg.encode(new Map([...languages].map(languageView)))]));
  }
}
