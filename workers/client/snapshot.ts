// Saves a store's ledger as a snapshot file, a piece at a time (docs/internals/snapshots.md).
import type { Client } from './client-api';

export interface SavedSnapshot {
  /** The slot and the hash of the block after which the ledger stands. */
  slot: number;
  hash: string;
  digest: string;
}

/** Hands the file's bytes to `write`, in order. If `write` fails, so does this, and the snapshot is abandoned. */
export async function saveSnapshot(
  client: Pick<Client, 'snapshotPiece' | 'abandonSnapshot'>,
  write: (bytes: Uint8Array) => Promise<unknown>,
  options?: { settled?: boolean },
): Promise<SavedSnapshot> {
  for (let cursor: string | undefined; ;) {
    const piece = await client.snapshotPiece(cursor, options);
    if ('digest' in piece) {
      await write(piece.bytes);
      return { slot: piece.slot, hash: piece.hash, digest: piece.digest };
    }
    cursor = piece.next;
    try {
      await write(piece.bytes);
    } catch (error) {
      await Promise.allSettled([client.abandonSnapshot(cursor)]);
      throw error;
    }
  }
}
