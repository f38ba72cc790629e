// Whether the chain on this device may pass for the present one. Sites, prompts and the toolbar all go by this.
import type { Session } from '../state/session.svelte';

export interface Lag {
  /** The sync is not done, so sites are told no balance. Otherwise they are told the best that the sources have. */
  unfinished: boolean;
  message: string;
}

/** A raise is work too, but it runs beside a sync that follows the tip. */
export const isCatchingUp = ({ working, phase }: Pick<Session, 'phase' | 'working'>) => working && phase !== 'raising';

export function lagOf(session: Pick<Session, 'phase' | 'working' | 'status' | 'warning'>): Lag | undefined {
  if (isCatchingUp(session) || session.phase === 'opening') {
    return { unfinished: true, message: 'Perdix is still checking the chain.' };
  }
  const stale = session.warning('staleTip');
  if (!session.status?.tip || (stale && session.phase !== 'done')) {
    return { unfinished: true, message: 'Perdix has not caught up with the chain: its sync is paused or has failed.' };
  }
  const message = stale ?? session.warning('lowDensity');
  return message ? { unfinished: false, message } : undefined;
}
