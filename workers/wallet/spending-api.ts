// Spending from an account: an intent becomes a draft, which is signed, checked by the ledger's rules, and then sent.
import type { KeyPath, OwnOutput, StakeState } from '../protocol/account-types';
import type { ConnectLedger } from '../signer/ledger-api';
import type { SourceOptions } from '../sync/sync-api';
import type { CheckedEffect, TransactionCheck } from '../protocol/ledger-types';
import type { CheckOptions } from '../protocol/types';
import type { Amount, Anchor, Assets, VoteChoice } from '../protocol/types';
import type { ResolvedHandle } from './tokens/tokens-api';

export interface Payment {
  /** As it was typed or pasted: an address, a payment link, or an ADA Handle such as `$alice`. */
  address: string;
  /** Unless given, what a `web+cardano:` link asks for, or with `assets` the least that the ledger allows. */
  lovelace?: Amount;
  assets?: Assets;
}

/** What one transaction is to do. */
export interface Intent {
  payments?: Payment[];
  /** Gets all that is left in place of change: tokens too, and rewards if they can be taken and `withdraw` is not false. */
  everythingTo?: string;
  /** Spends exactly these outputs, each as `tx#index`. Rewards then stay unless `withdraw` or `deregister` is given. */
  inputs?: string[];
  /** Also makes an output of 5 ada for the account itself, which becomes its collateral. */
  collateral?: boolean;
  /** CIP-20. */
  message?: string;
  /** The hex of a CBOR map from labels to values. */
  metadata?: string;
  /** Either registers the stake key if it must. A DRep may also be `alwaysAbstain` or `alwaysNoConfidence`. */
  pool?: string;
  drep?: string;
  /** True takes all rewards, and false leaves them. Unless given, they are taken if the outputs alone are too little. */
  withdraw?: boolean;
  /** Also takes all rewards, as the ledger requires. */
  deregister?: boolean;
  /** Registers the account's DRep key, replaces its profile or retires it. An update without an `anchor` removes the profile. */
  asDRep?: { change: 'register' | 'update' | 'retire'; anchor?: Anchor };
  /** The DRep key's vote on the action `id#index`. A transaction has one, since a hardware wallet signs no more (CIP-21). */
  vote?: { action: string; choice: VoteChoice; anchor?: Anchor };
  /** For how long it may enter a block. Unless given, two hours, and for a withdrawal only to the epoch's end. */
  lifetimeMs?: number;
  /**
   * Pays although the same payment is already on its way, so that both can be paid. Without it, such a draft conflicts
   * with the earlier one, and at most one of the two enters the chain.
   */
  again?: boolean;
}

export interface Draft {
  id: string;
  /** Without signatures, in hex. */
  cbor: string;
  fee: Amount;
  /** The part of the fee that is above the minimum: a leftover too small for an output, where no input could add to it. */
  dust: Amount;
  deposit: Amount;
  refund: Amount;
  withdrawn: Amount;
  inputs: OwnOutput[];
  outputs: { address: string; lovelace: Amount; assets: Assets; change: boolean }[];
  signers: KeyPath[];
  expiresSlot: number;
  expiresAt: number;
  /** The ids of earlier transactions that make the same payment and could still enter a block. It conflicts with each. */
  repeats: string[];
  /** The ids of transactions that have made the same payment in the last k blocks. This one would pay once more. */
  alreadyPaid: string[];
  /** The ADA Handles that it pays, if any. Signing and sending fail with `handleMoved` if one has another address by then. */
  handles?: ResolvedHandle[];
  /** What `everythingTo` leaves behind, if anything: outputs that do not fit, and rewards that cannot be taken. */
  left?: { outputs: number; lovelace: Amount; assets: Assets; rewards: Amount };
}

/** What lets a wallet sign: its spending password, or for a wallet on a Ledger, what connects to the device. */
export type Unlock = string | ConnectLedger;

export interface Signed {
  id: string;
  cbor: string;
}

