// How settled a block is.
import { provisionalStart } from '../../workers/client';
import type { Status } from '../../workers/protocol';
import { counted } from './format';

/** A mark's own block counts as behind it. */
export const isBehind = (slot: number, mark: Status['coreTip']) => mark !== null && slot <= mark.slot;

/** In a few words. Confirmations are counted until the block is immutable. */
export function settlement({ slot, height }: { slot: number; height: number }, status: Status): string {
  // The snapshot says who holds the stake, and so also which blocks count.
  if (provisionalStart(status)) return 'provisional';
  if (isBehind(slot, status.immutableTip)) return 'immutable';
  const place = isBehind(slot, status.coreTip) ? 'behind the core tip' : 'not settled';
  const confirmations = (status.tip?.height ?? 0) - height + 1;
  return confirmations > 0 ? `${counted(confirmations, 'confirmation')}, ${place}` : place;
}
