import { expect, test } from 'vitest';
import { Book } from '../../workers/wallet/book/book';
import { Update } from '../../workers/wallet/book/update';
import { momentOf } from '../../workers/client/calendar';
import { creditEvent, inOrder, transactionEvent } from '../../workers/wallet/rows';

const TOKEN = `${'ab'.repeat(28)}.01`;
const OTHER = `${'cd'.repeat(28)}.02`;
const DELEGATION = [{ action: 'Delegate' }];

const paidByUs = {
  ...{ id: 'a', slot: 1, time: 1, epoch: 0, valid: true, funding: 'own', fee: '170000' },
  ...{ withdrawn: '0', deposit: '0', refund: '0', assets: {}, mint: {}, certificates: [] },
};

test.each([
  ['a payment', { lovelace: '-5170000' }, { kind: 'sent', amount: '-5000000', fee: '170000', net: '-5170000' }],
  ['a receipt', { funding: 'foreign', lovelace: '7' }, { kind: 'received', amount: '7', fee: '0' }],
  ['money that stays at home', { lovelace: '-170000' }, { kind: 'own', amount: '0' }],
  ['a token alone', { lovelace: '-170000', assets: { [TOKEN]: '-1' } }, { kind: 'sent', amount: '0' }],
  [
    'a withdrawal, which is no income',
    { lovelace: '8830000', withdrawn: '9000000' },
    { kind: 'withdrawal', amount: '0', net: '-170000' },
  ],
  [
    'a payment out of rewards, which sends as much as one out of outputs',
    { lovelace: '3830000', withdrawn: '9000000' },
    { kind: 'sent', amount: '-5000000', net: '-5170000' },
  ],
  [
    'a deposit',
    { lovelace: '-2170000', deposit: '2000000', certificates: DELEGATION },
    { kind: 'deposit', amount: '0', deposit: '2000000' },
  ],
  ['a payment as large as a deposit', { lovelace: '-2170000' }, { kind: 'sent', deposit: '0' }],
  [
    'a refund with a withdrawal',
    { lovelace: '2830000', refund: '2000000', withdrawn: '1000000' },
    { kind: 'refund', amount: '0', net: '1830000' },
  ],
  ['a change of pool', { lovelace: '-170000', certificates: DELEGATION }, { kind: 'delegation' }],
  [
    'a deposit that a stranger paid for our key',
    { funding: 'foreign', lovelace: '0', deposit: '2000000', certificates: DELEGATION },
    { kind: 'received', amount: '2000000', deposit: '2000000', net: '0' },
  ],
  [
    'our deposit, refunded to a stranger',
    { funding: 'foreign', lovelace: '0', refund: '2000000' },
    { kind: 'sent', amount: '-2000000', refund: '2000000', net: '0' },
  ],
  [
    'a shared swap, whose fee may be the other side’s',
    { funding: 'shared', lovelace: '-40000000', assets: { [TOKEN]: '18446744073709551617' } },
    { kind: 'traded', amount: '-40000000', fee: '0' },
  ],
  ['a mint', { lovelace: '-170000', assets: { [TOKEN]: '5' }, mint: { [TOKEN]: '5' } }, { kind: 'mint' }],
  ['a burn', { lovelace: '-170000', assets: { [TOKEN]: '-5' }, mint: { [TOKEN]: '-5' } }, { kind: 'burn' }],
  ['an order that mints for a script', { lovelace: '-9170000', mint: { [OTHER]: '1' } }, { kind: 'sent' }],
  [
    'a stranger’s mint',
    { funding: 'foreign', lovelace: '1', assets: { [TOKEN]: '5' }, mint: { [TOKEN]: '5' } },
    { kind: 'received' },
  ],
  [
    'a failed script',
    { valid: false, lovelace: '-5000000', fee: '5000000' },
    { kind: 'collateralLost', net: '-5000000', fee: '5000000', amount: '0' },
  ],
  ['more than 2^53 lovelace', { lovelace: '-9007199254910993' }, { amount: '-9007199254740993' }],
])('%s', (_, transaction, row) => {
  expect(transactionEvent({ ...paidByUs, ...transaction })).toMatchObject(row);
});

