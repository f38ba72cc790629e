// Signs a transaction as the Cardano app does. It is told the parts, one APDU each, and never the body's bytes. It writes
// the body itself, and applies the rules of the signing mode. Each `yield` waits for the next APDU of that stage.
import { encode, Tagged } from 'cborg';
import { blake2b256 } from '../mirror.js';
import { HARDENED, kindOf } from './keys.js';
import { allow, demand } from './wire.js';

const MODES = { 3: 'ordinary', 4: 'owner', 5: 'operator', 6: 'multisig', 7: 'plutus' };
const GOVERNANCE = ['drep', 'committeeCold', 'committeeHot'];
const WITNESSES = {
  ordinary: ['payment', 'stake', 'pool', 'mint', ...GOVERNANCE],
  plutus: ['payment', 'stake', 'multisig', 'mint', ...GOVERNANCE],
  multisig: ['multisig', 'mint'],
  owner: ['stake'],
  operator: ['payment', 'pool'],
};
const MAINNET_MAGIC = 764824073;

/** A map whose entries stay in the order in which they came. */
const AS_GIVEN = { mapSorter: null };

function* repeat(count, read) {
  const items = [];
  while (items.length < count) items.push(yield* read());
  return items;
}

/** The app refuses a map whose keys do not rise in CBOR's canonical order. */
function orderedMap(entries) {
  const keys = entries.map(([key]) => Buffer.from(encode(key)));
  demand(keys.every((key, at) => at === 0 || Buffer.compare(keys[at - 1], key) < 0));
  return new Map(entries);
}

export class Signing {
  #keys;
  #mode;
  #networkId;
  #tagsSets;
  #firstPath;
  /** What the user was shown: the mode, and the outputs that are not the device's change. */
  shown = { outputs: [] };

  constructor(keys) {
    this.#keys = keys;
  }

  #is = (...modes) => modes.includes(this.#mode);
  #set = (items) => (this.#tagsSets ? new Tagged(258, items) : items);

  /** All of a transaction's paths are of one account, and only the first account may mix Byron with Shelley. */
  #oneAccount(path) {
    const first = (this.#firstPath ??= path);
    allow(first[2] === path[2] && (first[0] === path[0] || path[2] === HARDENED));
  }

