// Histories written by hand, and taken through the wallet's own classification.
import { creditEvent, inOrder, transactionEvent } from '../../workers/wallet/rows';

/** What the engine says of a transaction: by default, one that the account alone funded with a fee of 0.2 ada. */
export const accountTransaction = (fields) => ({
  ...{ id: 'ab'.repeat(32), slot: 0, time: 0, epoch: 0, height: 0, valid: true, funding: 'own', fee: '200000' },
  ...{ lovelace: '0', withdrawn: '0', deposit: '0', refund: '0', donation: '0', assets: {}, mint: {} },
  ...{ certificates: [], foreignOutputs: 0, recipients: [] },
  ...fields,
});

/** Oldest first, of transactions and of `{ credit }`s, each with an ISO time `at` and perhaps a `label`. */
export const rowsOf = (happenings) =>
  inOrder(
    happenings.map(({ at, credit, label, ...fields }, slot) => {
      const when = { slot, time: Date.parse(at) };
      const event = credit
        ? creditEvent({ ...credit, ...when })
        : transactionEvent(accountTransaction({ id: `f${slot}`.repeat(32), ...when, ...fields }));
      return { ...event, label };
    }),
  );
