import { PerdixError } from '../base/errors';

/** A failure that is the snapshot's or its server's, so that another snapshot may do better. */
export const isOfSnapshot = (error: unknown) =>
  error instanceof PerdixError && ['input', 'source', 'unsupported'].includes(error.kind);

/**
 * Tries each item until one works, and goes on after the failures that `mayGoOn` accepts. An attempt resolves with
 * false if its item has nothing to try. If none works, this fails as the first failure did, or else resolves with false.
 */
export async function firstThatWorks<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  attempt: (item: Item) => Promise<boolean | void>,
  mayGoOn: (error: unknown) => boolean,
): Promise<boolean> {
  const failures: unknown[] = [];
  const note = (error: unknown) => {
    if (!mayGoOn(error)) throw error;
    failures.push(error);
    return false;
  };
  try {
    for await (const item of items) if (await attempt(item).then((tried) => tried !== false, note)) return true;
  } catch (error) {
    note(error);
  }
  if (failures.length > 0) throw failures[0];
  return false;
}
