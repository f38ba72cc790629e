// The engine's side of the client's `history`, which asks for a long one in steps (../client/history.ts).
import * as v from 'valibot';
import { History } from './history';
import { integer, object } from './schema';

/** Given a `limit`: how many transactions of the earlier steps stay. A fork took back the rest. */
const kept = v.optional(integer);

export const HISTORY_METHODS = {
  /** A step that stops short of the tip has only transactions, and in `next` the `since` of the next step. */
  history: {
    params: object({
      id: v.string(),
      gap: v.optional(integer),
      since: v.optional(v.string()),
      limit: v.optional(integer),
    }),
    result: v.union([
      object({ ...History.entries, kept }),
      object({ transactions: History.entries.transactions, kept, next: v.string() }),
    ]),
  },
};
