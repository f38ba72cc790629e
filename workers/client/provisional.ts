// What every screen, export, command and reply says while a store's figures rest on a snapshot that is not proven yet.
import { printable } from '../base/printable';
import type { Start } from '../protocol/types';
import { provisionalStart } from '../sync/chain-state';

export { provisionalStart };

/** Who vouches for a snapshot, in words that can follow "on the word of". */
export function voucherOf({ voucher }: Pick<Start, 'voucher'>): string {
  const name = printable(voucher.name);
  // A digest fixes the whole ledger, so it no longer matters who delivered the bytes.
  if (voucher.digestGiven) return `whoever gave you the digest of the snapshot from ${name}`;
  switch (voucher.kind) {
    case 'mithril':
      return "Mithril's operator, whose key signed the snapshot";
    case 'node':
      return `the node that wrote the snapshot ${name}`;
    case 'file':
      return `whoever made the snapshot file ${name}`;
    default:
      return `whoever serves the snapshot at ${name}`;
  }
}

/** Undefined unless the store is provisional. */
export function provisionalNote(start: Pick<Start, 'state' | 'voucher'> | null | undefined): string | undefined {
  if (start?.state !== 'provisional') return undefined;
  return `These figures are provisional: until the proof ends, they rest on the word of ${voucherOf(start)}.`;
}
