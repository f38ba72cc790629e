// Finding pools and DReps by what is typed or pasted: a name, a ticker, an id, a web address or a link.
import { messageOf } from '../../../workers/base';
import type { Names } from '../../../workers/names';
import { readDelegationLink, type DelegationLink } from '../../../workers/wallet';

export type Finder = Pick<Names, 'find'>;

export const STANDING_VOTES = [
  { id: 'alwaysAbstain', title: 'Abstain', text: 'Your stake is left out of every vote.' },
  {
    id: 'alwaysNoConfidence',
    title: 'No confidence',
    text: 'Your stake votes for every motion of no confidence, and against all else.',
  },
];

export const ONE_POOL_ONLY =
  'This link shares a stake among several pools. An account delegates to one, so choose one.';

/** Neither, if the text is no link. */
export function linkIn(text: string): { link?: DelegationLink; error?: string } {
  try {
    return { link: readDelegationLink(text) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** The ids that a link asks for, or else those whose names match, best first. A ticker in a link must match whole. */
export function idsFor(text: string, names: Finder): ReturnType<Names['find']> {
  const { link, error } = linkIn(text);
  if (!link) return error ? { pools: [], dreps: [] } : names.find(text);
  const pools = link.pools?.flatMap((pool) =>
    'id' in pool ? pool.id : names.find(pool.ticker, { whole: true }).pools,
  );
  return { pools: [...new Set(pools)], dreps: link.drep ? [link.drep] : [] };
}

/** Those with these ids, in that order, and then the others that match. */
export function namedFirst<Row extends { id: string }>(rows: Row[], ids: string[], matches: (row: Row) => boolean) {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return [...new Set([...ids.flatMap((id) => byId.get(id) ?? []), ...rows.filter(matches)])];
}
