// Histories written by hand, and taken through the wallet's own classification.
import { HistoryView, Searches } from '../../workers/wallet/book/history-view';
import { RowList } from '../../workers/wallet/book/row-list';
import { TransactionList } from '../../workers/wallet/book/transaction-list';
import { rowFilter } from '../../workers/wallet/row-search';
import { creditEvent } from '../../workers/wallet/rows';
import { PLAIN_TOKENS } from './tokens.js';

/** What the engine says of a transaction: by default, one that the account alone funded with a fee of 0.2 ada. */
export const accountTransaction = (fields) => ({
  ...{ id: 'ab'.repeat(32), slot: 0, time: 0, epoch: 0, height: 0, valid: true, funding: 'own', fee: '200000' },
  ...{ lovelace: '0', withdrawn: '0', deposit: '0', refund: '0', donation: '0', assets: {}, mint: {} },
  ...{ certificates: [], foreignOutputs: 0, recipients: [] },
  ...fields,
});

/** Of transactions and of `{ credit }`s, each with an ISO time `at` and perhaps a `label`. They are oldest first. */
export function historyOf(happenings) {
  const [transactions, events, labels] = [[], [], new Map()];
  for (const [slot, { at, credit, label, ...fields }] of happenings.entries()) {
    const when = { slot, time: Date.parse(at) };
    const added = credit
      ? creditEvent({ ...credit, ...when })
      : accountTransaction({ id: `f${slot}`.repeat(32), ...when, ...fields });
    (credit ? events : transactions).push(added);
    if (label) labels.set(added.id, label);
  }
  const rows = new RowList(new TransactionList().spliced(0, transactions), events, false);
  const searches = new Searches((query) => rowFilter(query, PLAIN_TOKENS), Array);
  return new HistoryView(rows, labels, searches);
}

/** Oldest first. */
export const rowsOf = (happenings) => [...historyOf(happenings).rows({ oldestFirst: true })];
