// What the engine answers about governance: proposals, votes, and the count of the votes on each open action.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Amount, Ratio } from './values';

/** Where a document is said to be, and its Blake2b-256 hash. The address is text from the chain. */
export const Anchor = object({ url: v.string(), hash: v.string() });
export type Anchor = Infer<typeof Anchor>;

export const VoteChoice = v.picklist(['yes', 'no', 'abstain']);
export type VoteChoice = Infer<typeof VoteChoice>;

/** With a `viewer`: whether this part of a transaction is the viewer's. */
export const own = v.optional(v.boolean());

/** `action` is a phrase such as "Register and delegate". The subject is a stake address, a pool or a DRep. */
export const CertificateView = object({
  action: v.string(),
  subject: v.string(),
  pool: v.optional(v.string()),
  drep: v.optional(v.string()),
  /** Of a DRep, or of a committee member who resigns. */
  anchor: v.optional(Anchor),
});

/** The voter is a DRep, a pool or a committee member's hot credential, in Bech32. The action is `id#index`. */
export const VoteView = object({
  voter: v.string(),
  action: v.string(),
  vote: VoteChoice,
  anchor: v.optional(Anchor),
  own,
});
export type VoteView = Infer<typeof VoteView>;

/** What an action would change. */
export const ActionContent = v.variant('type', [
  object({
    type: v.literal('parameterChange'),
    /** Names are cardano-cli's, and values are text. Only `governanceActions` gives the `present` value. */
    changes: v.array(object({ name: v.string(), value: v.string(), present: v.optional(v.string()) })),
  }),
  object({ type: v.literal('hardFork'), major: integer, minor: integer }),
  object({
    type: v.literal('treasuryWithdrawals'),
    withdrawals: v.array(object({ stakeAddress: v.string(), lovelace: Amount })),
  }),
  object({
    type: v.literal('updateCommittee'),
    /** Members are cold credentials, in Bech32. `lastEpoch` is a decimal string, since it can pass 2^53. */
    added: v.array(object({ member: v.string(), lastEpoch: Amount })),
    removed: v.array(v.string()),
    threshold: Ratio,
  }),
  object({ type: v.literal('newConstitution'), anchor: Anchor, guardrails: v.nullable(v.string()) }),
  object({ type: v.literal('noConfidence') }),
  object({ type: v.literal('info') }),
]);
export type ActionContent = Infer<typeof ActionContent>;

export const ProposalView = object({
  /** The id of its action, as `id#index`. */
  id: v.string(),
  /** A phrase such as "a hard fork". */
  kind: v.string(),
  content: ActionContent,
  anchor: Anchor,
  deposit: Amount,
  returnAddress: v.string(),
  own,
});
export type ProposalView = Infer<typeof ProposalView>;

/**
 * The votes of one body: in lovelace for DReps and pools, and in members for the committee. The share in favour is
 * `yes / (yes + no + silent)`.
 */
export const Tally = object({
  yes: Amount,
  no: Amount,
  /** Those who have not voted, and so count against it. */
  silent: Amount,
  abstain: Amount,
  /** Null if no vote of this body can pass it: it is only information, or the committee is missing or too small. */
  threshold: v.nullable(Ratio),
  reached: v.boolean(),
});
export type Tally = Infer<typeof Tally>;

export const GovernanceAction = object({
  ...v.omit(ProposalView, ['own']).entries,
  proposedIn: integer,
  /** The last epoch in which it takes votes, and the time at which that ends. */
  lastEpoch: integer,
  closesAt: integer,
  /** What the count at the start of this epoch decided. Any but an `open` one leaves the ledger as the epoch ends. */
  status: v.picklist(['open', 'ratified', 'expired']),
  /** A body that has no vote on this action is null. These two are left out if `tallies` is false. */
  tallies: v.optional(object({ dreps: Tally, pools: v.nullable(Tally), committee: v.nullable(Tally) })),
  votes: v.optional(v.array(v.pick(VoteView, ['voter', 'vote']))),
});
export type GovernanceAction = Infer<typeof GovernanceAction>;
