// What the engine answers about one account, for the copy of it that a wallet keeps (wallet/account.ts).
import * as v from 'valibot';
import { CertificateView, own, ProposalView, VoteView } from './governance-types';
import { Balance, HistoryEntry, OwnerKind } from './history';
import { integer, object, type Infer } from './schema';
import { Amount, Assets } from './values';

/** A key below an account: m/purpose'/1815'/account'/role/index. Purpose 44 makes Icarus-style Byron addresses. */
export const KeyPath = object({
  purpose: v.picklist([1852, 44]),
  /** 0 receives, 1 takes change, 2 stakes, 3 is the DRep key. */
  role: v.picklist([0, 1, 2, 3]),
  index: integer,
});
export type KeyPath = Infer<typeof KeyPath>;

/** A payment key that the chain has paid. */
export const UsedKey = object({
  ...KeyPath.entries,
  /** The key's hash, or for purpose 44 its address's root. */
  hash: v.string(),
});
export type UsedKey = Infer<typeof UsedKey>;

export const OwnOutput = object({
  tx: v.string(),
  index: integer,
  address: v.string(),
  lovelace: Amount,
  assets: Assets,
  /** The key that spends it. Only an account key's outputs have one. */
  key: v.optional(KeyPath),
  /** The whole output in hex, only if it has a datum or a script, which the other fields leave out. */
  cbor: v.optional(v.string()),
  /** The size of its reference script, which spending it pays for. */
  scriptSize: v.optional(integer),
});
export type OwnOutput = Infer<typeof OwnOutput>;

export const ByronOutputs = object({
  /** Each `address` is in hex. */
  outputs: v.array(v.omit(OwnOutput, ['key', 'cbor'])),
  /** For the next step. Null after the last. */
  cursor: v.nullable(v.string()),
  /** How much of the UTxO set has been scanned. */
  percent: integer,
});

export const DepositPurpose = v.picklist(['stake', 'drep', 'pool', 'proposal']);
export type DepositPurpose = Infer<typeof DepositPurpose>;

/** What the ledger holds now and will return to an account, whoever paid it. It is in no balance. */
export const Deposits = object(v.entriesFromList(DepositPurpose.options, Amount));
export type Deposits = Infer<typeof Deposits>;

export const AccountTransaction = object({
  ...HistoryEntry.entries,
  epoch: integer,
  height: integer,
  /** Whose inputs it spent: only the account's (with or without a script's), some of them, or none. */
  funding: v.picklist(['own', 'shared', 'foreign']),
  /** What the whole transaction paid, whoever paid it: for a failed script, the collateral. Null if it is not known. */
  fee: v.nullable(Amount),
  /** What it locked and freed of the deposits that return to the account, whoever paid them. */
  deposit: Amount,
  refund: Amount,
  /** `deposit` less `refund`, for each purpose where that is not zero. */
  locked: v.optional(v.partial(object(v.entriesFromList(DepositPurpose.options, Amount)))),
  donation: Amount,
  /** What the whole transaction minted, or where negative burned. */
  mint: Assets,
  /** Those about the account's stake key. */
  certificates: v.array(object({ action: v.string(), pool: v.optional(v.string()), drep: v.optional(v.string()) })),
  /** The account's own, and where the account alone paid for it, anyone's. Each is left out if there are none. */
  drepCertificates: v.optional(v.array(object({ ...CertificateView.entries, own }))),
  votes: v.optional(v.array(VoteView)),
  proposals: v.optional(v.array(ProposalView)),
  /** How many of its outputs are not the account's, and where it spent the account's money, the first ten addresses. */
  foreignOutputs: integer,
  recipients: v.array(v.string()),
  /** The lines of its CIP-20 message. */
  message: v.optional(v.array(v.string())),
  /** The first ten labels of its metadata, other than a message's. Left out if there are none, as `datums` is. */
  metadataLabels: v.optional(v.array(Amount)),
  /** How many of its outputs have a datum. */
  datums: v.optional(integer),
});
export type AccountTransaction = Infer<typeof AccountTransaction>;

export const StakeState = object({
  ...v.pick(Balance, ['pool', 'drep']).entries,
  address: v.string(),
  registered: v.boolean(),
  /** What deregistering would refund. */
  deposit: Amount,
  rewardBalance: Amount,
  /** Oldest first. `epoch` is the one that began with the payment, at `slot` and `time`. A reward was earned two before. */
  credits: v.array(
    object({
      kind: v.picklist(['reward', ...Balance.entries.otherCredits.wrapped.item.entries.kind.options]),
      epoch: integer,
      slot: integer,
      time: integer,
      lovelace: Amount,
    }),
  ),
});
export type StakeState = Infer<typeof StakeState>;

/** What happened to an ID since the answer that gave the cursor `since`, from one state of the store. */
export const AccountChanges = object({
  id: v.string(),
  kind: OwnerKind,
  cursor: v.string(),
  /** True if this is everything, and what came before is void: the first answer, a rollback, a rescan, older finds. */
  whole: v.boolean(),
  /** Only if a `limit` was given. The state of the account is right once an answer has no `more`. */
  step: v.optional(
    object({
      /** How many of the earlier transactions stay. A fork took back the rest, and the keys that came with them. */
      kept: integer,
      /** The outputs of earlier answers are void. This and the next answers list them again in `created`. */
      relists: v.boolean(),
      /** Ask again with this answer's cursor. */
      more: v.boolean(),
    }),
  ),
  /** Oldest first. */
  transactions: v.array(AccountTransaction),
  /** Those that these transactions paid, also if an earlier answer had them. A whole answer has every used key. */
  keys: v.array(UsedKey),
  /** New outputs that are still unspent. */
  created: v.array(OwnOutput),
  /** Outputs of earlier answers that are now spent, as `tx#index`. */
  spent: v.array(v.string()),

  // The rest is the present state, in every answer.
  /** Only for an account key or a stake address. */
  stake: v.nullable(StakeState),
  /** What the genesis files gave it, spent or not. */
  genesis: object({ lovelace: Amount, time: integer }),
  /** What the fork to Allegra took from a Byron voucher's address, with no transaction. */
  reclaimed: v.nullable(object({ lovelace: Amount, epoch: integer, slot: integer, time: integer })),
  /** Unspent outputs under the account's stake key at a key, not a script, that is past the gap or a stranger's. */
  unknownAddresses: integer,
  rolledBack: v.array(HistoryEntry),
  /** In a `wallet` store: transactions before this slot are missing until a rescan. */
  missingBefore: v.nullable(integer),
  /** As in a `Balance`: `keys` may lack some that were paid and emptied. */
  mayLackAddresses: v.optional(v.literal(true)),
  /** As in a `HistoryPage`: a rescan may find more. */
  mayLackTransactions: v.optional(v.literal(true)),
});
export type AccountChanges = Infer<typeof AccountChanges>;
