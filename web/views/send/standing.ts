// How a sent transaction stands, in the user's words.
import type { Sent } from '../../../workers/wallet';
import { formatTime } from '../../lib/format';
import type { IconName } from '../../lib/icons';

export interface Standing {
  title: string;
  tone: 'good' | 'warn' | 'bad' | undefined;
  icon: IconName;
  text: string;
}

const OBSTACLES: Record<NonNullable<Sent['blocked']>, string> = {
  rewardsChanged:
    'It must withdraw exactly all of your rewards, and a new reward has arrived, so no block will take it. Dismiss it, and do it again.',
  inputMissing: 'It spends the output of another transaction, and waits for that one to enter the chain.',
  replaced: 'A later transaction has taken its place. Only one of the two can enter the chain.',
};

function progressOf({ saved, waitsForSaved, takenBy, trouble, blocked }: Sent): string {
  if (blocked) return OBSTACLES[blocked];
  if (saved) return 'It was saved to a file, and Perdix does not send it. Submit the file elsewhere, or send it now.';
  if (waitsForSaved) return 'It spends the change of a transaction that was saved to a file, so send that one first.';
  if (takenBy.length > 0) return 'A source has taken it, and it is waiting for a block.';
  if (!trouble) return 'Perdix is sending it.';
  return 'No source has accepted it yet, but one may have passed it on. Perdix keeps trying while it is open on this network.';
}

function pending(sent: Sent): Standing {
  const { rolledBack, blocked, expiresAt } = sent;
  const text = progressOf(sent);
  if (blocked === 'rewardsChanged') return { title: 'Outdated', tone: 'bad', icon: 'cross', text };
  const until = expiresAt === null ? '' : ` It can enter a block until ${formatTime(expiresAt)}.`;
  return { title: rolledBack ? 'Pending again' : 'Pending', tone: 'warn', icon: 'clock', text: text + until };
}

function outcomeOf(sent: Sent): Standing {
  const failed = (title: string, text: string): Standing => ({ title, tone: 'bad', icon: 'cross', text });
  if (sent.paidBy) {
    const text = 'Another transaction made this payment in its place, so it has been paid once. Do not pay it again.';
    return { title: 'Paid by another', tone: undefined, icon: 'check', text };
  }
  switch (sent.state) {
    case 'pending':
      return pending(sent);
    case 'confirmed':
      return {
        title: 'Confirmed',
        tone: 'good',
        icon: 'check',
        text: 'It is in a block that this device has checked. If a rollback takes that block back, Perdix tells you and sends it again.',
      };
    case 'expired':
      return failed('Expired', 'Its time ran out without a block. It paid nothing.');
    case 'superseded':
      return failed(
        'Superseded',
        'An output that it needed is gone, so it paid nothing. See the history for what was paid in its place.',
      );
    case 'unknown':
      return {
        title: 'Not known',
        tone: 'warn',
        icon: 'warning',
        text: 'What it spends is gone, so it may have been paid. This wallet’s history is missing: it is known once that has arrived, with a rescan or the proof.',
      };
  }
}

export function standingOf(sent: Sent): Standing {
  const standing = outcomeOf(sent);
  if (!sent.rolledBack) return standing;
  return { ...standing, text: `It was in a block, but a rollback took that block back. ${standing.text}` };
}
