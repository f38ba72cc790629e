// A stand-in for a Ledger with version 7 or 8 of its Cardano app open. We have no device, so this follows what the apps'
// sources (LedgerHQ/app-cardano and app-cardano-new) say of their APDUs, statuses and rules. tests/ledger/vectors.test.js
// holds it to what a real app signed. It leaves out what Perdix never asks for, such as Catalyst registrations.
import { encode } from 'cborg';
import { blake2b224 } from '../transactions.js';
import { Keys, kindOf } from './keys.js';
import { Signing } from './transaction.js';
import { signInVersion8 } from './version8.js';
import { allow, demand, Refusal, STATUS, STATUS_IN_8, Wire } from './wire.js';

/** The phrase of the app's own tests. */
export const LEDGER_PHRASE = `${'abandon '.repeat(11)}about`;

export const APP_VERSIONS = [
  [7, 2, 1],
  [8, 0, 8],
];

const APP_CLASS = 0xd7;
const hexOf = (bytes) => Buffer.from(bytes).toString('hex');

export class StandInLedger {
  /** A status with which every APDU is refused, as when it is locked or in another app. */
  refusal = null;
  version = APP_VERSIONS.at(-1);
  /** What the user does when asked: `confirm`, `reject`, or `unplug`. */
  user = 'confirm';
  /** A fault: `hash` signs another transaction, and `signature` spoils each signature. */
  fault = null;
  /** What the user has been asked to confirm, in order. */
  asked = [];
  apdus = 0;
  openLines = 0;

  /** The request that is under way: its instruction, its steps, and the step that must come next. */
  #call = null;

  constructor(phrase = LEDGER_PHRASE) {
    this.keys = new Keys(phrase);
    const { sign } = this.keys;
    this.keys.sign = (...args) =>
      sign(...args).map((byte, at) => (at === 5 && this.fault === 'signature' ? byte ^ 1 : byte));
  }

  get #is8() {
    return this.version[0] === 8;
  }

  /** As the product's `ConnectLedger`. */
  connect = async () => {
    this.openLines++;
    return { exchange: this.exchange, close: async () => void this.openLines-- };
  };

  exchange = async (apdu) => {
    this.apdus++;
    const reply = (status, data = []) => Buffer.from([...data, status >> 8, status & 0xff]);
    if (this.refusal) return reply(this.refusal);
    try {
      return reply(STATUS.ok, this.#answer(apdu));
    } catch (error) {
      this.#call = null;
      if (error instanceof Refusal) return reply((this.#is8 && STATUS_IN_8[error.status]) || error.status);
      throw error;
    }
  };

  #answer([type, instruction, p1, p2, length, ...data]) {
    demand(type === APP_CLASS && length === data.length);
    const wire = new Wire(data);
    if (this.#call) {
      demand(this.#call.instruction === instruction, STATUS.stillInCall);
      demand(this.#call.p1 === p1 && this.#call.p2 === p2, STATUS.invalidState);
    }
    const steps = this.#call?.steps ?? this.#start(instruction, p1, wire);
    const { done, value } = steps.next(wire);
    demand(wire.left === 0);
    this.#call = done ? null : { instruction, steps, p1: value[0], p2: value[1] ?? 0 };
    return done ? value : value[2];
  }

  #start(instruction, p1, wire) {
    if (instruction === 0x00) return only([...this.version, 0]);
    if (instruction === 0x10 && p1 === 0) return this.#publicKeys(wire);
    if (instruction === 0x11 && p1 === 2) return this.#showAddress(wire);
    if (instruction === 0x21 && p1 === (this.#is8 ? 0x10 : 1)) return this.#signTransaction(wire);
    demand(instruction === 0x24 && p1 === 1, STATUS.unknownInstruction);
    return this.#signMessage(wire);
  }

  #ask(question) {
    this.asked.push(question);
    if (this.user === 'unplug') throw new Error('The device is gone.');
    demand(this.user === 'confirm', STATUS.rejectedByUser);
  }

  /** Version 7 gives a single account key of Shelley without a question. Version 8 gives any so, but one at a time. */
  *#publicKeys(wire) {
    if (this.#is8) return this.keys.extended(wire.path());
    const [first, more] = [wire.path(), wire.left > 0 ? wire.u32() : 0];
    if (more > 0 || kindOf(first) !== 'account' || first[0] !== 2 ** 31 + 1852) this.#ask({ publicKeys: more + 1 });
    let answer = this.keys.extended(first);
    for (let given = 0; given < more; given++) answer = this.keys.extended((yield [1, 0, answer]).path());
    return answer;
  }

  #showAddress(wire) {
    this.#ask({ address: hexOf(this.keys.address(wire).bytes) });
    return only([]);
  }

  #signTransaction(wire) {
    const signing = new Signing(this.keys);
    const start = (first) =>
      signing.run(first, (hash) => {
        this.#ask({ ...signing.shown, body: signing.body });
        return this.fault === 'hash' ? hash.reverse() : hash;
      });
    return this.#is8 ? signInVersion8(wire, start) : start(wire);
  }

  *#signMessage(wire) {
    const flag = () => (this.#is8 ? wire.flag() : wire.u8() === 1);
    const [size, path, hashed, isText] = [wire.u32(), wire.path(), flag(), flag()];
    allow(kindOf(path) !== 'account');
    const address = wire.u8() === 1 ? this.keys.address(wire).bytes : this.keys.hash(path);
    let message = Buffer.alloc(0);
    if (!this.#is8) {
      message = Buffer.from((yield [2]).sized());
      demand(message.length === Math.min(size, isText ? 198 : 99) && (hashed || message.length === size));
    }
    while (message.length < size) {
      const chunk = (yield [2]).sized();
      demand(chunk.length === Math.min(size - message.length, 250));
      message = Buffer.concat([message, chunk]);
    }
    yield [3];
    this.#ask({ message: hexOf(message), hashed });
    const headers = encode(new Map().set(1, -8).set('address', address));
    const signed = encode(['Signature1', headers, new Uint8Array(), hashed ? blake2b224(message) : message]);
    const field = Buffer.alloc(4 + 128);
    field.set(address, field.writeUInt32BE(address.length));
    return Buffer.concat([this.keys.sign(path, signed), this.keys.extended(path).subarray(0, 32), field]);
  }
}

/** The steps of a request that is one APDU long. */
const only = (value) => ({ next: () => ({ done: true, value }) });
