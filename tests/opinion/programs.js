// Small Plutus programs, written straight in the flat encoding. A term is a list of strings of bits, with `ALIGN` where
// the encoding pads to a whole byte.
import { encode } from 'cborg';
import { script } from './owners.js';

const ALIGN = Symbol('align');
const BUILTINS = {
  lessThanInteger: 8,
  indexByteString: 14,
  blake2b_256: 20,
  ifThenElse: 26,
  sndPair: 30,
  headList: 33,
  tailList: 34,
  unConstrData: 42,
  unListData: 44,
  equalsData: 47,
  serialiseData: 51,
};

const bits = (width, value) => value.toString(2).padStart(width, '0');
const natural = (value) => (value < 128 ? bits(8, value) : bits(8, 128 | (value & 127)) + natural(value >> 7));
const term = (tag, ...parts) => [bits(4, tag), ...parts.flat()];
const constant = (type, ...value) => term(4, `1${bits(4, type)}0`, ...value);

const lastArgument = term(0, natural(1));
const delay = (body) => term(1, body);
const lambda = (body) => term(2, body);
const apply = (callee, ...given) => given.reduce((applied, argument) => term(3, applied, argument), callee);
const force = (body) => term(5, body);
const error = term(6);
const builtin = (name) => term(7, bits(7, BUILTINS[name]));
const call = (name, ...given) => apply(builtin(name), ...given);
const integer = (value) => constant(0, natural(2 * value));
const unit = constant(3);
const demand = (condition) => force(apply(force(builtin('ifThenElse')), condition, delay(unit), delay(error)));

function zeros(count) {
  const chunks = [];
  for (let left = count; left > 0; left -= 255) {
    const size = Math.min(left, 255);
    chunks.push(bits(8, size), '0'.repeat(8 * size));
  }
  return constant(1, ALIGN, chunks, bits(8, 0));
}

function compile(language, body, version = [1, language === 3 ? 1 : 0, 0]) {
  let all = version.map(natural).join('');
  for (const part of [...body, ALIGN]) all += part === ALIGN ? '1'.padStart(8 - (all.length % 8), '0') : part;
  return script(language, encode(Buffer.from(all.match(/.{8}/g).map((byte) => parseInt(byte, 2)))));
}

const contextHash = call('blake2b_256', call('serialiseData', lastArgument));

const head = (list) => apply(force(builtin('headList')), list);
const drop = (count, list) => (count === 0 ? list : drop(count - 1, apply(force(builtin('tailList')), list)));
const field = (index, record) =>
  head(drop(index, apply(force(force(builtin('sndPair'))), call('unConstrData', record))));

/** A V3 context starts with the transaction and the redeemer. This compares the redeemer with the head of a list. */
const expectsFirst = (index) =>
  demand(call('equalsData', field(1, lastArgument), head(call('unListData', field(index, field(0, lastArgument))))));

/** The last argument of every script is its context. */
const BODIES = {
  /** Succeeds, at a cost that grows with the size of the context. */
  measures: demand(call('equalsData', lastArgument, lastArgument)),
  fails: error,
  /**
   * Succeeds if the hash of the context starts with a byte below 128. Two ledgers whose contexts differ in any way
   * therefore disagree about half of these transactions. Plutus V1 cannot serialise data at protocol 10.
   */
  hashes: demand(call('lessThanInteger', call('indexByteString', contextHash, integer(0)), integer(128))),
  returnsNumber: integer(7),
  expectsOutput: expectsFirst(2),
  expectsProposal: expectsFirst(13),
};

/** Before Plutus V3 a script takes its redeemer, and first its datum if it is `spending`, as arguments of their own. */
export function program(name, language, { spending = false, version } = {}) {
  const takesContext = lambda(BODIES[name]);
  if (language === 3) return compile(language, takesContext, version);
  return compile(language, lambda(spending ? lambda(takesContext) : takesContext), version);
}

/** A Plutus V2 script of exactly `size` bytes. */
export function programOfSize(size) {
  for (let count = Math.floor((size * 255) / 256) - 14; count < size; count++) {
    const made = compile(2, zeros(count));
    if (made.code.length === size) return made;
  }
  throw new Error(`No program has ${size} bytes.`);
}
