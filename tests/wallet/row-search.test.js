import { expect, test } from 'vitest';
import { phrasesOf } from '../../workers/wallet/movement';
import { rowFilter } from '../../workers/wallet/row-search';
import { rowsOf } from '../support/rows.js';
import { PLAIN_TOKENS } from '../support/tokens.js';

const POLICY = '7eae28af2208be856f7a119668ae52a49b73725e326dc16579dcc373';
const token = (name, label = '') => `${POLICY}.${label}${Buffer.from(name).toString('hex')}`;
const ALICE = 'addr_test1vz2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzerspjrlsz';
// At noon in UTC, so that the months are the same in every zone.
const gift = (lovelace, fields) => ({ at: '2025-03-15T12:00Z', funding: 'foreign', lovelace, ...fields });

const ROWS = {
  rent: { at: '2025-02-15T12:00Z', lovelace: '-4200169725', fee: '169725', recipients: [ALICE], label: 'Bob’s rent' },
  gift: gift('640000000'),
  bigGift: gift('1640500000', { id: `ab640ada${'0'.repeat(56)}`, message: ['Invoice 1042, paid'] }),
  pears: gift('3000000', { assets: { [token('Pear')]: '1200' } }),
  jam: { at: '2025-04-15T12:00Z', lovelace: '-2200000', assets: { [token('Pear')]: '-200' } },
  // CIP-67 gives 000de140 as the label 222.
  ape: gift('1500000', { assets: { [token('Ape', '000de140')]: '1' } }),
  reward: { at: '2025-05-15T12:00Z', credit: { kind: 'reward', epoch: 5, lovelace: '7000000' } },
  laterReward: { at: '2025-06-15T12:00Z', credit: { kind: 'reward', epoch: 35, lovelace: '3000000' } },
  withdrawal: { at: '2025-07-15T12:00Z', lovelace: '9800000', withdrawn: '10000000' },
};
const rows = rowsOf(Object.values(ROWS));

test('a payment to a contact is shown and found by the contact’s name', () => {
  const contacts = [{ name: 'Landlady', address: ALICE }];
  const found = (text) => rows.filter((row) => rowFilter({ text }, PLAIN_TOKENS, undefined, contacts)(row));
  expect(found('landlady')).toMatchObject([{ net: ROWS.rent.lovelace }]);
  const [phrase] = phrasesOf(found('landlady')[0], undefined, contacts);
  expect(phrase).toBe('To “Landlady” (addr_test1vz2fxv…pjrlsz)');
  expect(found(phrase)).toEqual(found('landlady'));
});

test.each([
  ['−4,200.169725', 'rent'],
  ['-4200.169725 tADA', 'rent'],
  ['+4,200.169725', ''],
  ['4,200 ada', 'rent'],
  ['4 200 ₳', 'rent'],
  ['4.200,169725 ADA', 'rent'],
  ['Fee 0.169725 tADA', 'rent'],
  ['640 ada', 'gift'],
  ['₳640', 'gift'],
  ['+640.000000\u00a0tADA', 'gift'],
  ['1,640 ada', 'bigGift'],
  ['1640,5 ada', 'bigGift'],
  ['1,640.000000 ada', ''],
  ['640', 'gift bigGift'],
  ['1,200 Pear', 'pears'],
  ['+1,200\nPear', 'pears'],
  ['200 pear', 'jam'],
  ['−200 Pear', 'jam'],
  ['1,200 ada', ''],
  ['Ape (222)', 'ape'],
  ['Sent', 'rent jam'],
  ['Reward withdrawal', 'withdrawal'],
  ['Moved from rewards 10.000000 tADA', 'withdrawal'],
  ['Earned in epoch 3', 'reward'],
  ['To addr_test1vz2fxv…pjrlsz', 'rent'],
  ['addr_test1vz2fxv2u…rspjrlsz', 'rent'],
  [ALICE.toUpperCase(), 'rent'],
  [POLICY, 'pears jam ape'],
  ['Apr 2025 · 3 confirmations, not settled', 'jam'],
  ['Label: "bob\'s RENT"', 'rent'],
  ['Message: Invoice 104', 'bigGift'],
  ['(.*', ''],
])('%j finds: %s', (text, names) => {
  const matches = rowFilter({ text }, PLAIN_TOKENS);
  expect(
    Object.keys(ROWS)
      .filter((_, at) => matches(rows[at], rows[at].label))
      .join(' '),
  ).toBe(names);
});