/** A transaction that may have left, or was saved to a file. Only the verified chain decides what becomes of it. */
export interface Sent extends Signed {
  /**
   * `pending` until the chain has it, and again if a rollback takes it back. `expired` once the verified chain has
   * passed its last slot without it. `superseded` if another transaction spent one of its inputs. `unknown` if its
   * inputs are spent, and a `wallet` store needs a rescan to tell by which transaction.
   */
  state: 'pending' | 'confirmed' | 'expired' | 'superseded' | 'unknown';
  sentAt: number;
  /** The tip then. */
  sentAfter: { slot: number; height: number };
  expiresSlot: number | null;
  expiresAt: number | null;
  /** It was only saved to a file, so Perdix offers it to no source. */
  saved?: true;
  /** It spends an output of a transaction that was only saved, and can enter a block only after that one. */
  waitsForSaved?: true;
  /** The sources that said that they took it. */
  takenBy: string[];
  /** What the sources said, while none has taken it. One may have passed it on all the same. */
  trouble?: string;
  /** It was in a block, and a switch of fork took that block back. */
  rolledBack?: true;
  /**
   * Why a pending one is not offered for now. `rewardsChanged`: the reward balance is not what it withdraws.
   * `inputMissing`: an input comes from a transaction that was rolled back, or is itself blocked. `replaced`: a later
   * transaction repeats it, or spends the same output. It could still enter a block.
   */
  blocked?: 'rewardsChanged' | 'inputMissing' | 'replaced';
  /** The ids of the earlier transactions whose payment it repeats. At most one of them and this one can be paid. */
  repeats?: string[];
  /** For one that failed: the transaction that made its payments in its place. */
  paidBy?: string;
  /** What it does to the account's outputs and rewards together. */
  net: Amount;
  assets: Assets;
  fee: Amount;
  withdrawn: Amount;
  /** What it does with the account's stake key and DRep key, in phrases such as "Register stake" and "Vote yes". */
  certificates: string[];
  recipients: string[];
}

export interface SpendingCheck extends TransactionCheck {
  /** On this account, which is also whose the parts marked `own` are. */
  effect: CheckedEffect;
  /** The ids of earlier transactions that make the same payment, and could be paid as well as this one. */
  paysAgain: string[];
  /** The deposits for pools and proposals that are still to return to the stake key that it deregisters. */
  forfeited: Amount;
  /** The frozen outputs that it spends or puts up as collateral. */
  frozen: string[];
  /** Set if the store is provisional and the transaction could cost more than `effect` says. It says why. */
  unproven?: string;
}

export interface Spendable {
  /** The ada that can be sent, fee included, while the tokens stay. Pending transactions count. Rewards and frozen outputs do not. */
  lovelace: Amount;
  /** The least ada that the ledger requires beside the account's tokens. */
  withTokens: Amount;
  assets: Assets;
}

export interface SendOptions extends SourceOptions {
  evenIfStale?: boolean;
  /** As in an intent, for a transaction that was drafted elsewhere. */
  again?: boolean;
}

export interface Spending {
  /** The account's outputs, less those that pending transactions spend, and with those that they make for it. */
  available(): OwnOutput[];
  /** Those of `available` that are not frozen. */
  usable(): OwnOutput[];
  spendable(): Spendable;
  /** The output that is kept aside for sites' scripts: the smallest usable one of ada alone, from 5 ada to under 10. */
  collateral(): OwnOutput | null;
  /** As `tx#index`. No draft spends a frozen output, and no site is told of one. */
  frozen(): ReadonlySet<string>;
  setFrozen(outputs: string[], frozen: boolean): Promise<void>;
  /** The account's stake key as the pending transactions will leave it. */
  stake(): StakeState | null;
  /** Fails with the code `mayPayTwice` if it repeats a payment, and has no way to conflict with it. */
  draft(intent: Intent): Promise<Draft>;
  /** Only the draft's bytes decide what is signed, and by which keys. */
  sign(draft: Pick<Draft, 'cbor'>, unlock: Unlock): Promise<Signed & { passwordMs: number }>;
  /** By the ledger's rules, after the pending transactions that it does not repeat, and then those of `after`. */
  check(cbor: string, options?: Pick<CheckOptions, 'after' | 'afterUnsigned' | 'unsigned'>): Promise<SpendingCheck>;
  /**
   * Checks a transaction, whoever built it, puts it on record and submits it. It fails only if the bytes have not left:
   * with the code `staleTip` unless the tip is recent or `evenIfStale`, `ruleBroken` if the check fails, `mayPayTwice`
   * if it pays again without `again`, and `notTaken` if no source takes transactions. If the sources refuse it or give
   * no answer, it is pending with `trouble`, and is offered again.
   */
  send(cbor: string, options: SendOptions): Promise<Sent>;
  /** Checks it and counts it as pending, for a user who submits it elsewhere. `file` is in cardano-cli's format. */
  save(cbor: string, options?: Pick<SendOptions, 'again'>): Promise<Sent & { file: string }>;
  /** Newest first. */
  sent(): Sent[];
  /**
   * Stops listing and offering it, and frees its inputs. That cannot cancel it, so as long as it could enter a block, a
   * draft that repeats it still conflicts with it.
   */
  forget(id: string): Promise<void>;
}
