import { expect, test } from 'vitest';
import { fundedBy, movementIn, movementOf } from '../../web/lib/movement';

const entry = (fields) => ({ lovelace: '0', withdrawn: '0', assets: {}, valid: true, ...fields });
const transaction = (inputs, outputs, fields) => ({
  valid: true,
  deposits: '0',
  refunds: '0',
  donation: '0',
  ...fields,
  inputs: inputs.map((own) => ({ own })),
  outputs: outputs.map((own) => ({ own })),
});

test.each([
  [{ lovelace: '5' }, 'received', 5n],
  [{ lovelace: '-5' }, 'sent', -5n],
  [{ assets: { 'aa.': '1' } }, 'received', 0n],
  [{ lovelace: '-5', assets: { 'aa.': '1' } }, 'both', -5n],
  [{}, 'none', 0n],
  [{ lovelace: '-5', valid: false, withdrawn: '100' }, 'collateralLost', -5n],
])('%j is %s', (fields, direction, net) => {
  expect(movementOf(entry(fields))).toEqual({ direction, net, withdrawn: 0n });
});

test('a withdrawal is not income: only its fee changes what the owner has', () => {
  expect(movementOf(entry({ lovelace: '98', withdrawn: '100' }))).toEqual({
    direction: 'withdrawal',
    net: -2n,
    withdrawn: 100n,
  });
});

test('a withdrawal does not change the amount sent', () => {
  expect(movementOf(entry({ lovelace: '-402', withdrawn: '100' }))).toMatchObject({ direction: 'sent', net: -502n });
  expect(movementOf(entry({ lovelace: '0', withdrawn: '100' }))).toMatchObject({ direction: 'sent', net: -100n });
});

test('the whole transaction tells a payment from money that stayed at home', () => {
  const withdrawal = entry({ lovelace: '48', withdrawn: '100' });
  expect(movementIn(transaction([true], [true]), entry({ lovelace: '-2' })).direction).toBe('own');
  expect(movementIn(transaction([true], [true]), withdrawal).direction).toBe('withdrawal');
  expect(movementIn(transaction([true], [true, false]), withdrawal).direction).toBe('sent');
  expect(movementIn(transaction([true, false], [true]), entry({ lovelace: '9' })).direction).toBe('received');
});

test.each([
  [{ deposits: '500' }, '-502', 'deposit'],
  [{ refunds: '500' }, '498', 'refund'],
  [{ donation: '500' }, '-502', 'sent'],
  [{}, '-502', 'own'],
  [{}, '498', 'received'],
])('with no output to others, %j and a change of %s is %s', (fields, lovelace, direction) => {
  expect(movementIn(transaction([true], [true], fields), entry({ lovelace })).direction).toBe(direction);
});

test('the fee is the viewer’s only if every input is', () => {
  const funders = [[true, true], [true, false], [false]].map((inputs) => fundedBy(transaction(inputs, [])));
  expect(funders).toEqual(['viewer', 'shared', 'others']);
  expect(fundedBy(transaction([true], [], { unknownInputs: [{ tx: 'ab', index: 0 }] }))).toBe('shared');
});
