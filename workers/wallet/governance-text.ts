// Votes, proposals and attachments in plain words, for the page, the search of a history and the exports.
import type { AccountTransaction } from '../protocol/account-types';
import type { ActionContent, Anchor, VoteChoice } from '../protocol/types';
import { abbreviate, counted } from './shown';

export const VOTE_ORDERS: Record<VoteChoice, string> = { yes: 'Vote yes', no: 'Vote no', abstain: 'Abstain' };
export const VOTES_CAST: Record<VoteChoice, string> = { yes: 'Voted yes', no: 'Voted no', abstain: 'Abstained' };

export const ACTION_TYPES: Record<ActionContent['type'], string> = {
  parameterChange: 'Parameter change',
  hardFork: 'Hard fork',
  treasuryWithdrawals: 'Treasury withdrawal',
  noConfidence: 'Motion of no confidence',
  updateCommittee: 'Committee update',
  newConstitution: 'New constitution',
  info: 'Information',
};

/** The `action` of a DRep's certificates, as the engine names them. */
export const DREP_CERTIFICATES = { register: 'Register DRep', update: 'Update DRep', retire: 'Deregister DRep' };

const DREP_DEEDS = {
  [DREP_CERTIFICATES.register]: 'Registered as a DRep',
  [DREP_CERTIFICATES.update]: 'Updated the DRep’s profile',
  [DREP_CERTIFICATES.retire]: 'Retired as a DRep',
};

/** A row names this many of its votes and proposals, and counts the rest. */
const DEEDS_IN_A_ROW = 3;

export const shortActionId = (id: string) => id.replace(/^[\da-f]+/, (transaction) => abbreviate(transaction, 6));

/** Something that a transaction did in governance. */
interface Deed {
  /** What was done, up to the action's id. */
  verb: string;
  action?: string;
  anchor?: Anchor | undefined;
  /** Who did it, unless the account did. */
  by?: string | undefined;
}

export function deedsOf({ drepCertificates = [], votes = [], proposals = [] }: Partial<AccountTransaction>): Deed[] {
  return [
    ...drepCertificates.map(({ action, anchor, own, subject }) => {
      return { verb: DREP_DEEDS[action] ?? action, anchor, by: own ? undefined : subject };
    }),
    ...votes.map(({ vote, action, anchor, own, voter }) => {
      return { verb: `${VOTES_CAST[vote]} on`, action, anchor, by: own ? undefined : voter };
    }),
    ...proposals.map(({ id, kind, anchor }) => ({ verb: `Proposed ${kind},`, action: id, anchor })),
  ];
}

function attachmentPhrases({ metadataLabels, datums }: AccountTransaction): string[] {
  return [
    ...(metadataLabels ? [`Metadata ${metadataLabels.join(', ')}`] : []),
    ...(datums ? [`With ${counted(datums, 'datum')}`] : []),
  ];
}

/** Gives the title of an action, if its document is known and has the hash that its proposal states. */
export type ActionTitles = (action: string) => string | undefined;

/** For a row of a history. */
export function shortPhrases(transaction: AccountTransaction, titleOf?: ActionTitles): string[] {
  const deeds = deedsOf(transaction);
  const named = (action: string) => {
    const title = titleOf?.(action);
    return title ? `“${title}” (${shortActionId(action)})` : shortActionId(action);
  };
  const shown = deeds.slice(0, DEEDS_IN_A_ROW).map(({ verb, action, by }) => {
    return [verb, action && named(action), by && `for ${abbreviate(by, 6)}`].filter(Boolean).join(' ');
  });
  const more = deeds.length > shown.length ? [`and ${deeds.length - shown.length} more`] : [];
  return [...shown, ...more, ...attachmentPhrases(transaction)];
}

/** For an export: everything, with whole ids and the anchors. */
export function wholePhrases(transaction: AccountTransaction): string[] {
  const deeds = deedsOf(transaction).map(({ verb, action, by, anchor }) => {
    return [verb, action, by && `for ${by}`, anchor && `(${anchor.url}, hash ${anchor.hash})`]
      .filter(Boolean)
      .join(' ');
  });
  return [...deeds, ...attachmentPhrases(transaction)];
}