test("an epoch's credits come before a transaction in its first slot, and a refunded pool deposit is no income", () => {
  const credit = (kind, lovelace) => creditEvent({ kind, lovelace, epoch: 5, slot: 500, time: 0 });
  const withdrawal = transactionEvent({ ...paidByUs, slot: 500, lovelace: '730000', withdrawn: '900000' });
  const gift = transactionEvent({ ...paidByUs, slot: 7, funding: 'foreign', lovelace: '100' });
  const rows = inOrder([credit('reward', '400000'), credit('poolDepositRefund', '500000'), gift, withdrawal]);
  expect(rows.map(({ kind, amount, balance }) => [kind, amount, balance])).toEqual([
    ['received', '100', '100'],
    ['reward', '400000', '400100'],
    ['refund', '0', '900100'],
    ['withdrawal', '0', '730100'],
  ]);
});

const PARAMETERS = { eras: [], epoch: { number: 0, firstSlot: 0, startTime: 0, slots: 100, slotMs: 1000 } };
const EMPTY = {
  ...{ whole: true, step: { kept: 0, relists: true }, transactions: [], keys: [], created: [], spent: [] },
  ...{ genesis: { lovelace: '0' }, missingBefore: null },
};

function bookedRows(changes) {
  const book = new Book();
  book.apply(new Update(book.contents.transactions).add({ ...EMPTY, ...changes }), PARAMETERS);
  return book.rows.sections
    .flatMap((section) => section.rows())
    .map((row) => `${row.kind} ${row.amount} ${row.refund}`);
}

test('what comes back is a refund as far as the account had such a deposit, and otherwise received', () => {
  const credit = (kind, slot, lovelace) => ({ kind, lovelace, slot, epoch: slot, time: 0 });
  const credits = [credit('poolDepositRefund', 2, '500'), credit('proposalRefund', 3, '3000')];
  const transactions = [
    { ...paidByUs, fee: '0', lovelace: '-1002', deposit: '1002', locked: { proposal: '1000', stake: '2' } },
    { ...paidByUs, fee: '0', slot: 4, lovelace: '400', refund: '400', locked: { drep: '-400' } },
    { ...paidByUs, fee: '0', slot: 5, lovelace: '2', refund: '2', locked: { stake: '-2' } },
  ];
  const changes = { transactions, stake: { credits, rewardBalance: '2900' } };
  expect(bookedRows(changes)).toEqual([
    ...['deposit 0 0', 'received 500 0', 'received 2000 1000'],
    ...['received 400 0', 'refund 0 2'],
  ]);
  // The deposits may lie in the part that is missing.
  expect(bookedRows({ ...changes, missingBefore: 1 })).toEqual([
    ...['deposit 0 0', 'refund 0 500', 'refund 0 3000'],
    ...['refund 0 400', 'refund 0 2'],
  ]);
});

test('a voucher that was never redeemed leaves as it came', () => {
  const reclaimed = { lovelace: '70', slot: 200, epoch: 2, time: 200_000 };
  expect(bookedRows({ genesis: { lovelace: '70', time: 0 }, reclaimed })).toEqual(['opening 70 0', 'sent -70 0']);
});

test("mainnet's slots have their published times and epochs", () => {
  const calendar = {
    eras: [
      { epoch: 0, firstSlot: 0, startTime: Date.parse('2017-09-23T21:44:51Z') },
      { epoch: 208, firstSlot: 4_492_800, startTime: Date.parse('2020-07-29T21:44:51Z') },
    ],
    epoch: { number: 507, firstSlot: 133_660_800, startTime: Date.parse('2024-09-01T21:44:51Z') },
  };
  Object.assign(calendar.epoch, { slots: 432_000, slotMs: 1000 });
  expect(momentOf(21_601, calendar)).toEqual({ epoch: 1, time: Date.parse('2017-09-28T21:45:11Z') });
  expect(momentOf(72_316_800, calendar)).toEqual({ epoch: 365, time: Date.parse('2022-09-22T21:44:51Z') });
});
