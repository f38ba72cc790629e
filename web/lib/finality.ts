// How settled a block is.
import type { Client } from '../../workers/client-api';
import type { HistoryEntry, Status } from '../../workers/types';

/** A mark's own block counts as behind it. */
export const isBehind = (slot: number, mark: Status['coreTip']) => mark !== null && slot <= mark.slot;

/** A history's entry names only its slot. Undefined if the block there no longer has the transaction. */
export async function heightOf(client: Client, { id, slot }: HistoryEntry): Promise<number | undefined> {
  const found = await client.search(`slot ${slot}`);
  const block = found.kind === 'block' ? await client.block({ hash: found.hash }) : null;
  return block?.transactions.some((transaction) => transaction.id === id) ? block.height : undefined;
}
