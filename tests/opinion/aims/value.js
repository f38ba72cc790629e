// Fees, the balance, minting, and the limits on outputs and sizes.
import { crc32 } from 'node:zlib';
import { ADA, hex } from '../../support/transactions.js';
import { MOST } from '../parameters.js';
import { MULTISIG, POLICY } from '../state.js';
import { embedded, encode, encodeOutput, encodeValue, leastAda, unitOf } from '../transaction.js';
import { accepted, boundary, pair, refused } from './aim.js';

/** What a fee must cover besides the transaction's bytes. */
const COSTS = {
  'a payment': () => {},
  'a budget': (s) => Object.assign(s.run('measures'), { memory: 1e5 + s.below(1e7), steps: 1e9 + s.below(9e9) }),
  'reference scripts': (s) => s.some(12, () => s.tx.references.push(s.coin('bulky'))),
  'a script in a spent output': (s) => s.tx.spend(s.coin(s.oneOf('bulky', 'holders'))),
};

const fees = Object.entries(COSTS).flatMap(([name, addCost]) =>
  boundary('FeeTooSmallUTxO', `the least fee for ${name}`, (s, past) => {
    addCost(s);
    s.tx.feeAbove = -past;
  }),
);

/** Adds an output after the transaction was balanced. */
const unfunded = (s, output) => (s.tx.editBody = (body) => body.outputs.push(encodeOutput(output)));

/** Changes an output after the transaction was balanced. */
function misstate(s, output, change) {
  const index = s.tx.outputs.length;
  const paid = s.tx.pay({ owner: s.stranger(), lovelace: 5 * ADA, ...output });
  s.tx.editBody = (body) => (body.outputs[index] = encodeOutput({ ...paid, ...change }));
}

function misstateTokens(s, quantity) {
  s.tx.issue(POLICY, { Odd: 10 });
  misstate(s, { tokens: { [unitOf(POLICY, 'Odd')]: 10 } }, { tokens: { [unitOf(POLICY, 'Odd')]: quantity } });
}

function burn(s, spoiled) {
  s.tx.spend(s.coin('withTokens'));
  s.tx.issue(POLICY, { Gem: -1 - s.below(50) });
  if (spoiled) s.tx.editBody = (body) => (body.mint = undefined);
  if (spoiled) s.tx.scripts.delete(POLICY);
}

function anyOutput(s) {
  const output = { owner: s.stranger(), asMap: s.oneOf(true, false) };
  Object.assign(output, s.oneOf({}, { datum: s.data() }, { inline: s.data() }), s.oneOf({}, { holds: MULTISIG }));
  s.maybe(() => {
    const name = 'x'.repeat(s.below(33));
    s.tx.issue(POLICY, { [name]: 1 + s.below(2 ** 40) });
    output.tokens = { [unitOf(POLICY, name)]: s.tx.mint[unitOf(POLICY, name)] };
  });
  return output;
}

/** An output with `count` tokens, whose value takes `size` bytes. */
function payValueOfSize(s, count, size) {
  const lengths = Array(count).fill(24);
  const namesOf = () => Object.fromEntries(lengths.map((length, at) => [`${at}`.padEnd(length, '_'), 1]));
  const outputOf = () => ({
    owner: POLICY,
    lovelace: 30 * ADA,
    tokens: Object.fromEntries(Object.keys(namesOf()).map((name) => [unitOf(POLICY, name), 1])),
  });
  const lacking = size - encode(encodeValue(outputOf())).length;
  for (let at = 0; at < lacking; at++) lengths[at % count]++;
  s.tx.issue(POLICY, namesOf());
  s.tx.pay(outputOf());
}

function padTo(s, size) {
  const padding = Array.from({ length: 200 }, () => Buffer.alloc(64));
  s.attach(padding);
  // Each zero adds one byte. The list is long enough by then that its head does not grow.
  padding.push(...Array(100).fill(0));
  padding.push(...Array(size - s.tx.build().size).fill(0));
}

/** `attributes` is a map from an attribute's number to its bytes. */
function byronAddress(s, attributes) {
  const payload = [s.bytes(28), new Map(attributes), 0];
  return encode([embedded(payload), crc32(encode(payload))]);
}
const MAGIC_ATTRIBUTE = [2, encode(42)];

