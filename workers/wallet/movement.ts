// What a row of a history says in words. The page shows these words, and a history's search finds rows by them.
import type { Names } from '../names/names-api';
import type { AccountTransaction } from '../protocol/account-types';
import type { HistoryEntry } from '../protocol/types';
import type { Contact } from './contacts';
import { earnedEpoch } from './export/values';
import { shortPhrases } from './governance-text';
import type { Event } from './rows';
import { abbreviate, counted } from './shown';
import type { RowKind } from './wallet-api';

/** A row names this many of its tokens, and counts the rest. */
export const TOKENS_IN_A_ROW = 3;

export const KINDS: Record<RowKind, string> = {
  received: 'Received',
  sent: 'Sent',
  traded: 'Traded',
  own: 'Own transfer',
  reward: 'Reward',
  withdrawal: 'Reward withdrawal',
  deposit: 'Deposit paid',
  refund: 'Deposit refunded',
  delegation: 'Delegation',
  vote: 'Vote',
  drepUpdate: 'DRep update',
  mint: 'Minted',
  burn: 'Burnt',
  collateralLost: 'Collateral lost',
  opening: 'Opening balance',
};

export const CREDITS = {
  poolDepositRefund: 'Pool deposit refunded',
  instantReward: 'Instant reward',
  treasuryWithdrawal: 'Paid by the treasury',
  proposalRefund: 'Proposal deposit refunded',
};

const DREPS: Record<string, string> = {
  alwaysAbstain: 'Votes always abstain',
  alwaysNoConfidence: 'Votes always say no confidence',
};

/** A row, or as much of one as is known. */
export type Movement = Pick<Event, 'id' | 'time' | 'net' | 'withdrawn' | 'assets'> & Partial<Event>;

/** Without its transaction, a loss cannot be told from a fee or a deposit, so it is given no kind. */
export function roughMovement({ id, time, lovelace, assets, withdrawn, valid }: HistoryEntry): Movement {
  const net = BigInt(lovelace) - BigInt(withdrawn);
  const changes = [net, ...Object.values(assets).map(BigInt)];
  const lost = changes.some((change) => change < 0n);
  const kind = lost ? (valid ? undefined : 'collateralLost') : changes.some(Boolean) ? 'received' : undefined;
  return { id, time, kind, net: String(net), withdrawn, assets };
}

export const titleOf = ({ kind }: Movement) => (kind ? KINDS[kind] : 'Transaction');

export type DelegateNames = Pick<Names, 'pool' | 'drep' | 'action'>;

/** Anyone can take any name, so the id stays beside it. */
const called = (id: string, name?: string) => (name ? `“${name}” (${abbreviate(id, 6)})` : abbreviate(id, 6));

export const contactAt = (address: string, contacts: Contact[]) => contacts.find((it) => it.address === address)?.name;

function certificateWords(
  { action, pool, drep }: AccountTransaction['certificates'][number],
  names?: DelegateNames,
): string[] {
  if (!pool && !drep) return [action];
  return [
    ...(pool ? [`Stake delegated to ${called(pool, names?.pool(pool)?.ticker)}`] : []),
    ...(drep ? [DREPS[drep] ?? `Votes delegated to ${called(drep, names?.drep(drep)?.name)}`] : []),
  ];
}

/** Who and what it was about, in short phrases with no amounts. */
export function phrasesOf(movement: Movement, names?: DelegateNames, contacts: Contact[] = []): string[] {
  const { kind, credit, transaction, slot } = movement;
  if (credit) return [credit.kind === 'reward' ? `Earned in epoch ${earnedEpoch(movement)}` : CREDITS[credit.kind]];
  if (kind === 'opening') return [slot === 0 ? 'Given by the genesis files' : 'Left by the history that is missing'];
  if (!transaction) return [];
  const { valid, funding, recipients, certificates } = transaction;
  if (!valid) return [kind === 'collateralLost' ? 'A script failed' : 'Returned from a failed script’s collateral'];
  // In a shared transaction, nothing says whose money went to whom.
  const [first, ...rest] = funding === 'own' ? recipients : [];
  const more = rest.length === 0 ? '' : ` and ${rest.length < 9 ? counted(rest.length, 'other') : 'others'}`;
  return [
    ...(first ? [`To ${called(first, contactAt(first, contacts))}${more}`] : []),
    ...(funding === 'shared' ? ['Shared with others'] : []),
    ...certificates.slice(0, 4).flatMap((certificate) => certificateWords(certificate, names)),
    ...shortPhrases(transaction, (action) => names?.action(action)?.title),
  ];
}

/** The parts of its net change that are not payments, and what it moved without changing the total. */
export function namedFigures({ kind, fee = '0', deposit = '0', refund = '0', withdrawn, credit }: Movement) {
  if (credit) return [];
  const figures = {
    [kind === 'collateralLost' ? 'Kept by the network' : 'Fee']: fee,
    Deposit: deposit,
    Refund: refund,
    'Moved from rewards': withdrawn,
  };
  return Object.entries(figures).filter(([, lovelace]) => lovelace !== '0');
}
