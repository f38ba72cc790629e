// How a sent transaction stands, in the user's words.
import type { Sent } from '../../../workers/wallet/spending-api';
import type { IconName } from '../../lib/icons';
import { formatTime } from '../../lib/format';

export interface Standing {
  title: string;
  tone: 'good' | 'warn' | 'bad';
  icon: IconName;
  text: string;
}

function waiting({ takenBy, trouble, blocked, expiresAt }: Sent): string {
  const until = expiresAt === null ? '' : ` It can enter a block until ${formatTime(expiresAt)}.`;
  if (blocked === 'rewardsChanged') {
    return 'Your rewards have changed, and it must take exactly all of them, so no block will accept it. Do it again once it has expired.';
  }
  if (blocked)
    return `It spends an output that is not in the chain now, and must wait for that. Do not pay again yet.${until}`;
  if (takenBy.length > 0) return `A source has taken it, and it is waiting for a block.${until}`;
  if (!trouble) return `No source is known to have it. Submit its file elsewhere, and it is confirmed here.${until}`;
  return `No source has answered, but one may have passed it on, so do not pay again. Perdix keeps trying.${until}`;
}

export function standingOf(sent: Sent): Standing {
  switch (sent.state) {
    case 'pending':
      return { title: 'Pending', tone: 'warn', icon: 'clock', text: waiting(sent) };
    case 'confirmed':
      return {
        title: 'Confirmed',
        tone: 'good',
        icon: 'check',
        text: 'It is in a block that this device has checked.',
      };
    case 'expired':
      return {
        title: 'Expired',
        tone: 'bad',
        icon: 'cross',
        text: 'Its time ran out without a block. It paid nothing.',
      };
    case 'superseded':
      return {
        title: 'Superseded',
        tone: 'bad',
        icon: 'cross',
        text: 'An output that it needed is gone, so it paid nothing. See the history for what was paid in its place.',
      };
  }
}