export default [
  ...fees,

  refused('ValueNotConservedUTxO', 'a lovelace appears', (s) => misstate(s, {}, { lovelace: 5 * ADA + 1 })),
  refused('ValueNotConservedUTxO', 'a lovelace vanishes', (s) => misstate(s, {}, { lovelace: 5 * ADA - 1 })),
  refused('ValueNotConservedUTxO', 'a token appears', (s) => misstateTokens(s, 11)),
  refused('ValueNotConservedUTxO', 'a token vanishes', (s) => misstateTokens(s, 9)),
  refused('ValueNotConservedUTxO', 'two outputs add up to 2^64 lovelace', (s) => {
    const half = encodeOutput({ owner: s.stranger(), lovelace: 2n ** 63n });
    s.tx.editBody = (body) => body.outputs.push(half, half);
  }),
  refused('ValueNotConservedUTxO', 'an output is not paid for', (s) => unfunded(s, { owner: POLICY, lovelace: ADA })),
  ...pair('ValueNotConservedUTxO', 'burning', burn),
  ...pair('ValueNotConservedUTxO', 'a donation', (s, spoiled) => {
    s.tx.fields.donation = 1 + s.below(ADA);
    if (spoiled) s.tx.editBody = (body) => body.donation++;
  }),
  ...boundary('DeserialiseFailure', "the length of a token's name", (s, past) =>
    s.tx.issue(POLICY, { ['n'.repeat(32 + past)]: 1 }),
  ),
  refused('DeserialiseFailure', 'none of a token is minted', (s) => s.tx.issue(POLICY, { Some: 1, Nothing: 0 })),
  refused('DeserialiseFailure', 'an output holds none of a token', (s) =>
    s.tx.pay({ owner: s.stranger(), tokens: { [unitOf(POLICY, 'Nothing')]: 0 } }),
  ),
  refused('DeserialiseFailure', 'a donation of nothing', (s) => (s.tx.fields.donation = 0)),

  ...boundary('BabbageOutputTooSmallUTxO', 'the least ada of an output', (s, past) => {
    const output = anyOutput(s);
    s.tx.pay({ ...output, lovelace: leastAda(output) - past });
  }),
  ...boundary('OutputTooBigUTxO', 'the size of a value', (s, past) =>
    payValueOfSize(s, 145 + s.below(30), MOST.valueSize + past),
  ),
  accepted('the size of a transaction: a byte under the limit', (s) => padTo(s, MOST.txSize - 1)),
  ...boundary('MaxTxSizeUTxO', 'the size of a transaction', (s, past) => padTo(s, MOST.txSize + past)),
  ...boundary('ConwayTxRefScriptsSizeTooBig', 'the size of reference scripts', (s, past) =>
    s.tx.references.push(...s.coins.bulky, s.coins.remainders[past]),
  ),
  ...boundary('OutputBootAddrAttrsTooBig', "a Byron address's derivation path", (s, past) =>
    s.tx.pay({ address: byronAddress(s, [[1, encode(s.bytes(64 + past))], MAGIC_ATTRIBUTE]) }),
  ),
  ...boundary('OutputBootAddrAttrsTooBig', "a Byron address's unknown attributes", (s, past) =>
    s.tx.pay({ address: byronAddress(s, [MAGIC_ATTRIBUTE, [9, s.bytes(64 + past)]]) }),
  ),
  ...pair('WrongNetwork', "a Byron address's network", (s, spoiled) =>
    s.tx.pay({ address: byronAddress(s, spoiled ? [] : [MAGIC_ATTRIBUTE]) }),
  ),
  ...pair('WrongNetwork', "an output's network", (s, spoiled) => s.tx.pay({ address: s.stranger().address(+spoiled) })),
  ...pair('WrongNetworkInTxBody', "the body's network", (s, spoiled) => (s.tx.fields.network = +spoiled)),
  refused('DeserialiseFailure', 'an output pays a reward account', (s) => s.tx.pay({ address: POLICY.account() })),
  ...pair('DeserialiseFailure', "an address's length", (s, spoiled) =>
    s.tx.pay({ address: Buffer.concat([s.stranger().address(), hex(spoiled ? '00' : '')]) }),
  ),
];
