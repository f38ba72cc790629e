// An account's book over many pages. The expected rows are worked out here, one after another, from the same transactions.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Book } from '../../workers/wallet/book/book';
import { readCopy, writeCopy } from '../../workers/wallet/book/copy-file';
import { HistoryView, Searches } from '../../workers/wallet/book/history-view';
import { UnpackedPages } from '../../workers/wallet/book/unpacked-pages';
import { Update } from '../../workers/wallet/book/update';
import { rowFilter } from '../../workers/wallet/row-search';
import { accountTransaction } from '../support/rows.js';
import { PLAIN_TOKENS } from '../support/tokens.js';

const PARAMETERS = { eras: [], epoch: { number: 0, firstSlot: 0, startTime: 0, slots: 100, slotMs: 1000 } };
const TOKEN = `${'ab'.repeat(28)}.01`;
const idOf = (text) => createHash('sha256').update(String(text)).digest('hex');

/** Seven to a slot, so that blocks straddle pages. */
function transactionAt(at, branch = '') {
  const slot = Math.floor(at / 7) + 1;
  return accountTransaction({
    ...{ id: idOf(at + branch), slot, time: slot * 1000, fee: '0' },
    ...(at % 3 === 2 ? { lovelace: '-5', recipients: [`payee ${at % 2}`] } : { lovelace: '11', funding: 'foreign' }),
    ...(at % 300 === 0 && { assets: { [TOKEN]: '2' } }),
    ...(at === 5 && { lovelace: '-500', deposit: '500', locked: { pool: '500' } }),
    ...(at === 700 && { message: ['needle'], valid: true, datums: 2 }),
  });
}
const range = (first, end, branch) => Array.from({ length: end - first }, (_, at) => transactionAt(first + at, branch));
const credit = (kind, slot, lovelace) => ({ kind, slot, epoch: slot, time: slot * 1000, lovelace });
// Slot 37 has the end of the first page and the start of the second.
const CREDITS = [credit('reward', 37, '7'), credit('poolDepositRefund', 90, '800'), credit('reward', 999, '9')];

const outputOf = (tx, index, more) => ({ tx, index, address: 'addr1', lovelace: '3', assets: {}, ...more });
const keyAt = (index) => ({ purpose: 1852, role: 0, index, hash: `key ${index}` });

function apply(book, ...answers) {
  const update = new Update(book.contents.transactions);
  for (const { kept = update.transactions.length, relists = false, ...answer } of answers) {
    update.add({
      ...{ cursor: 'c', whole: false, step: { kept, relists }, transactions: [], keys: [], created: [], spent: [] },
      ...{
        genesis: { lovelace: '0' },
        missingBefore: null,
        stake: { credits: CREDITS, rewardBalance: '0' },
        ...answer,
      },
    });
  }
  book.apply(update, PARAMETERS);
  return book;
}

const viewOf = (book) =>
  new HistoryView(book.rows, new Map(), new Searches((query) => rowFilter(query, PLAIN_TOKENS), Array));
const brief = (rows) => Array.from(rows, ({ id, balance }) => `${id} ${balance}`);

/** Oldest first. */
function expectedRows(transactions) {
  const events = [
    ...CREDITS.map(({ kind, epoch, ...rest }) => ({ id: `${kind}-${epoch}`, ...rest })),
    ...transactions,
  ].sort((left, right) => left.slot - right.slot);
  let balance = 0n;
  return events.map((event) => ({ ...event, balance: (balance += BigInt(event.lovelace)) }));
}