  #hashAt(wire, ...kinds) {
    const path = wire.path();
    allow(kinds.includes(kindOf(path)));
    return this.#keys.hash(path);
  }

  /** By path (0), by script (1) or by a key's hash (2). */
  #credential(wire, kind) {
    const form = wire.u8();
    allow(this.#is('plutus') || form === (this.#is('multisig') ? 1 : 0));
    if (form !== 0) return [form === 1 ? 1 : 0, wire.bytes(28)];
    const path = wire.path();
    allow(kindOf(path) === kind);
    this.#oneAccount(path);
    return [0, this.#keys.hash(path)];
  }

  #anchor(wire) {
    if (!wire.flag()) return null;
    const hash = wire.bytes(32);
    return [wire.link(), hash];
  }

  *#input(stage) {
    const wire = yield [stage];
    return [wire.bytes(32), wire.u32()];
  }

  *#tokens(stage, policies, quantity) {
    const entries = yield* repeat(policies, function* () {
      const wire = yield [stage, 0x31];
      const [policy, count] = [wire.bytes(28), wire.u32()];
      demand(count > 0);
      const names = yield* repeat(count, function* () {
        const token = yield [stage, 0x32];
        return [token.sized(), token[quantity]()];
      });
      return [policy, orderedMap(names)];
    });
    return orderedMap(entries);
  }

  *#chunks(wire, stage, step) {
    const [size, chunks] = [wire.u32(), [wire.sized()]];
    while (Buffer.concat(chunks).length < size) chunks.push((yield [stage, step]).sized());
    return new Tagged(24, Uint8Array.from(Buffer.concat(chunks)));
  }

  #destination(wire) {
    if (wire.u8() === 1) {
      const address = wire.sized();
      allow(address[0] >> 4 === 8 || (address[0] < 0x80 && (address[0] & 0xf) === this.#networkId));
      this.shown.outputs.push(Buffer.from(address).toString('hex'));
      return address;
    }
    allow(this.#is('ordinary', 'plutus', 'operator'));
    const { bytes, payment, isStandard } = this.#keys.address(wire);
    allow(payment && (bytes[0] & 0xf) === this.#networkId);
    this.#oneAccount(payment);
    if (!isStandard) this.shown.outputs.push(Buffer.from(bytes).toString('hex'));
    return bytes;
  }

  *#output(stage) {
    const wire = yield [stage, 0x30];
    const [isMap, address, coin, policies] = [wire.u8() === 1, this.#destination(wire), wire.u64(), wire.u32()];
    const [hasDatum, hasScript] = [wire.flag(), wire.flag()];
    allow(!(hasDatum || hasScript) || !this.#is('owner', 'operator'));
    if (stage === 0x12) allow([0, 2, 4, 6].includes(address[0] >> 4) && !hasDatum && !hasScript);
    const value = policies > 0 ? [coin, yield* this.#tokens(stage, policies, 'u64')] : coin;
    const fields = new Map().set(0, address).set(1, value);
    if (hasDatum) {
      const datum = yield [stage, 0x34];
      fields.set(2, datum.u8() === 0 ? [0, datum.bytes(32)] : [1, yield* this.#chunks(datum, stage, 0x35)]);
    }
    if (hasScript) fields.set(3, yield* this.#chunks(yield [stage, 0x36], stage, 0x37));
    yield [stage, 0x33];
    return isMap ? fields : [address, value, ...(hasDatum ? [fields.get(2)[1]] : [])];
  }

  #relay(wire) {
    const kind = wire.u8();
    if (kind === 2) return [kind, wire.link()];
    const port = wire.flag() ? wire.u16() : null;
    if (kind === 1) return [kind, port, wire.link()];
    const ipv4 = wire.flag() ? wire.bytes(4) : null;
    return [kind, port, ipv4, wire.flag() ? Uint8Array.from(Buffer.from(wire.bytes(16)).swap32()) : null];
  }

  *#pool() {
    let wire = yield [6, 0x30];
    const [ownerCount, relayCount, owners, relays] = [wire.u32(), wire.u32(), [], []];
    wire = yield [6, 0x31];
    const isOwnKey = wire.u8() === 1;
    allow(isOwnKey === this.#is('operator'));
    const operator = isOwnKey ? this.#hashAt(wire, 'pool') : wire.bytes(28);
    const vrfKey = (yield [6, 0x32]).bytes(32);
    wire = yield [6, 0x33];
    const terms = [wire.u64(), wire.u64(), new Tagged(30, [wire.u64(), wire.u64()])];
    wire = yield [6, 0x34];
    demand(wire.u8() === 2);
    const rewardAccount = wire.bytes(29);
    let ownOwners = 0;
    while (owners.length < ownerCount) {
      wire = yield [6, 0x35];
      const isOwn = wire.u8() === 1;
      ownOwners += isOwn;
      owners.push(isOwn ? this.#hashAt(wire, 'stake') : wire.bytes(28));
    }
    allow(ownOwners === Number(this.#is('owner')));
    while (relays.length < relayCount) relays.push(this.#relay(yield [6, 0x36]));
    const metadata = this.#anchor(yield [6, 0x37]);
    yield [6, 0x38];
    return [3, operator, vrfKey, ...terms, rewardAccount, this.#set(owners), relays, metadata];
  }

  *#certificate() {
    const wire = yield [6];
    const type = wire.u8();
    allow((type === 3) === this.#is('owner', 'operator'));
    if (type === 3) return yield* this.#pool();
    const subject = this.#credential(wire, type < 14 ? 'stake' : type < 16 ? 'committeeCold' : 'drep');
    function drep() {
      const kind = wire.u8();
      return kind < 2 ? [kind, wire.bytes(28)] : [kind];
    }
    const hotKey = () => {
      const form = wire.u8();
      return form === 0 ? [0, this.#hashAt(wire, 'committeeHot')] : [form === 1 ? 1 : 0, wire.bytes(28)];
    };
    const [coin, anchor, pool] = [wire.u64, () => this.#anchor(wire), () => wire.bytes(28)];
    // prettier-ignore
    const parts = {
      0: [], 1: [], 2: [pool], 7: [coin], 8: [coin], 9: [drep],
      14: [hotKey], 15: [anchor], 16: [coin, anchor], 17: [coin], 18: [anchor],
    }[type];
    demand(parts);
    return [type, subject, ...parts.map((read) => read())];
  }

  *#withdrawal() {
    const wire = yield [7];
    const [amount, [isScript, hash]] = [wire.u64(), this.#credential(wire, 'stake')];
    return [Uint8Array.of(0xe0 | (isScript << 4) | this.#networkId, ...hash), amount];
  }

  *#requiredSigner() {
    const wire = yield [0x0e];
    return wire.u8() === 1 ? wire.bytes(28) : this.#hashAt(wire, 'payment', 'stake', 'multisig', 'mint', ...GOVERNANCE);
  }

  /** A voter's kind is 100 more if it is given by its path. */
  *#vote() {
    const wire = yield [0x13];
    const kind = wire.u8();
    allow(this.#is('plutus') || (this.#is('ordinary') ? kind >= 100 : kind === 1 || kind === 3));
    const hash =
      kind < 100 ? wire.bytes(28) : this.#hashAt(wire, { 100: 'committeeHot', 102: 'drep', 104: 'pool' }[kind]);
    const [action, vote] = [
      [wire.bytes(32), wire.u32()],
      [wire.u8(), this.#anchor(wire)],
    ];
    return new Map([[[kind % 100, hash], new Map([[action, vote]])]]);
  }

  #begin(wire) {
    const named = (names, read) => Object.fromEntries(names.split(' ').map((name) => [name, read()]));
    [this.#tagsSets, this.#networkId] = [wire.u64() === 1n, wire.u8()];
    allow(wire.u32() === MAINNET_MAGIC || this.#networkId !== 1);
    const has = named(
      'expiry metadata validFrom mint scriptData networkId collateralReturn totalCollateral treasury donation',
      () => wire.flag(),
    );
    this.shown.mode = this.#mode = MODES[wire.u8()];
    const count = named(
      'inputs outputs certificates withdrawals collateral signers references votes witnesses',
      wire.u32,
    );
    demand(this.#mode && count.inputs > 0 && count.votes <= 1);
    allow(this.#is('plutus') || !(count.collateral || count.references || has.collateralReturn || has.totalCollateral));
    const besidesPool =
      count.withdrawals || count.signers || count.votes || has.mint || has.scriptData || has.treasury || has.donation;
    allow(!this.#is('owner', 'operator') || (count.certificates === 1 && !besidesPool));
    return { has, count };
  }

  /** `confirm` asks the user, and may change the hash as a faulty device would. */
  *run(first, confirm) {
    const { has, count } = this.#begin(first);
    const body = new Map();
    let metadataHash;
    if (has.metadata) {
      const wire = yield [8];
      demand(wire.u8() === 0);
      metadataHash = wire.bytes(32);
    }
    body.set(0, this.#set(yield* repeat(count.inputs, () => this.#input(2))));
    body.set(1, yield* repeat(count.outputs, () => this.#output(3)));
    body.set(2, (yield [4]).u64());
    if (has.expiry) body.set(3, (yield [5]).u64());
    if (count.certificates) body.set(4, this.#set(yield* repeat(count.certificates, () => this.#certificate())));
    if (count.withdrawals) body.set(5, orderedMap(yield* repeat(count.withdrawals, () => this.#withdrawal())));
    if (has.metadata) body.set(7, metadataHash);
    if (has.validFrom) body.set(8, (yield [9]).u64());
    if (has.mint) {
      body.set(9, yield* this.#tokens(0x0b, (yield [0x0b, 0x30]).u32(), 'i64'));
      yield [0x0b, 0x33];
    }
    if (has.scriptData) body.set(11, (yield [0x0c]).bytes(32));
    if (count.collateral) body.set(13, this.#set(yield* repeat(count.collateral, () => this.#input(0x0d))));
    if (count.signers) body.set(14, this.#set(yield* repeat(count.signers, () => this.#requiredSigner())));
    if (has.networkId) body.set(15, this.#networkId);
    if (has.collateralReturn) body.set(16, yield* this.#output(0x12));
    if (has.totalCollateral) body.set(17, (yield [0x10]).u64());
    if (count.references) body.set(18, this.#set(yield* repeat(count.references, () => this.#input(0x11))));
    if (count.votes) body.set(19, yield* this.#vote());
    if (has.treasury) body.set(21, (yield [0x15]).u64());
    if (has.donation) body.set(22, (yield [0x16]).u64());

    yield [0x0a];
    this.body = Buffer.from(encode(body, AS_GIVEN)).toString('hex');
    const hash = confirm(Buffer.from(blake2b256(Buffer.from(this.body, 'hex')), 'hex'));
    let answer = hash;
    for (let witness = 0; witness < count.witnesses; witness++) {
      const path = (yield [0x0f, 0, answer]).path();
      allow(
        WITNESSES[this.#mode].includes(kindOf(path)) && (kindOf(path) !== 'mint' || has.mint || this.#is('plutus')),
      );
      if (this.#is('ordinary') && path.length === 5) this.#oneAccount(path);
      answer = this.#keys.sign(path, hash);
    }
    return answer;
  }
}
