// /wallets/ID/transactions: listing, reading and forgetting them.
import { momentOf, type Client } from '../../workers/client';
import type { AccountTransaction } from '../../workers/protocol';
import type { Account, Sent } from '../../workers/wallet';
import { ApiError } from './errors';
import { LongList } from './long-list';
import { accountIn, type Handler } from './request';
import { readTransactionQuery, schemaIn } from './transaction-query';
import { describeSent, describeSettled, type MetadataSchema } from './transaction-view';

type Entry = AccountTransaction | Sent;

/** The engine unpacks a frame once for all that are read together. A short list is not made to wait for so many. */
const READ_TOGETHER = { least: 50, most: 1000 };

/** Those that the chain does not have, newest first. */
const unsettled = (account: Account) =>
  account.spending.sent().filter(({ id, state }) => state !== 'confirmed' && !account.transaction(id));

async function describeUnsettled(entry: Sent, account: Account, client: Client, schema: MetadataSchema) {
  const earlier = unsettled(account).filter(({ id, state, sentAt }) => {
    return state === 'pending' && sentAt <= entry.sentAt && !entry.repeats?.includes(id);
  });
  const check = await client.checkTransaction(entry.cbor, { after: earlier.map(({ cbor }) => cbor).reverse() });
  return describeSent(entry, check, account, schema);
}

/** Leaves out any that a rollback has just taken away. */
async function describe(entries: Entry[], account: Account, client: Client, schema: MetadataSchema) {
  const ids = entries.flatMap((entry) => ('state' in entry ? [] : entry.id));
  const read = [];
  while (read.length < ids.length) read.push(...(await client.transactionContents({ ids: ids.slice(read.length) })));
  const contents = new Map(read.map((found) => [found?.id, found]));
  const described = [];
  for (const entry of entries) {
    if ('state' in entry) {
      described.push(await describeUnsettled(entry, account, client, schema));
      continue;
    }
    // Asked for alone, one that the store has dropped is an error, so the list does not just end early.
    const whole = contents.get(entry.id) ?? (await client.transaction(entry.id));
    if (whole) described.push(describeSettled(entry, whole, account, schema));
  }
  return described;
}

type Query = ReturnType<typeof readTransactionQuery>;

/** In the order asked for. One that the chain does not have counts as newer than those of the block that it was sent after. */
function* entriesOf(account: Account, { start, end, order }: Query): Generator<Entry> {
  const oldestFirst = order === 'ascending';
  const timeOf = ({ sentAfter }: Sent) => momentOf(sentAfter.slot, account.parameters).time;
  const waiting = unsettled(account)
    .filter((sent) => timeOf(sent) >= start && timeOf(sent) <= end)
    .sort((left, right) => timeOf(right) - timeOf(left));
  if (oldestFirst) waiting.reverse();
  const comesBefore = (sent: Sent, time: number) => timeOf(sent) < time === oldestFirst;
  for (const { transaction } of account.history().rows({ from: start, to: end + 1, oldestFirst })) {
    if (!transaction) continue;
    while (waiting[0] && comesBefore(waiting[0], transaction.time)) yield waiting.shift()!;
    yield transaction;
  }
  yield* waiting;
}

function* inBatches(entries: Iterable<Entry>, wanted: number): Generator<Entry[]> {
  let [batch, size]: [Entry[], number] = [[], Math.min(wanted, READ_TOGETHER.most)];
  for (const entry of entries) {
    if (batch.push(entry) < size) continue;
    yield batch;
    [batch, size] = [[], Math.min(Math.max(2 * size, READ_TOGETHER.least), READ_TOGETHER.most)];
  }
  if (batch.length > 0) yield batch;
}

function isWanted(shown: Awaited<ReturnType<typeof describe>>[number], { minWithdrawal, address }: Query): boolean {
  // As in cardano-wallet, anyone's withdrawal counts.
  if (minWithdrawal && !shown.withdrawals.some(({ amount }) => amount.quantity >= minWithdrawal)) return false;
  if (!address) return true;
  const places = [shown.inputs, shown.outputs, shown.collateral, shown.collateral_outputs].flat();
  return places.some((place) => 'address' in place && place.address === address);
}

async function* listed(account: Account, client: Client, query: Query, schema: MetadataSchema) {
  const batches = inBatches(entriesOf(account, query), query.maxCount);
  function readNext() {
    const { value: batch } = batches.next();
    const reading = batch && describe(batch, account, client, schema);
    // Nobody waits for it if the client leaves first.
    reading?.catch(() => {});
    return reading as ReturnType<typeof describe> | undefined;
  }
  let left = query.maxCount;
  for (let reading = readNext(); reading;) {
    const found = (await reading).filter((shown) => isWanted(shown, query)).slice(0, left);
    left -= found.length;
    // The engine reads the next batch while this one is written.
    reading = left > 0 ? readNext() : undefined;
    yield found;
  }
}

export const listTransactions: Handler = async (request) => {
  const query = readTransactionQuery(request.query);
  return new LongList(listed(await accountIn(request), request.backend.wallets.client, query, schemaIn(request.query)));
};

function noSuchTransaction(id: string): never {
  const info = /^[\da-f]{64}$/.test(id) ? { transaction_id: id } : undefined;
  throw new ApiError(404, 'no_such_transaction', 'This wallet has no such transaction.', info);
}

const entryOf = (id: string, account: Account): Entry =>
  account.transaction(id) ?? unsettled(account).find((sent) => sent.id === id) ?? noSuchTransaction(id);

export const readTransaction: Handler = async (request) => {
  const [account, id] = [await accountIn(request), request.part('transaction').toLowerCase()];
  const [shown] = await describe(
    [entryOf(id, account)],
    account,
    request.backend.wallets.client,
    schemaIn(request.query),
  );
  return shown ?? noSuchTransaction(id);
};

export const forgetTransaction: Handler = async (request) => {
  const [account, id] = [await accountIn(request), request.part('transaction').toLowerCase()];
  if ('state' in entryOf(id, account)) return account.spending.forget(id);
  const info = { transaction_id: id };
  throw new ApiError(403, 'transaction_already_in_ledger', 'This transaction is in a block already.', info);
};