describe('a history of several pages', () => {
  const transactions = range(0, 1000);
  const expected = expectedRows(transactions);
  const steps = [transactions.slice(0, 256), transactions.slice(256, 300), transactions.slice(300)];
  const view = viewOf(apply(new Book(), ...steps.map((some) => ({ transactions: some }))));

  test('gives back each transaction as it was, in rows that add up', () => {
    const rows = [...view.rows({ oldestFirst: true })];
    expect(brief(rows)).toEqual(brief(expected));
    expect(rows.flatMap(({ transaction }) => transaction ?? [])).toStrictEqual(transactions);
    expect(brief([view.row(idOf(256)), view.row('reward-999')])).toEqual(brief([expected[257], expected.at(-1)]));
    expect([view.row(idOf('none')), view.row('nonsense')]).toEqual([undefined, undefined]);
    expect(view.row('poolDepositRefund-90')).toMatchObject({ kind: 'received', refund: '500', amount: '300' });
  });

  test.each([
    [{ offset: 240, limit: 300 }, () => true],
    [{ from: 37_000, to: 74_001, offset: 3 }, ({ time }) => time >= 37_000 && time <= 74_000],
    [{ from: 500_000, to: 999_000 }, () => false],
    [{ from: 90_000, to: 20_000 }, () => false],
    [
      { kinds: ['sent'], from: 30_000, offset: 80, limit: 25 },
      ({ time, lovelace }) => time >= 30_000 && lovelace === '-5',
    ],
    [{ text: 'needle' }, ({ message }) => message],
  ])('finds %j', (query, wanted) => {
    const { offset = 0, limit = Infinity } = query;
    const all = expected.filter(wanted).reverse();
    const { rows, total } = view.page(query);
    expect([brief(rows), total]).toEqual([brief(all.slice(offset, offset + limit)), all.length]);
  });

  test('knows what was held at any time, its tokens and its payees', () => {
    for (const time of [0, 37_000, 37_001, 86_000, 200_000, Infinity]) {
      const before = expected.filter((row) => row.time < time);
      const tokens = 2 * before.filter(({ assets }) => assets?.[TOKEN]).length;
      const assets = tokens > 0 ? { [TOKEN]: String(tokens) } : {};
      expect(view.heldBefore(time)).toEqual({ lovelace: String(before.at(-1)?.balance ?? 0), assets });
    }
    expect(view.assets()).toEqual([TOKEN]);
    expect(Array.from(view.moving([TOKEN]), ({ id }) => id)).toEqual([900, 600, 300, 0].map(idOf));
    expect(new Set(view.recipients())).toEqual(new Set(['payee 0', 'payee 1']));
  });
});

test('a fork takes back transactions and their keys, and leaves an earlier view as it was', () => {
  const book = apply(
    new Book(),
    { transactions: range(0, 250), keys: [keyAt(0)] },
    { transactions: range(250, 600), keys: [keyAt(0), keyAt(1)], created: [outputOf(idOf(599), 0)] },
  );
  const before = viewOf(book);
  const listed = [outputOf(idOf('251b'), 0), outputOf(idOf(3), 1), outputOf(idOf('genesis'), 5)];
  apply(book, { kept: 250, relists: true, transactions: range(250, 260, 'b'), keys: [keyAt(2)] }, { created: listed });

  expect(brief(viewOf(book).rows({ oldestFirst: true }))).toEqual(
    brief(expectedRows([...range(0, 250), ...range(250, 260, 'b')])),
  );
  expect([...book.contents.keys.keys()]).toEqual(['key 0', 'key 2']);
  expect([...book.contents.outputs.all().values()]).toEqual(listed.toReversed());
  expect(brief(before.rows({ oldestFirst: true }))).toEqual(brief(expectedRows(range(0, 600))));
});

describe('a saved copy', () => {
  const key = { purpose: 1852, role: 0, index: 4 };
  const created = [outputOf(idOf(1), 0, { key }), outputOf(idOf(2), 0, { key, assets: { [TOKEN]: '1' }, cbor: '00' })];
  const { contents } = apply(new Book(), { transactions: range(0, 600), keys: [keyAt(4)], created });

  test('goes on as the book that it was made from', async () => {
    const later = outputOf(idOf(600), 0, { address: 'addr2' });
    const book = new Book(await readCopy(await writeCopy(contents)));
    apply(book, { transactions: range(600, 601), created: [later] });
    expect([book.contents.outputs.size, book.total]).toEqual([3, 9n]);
    expect(brief(viewOf(book).rows({ oldestFirst: true }))).toEqual(brief(expectedRows(range(0, 601))));
    expect(book.contents.keys).toEqual(contents.keys);
    apply(book, { spent: [`${idOf(1)}#0`] });
    expect([...book.contents.outputs.all().values()]).toStrictEqual([created[1], later]);
  });

  test('is refused if it is cut, has any byte changed, or has another version', async () => {
    const file = await writeCopy(contents);
    for (const at of [0, 11, 12, 46, 100, file.length >> 1, file.length - 1]) {
      expect(await readCopy(file.with(at, file[at] ^ 3))).toBeUndefined();
      expect(await readCopy(file.subarray(0, at))).toBeUndefined();
    }
  });
});

test('a pass over more pages than fit keeps the first that it read, and its last three', () => {
  const [kept, pages] = [new UnpackedPages(), Array.from({ length: 20 }, () => ({}))];
  for (const page of pages) kept.keep(page, Array(10_000));
  expect(pages.flatMap((page, at) => (kept.find(page) ? [at] : []))).toEqual([0, 1, 2, 3, 4, 17, 18, 19]);
});
