// Spending from an account: an intent becomes a draft, which is signed, checked by the ledger's rules, and then sent.
import type { KeyPath, OwnOutput, StakeState } from '../account-types';
import type { SourceOptions } from '../client-api';
import type { CheckOptions, TransactionCheck } from '../ledger-types';
import type { Amount, Assets } from '../types';

export interface Payment {
  /** As it was typed or pasted. */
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
  /** CIP-20. */
  message?: string;
  /** The hex of a CBOR map from labels to values. */
  metadata?: string;
  /** Either registers the stake key if it must. A DRep may also be `alwaysAbstain` or `alwaysNoConfidence`. */
  pool?: string;
  drep?: string;
  /** Takes all rewards. */
  withdraw?: boolean;
  /** Also takes all rewards, as the ledger requires. */
  deregister?: boolean;
  /** For how long it may enter a block. Unless given, two hours, and for a withdrawal only to the epoch's end. */
  lifetimeMs?: number;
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
  /** What `everythingTo` leaves behind, if anything: outputs that do not fit, and rewards that cannot be taken. */
  left?: { outputs: number; lovelace: Amount; assets: Assets; rewards: Amount };
}

export interface Signed {
  id: string;
  cbor: string;
}

/** A transaction that has left, or was saved to a file, and so holds its inputs. */
export interface Sent extends Signed {
  /**
   * `pending` until the chain has it, and again if a rollback takes it back. `expired` once the verified chain has
   * passed its last slot without it. `superseded` if another transaction spent one of its inputs.
   */
  state: 'pending' | 'confirmed' | 'expired' | 'superseded';
  sentAt: number;
  /** The tip then. */
  sentAfter: { slot: number; height: number };
  expiresSlot: number | null;
  expiresAt: number | null;
  /** Empty if it was only saved, or no source has answered. */
  takenBy: string[];
  /** Why no source is known to have taken it. One may have all the same, so it must not be paid again. */
  trouble?: string;
  /**
   * Why a pending one cannot enter the chain as it is: the reward balance is not what it withdraws, or an input comes
   * from a transaction that was rolled back or is itself blocked. A rollback could still let it in.
   */
  blocked?: 'rewardsChanged' | 'inputMissing';
  /** What it does to the account's outputs and rewards together. */
  net: Amount;
  assets: Assets;
  fee: Amount;
  withdrawn: Amount;
  /** What it does with the account's stake key, in phrases such as "Register and delegate". */
  certificates: string[];
  recipients: string[];
}

export interface Spending {
  /** The account's outputs, less those that pending transactions spend, and with those that they make for it. */
  available(): OwnOutput[];
  /** The account's stake key as the pending transactions will leave it. */
  stake(): StakeState | null;
  draft(intent: Intent): Promise<Draft>;
  /** Only the draft's bytes decide what is signed, and by which keys. */
  sign(draft: Pick<Draft, 'cbor'>, password: string): Promise<Signed & { passwordMs: number }>;
  /** By the ledger's rules, after the pending transactions and then those of `after`. */
  check(cbor: string, options?: Omit<CheckOptions, 'now'>): Promise<TransactionCheck>;
  /**
   * Checks a transaction, whoever built it, and submits it. Fails with the code `staleTip` unless the tip is recent or
   * `evenIfStale`, `ruleBroken` if the check fails, and `notTaken` if every source refuses it or takes none. After a
   * failure nothing new is pending. If a source gives no answer, it succeeds with `trouble`, and is offered again.
   */
  send(cbor: string, options: SourceOptions & { evenIfStale?: boolean }): Promise<Sent>;
  /** Checks it and counts it as pending, for a user who submits it elsewhere. `file` is in cardano-cli's format. */
  save(cbor: string): Promise<Sent & { file: string }>;
  /** Newest first. */
  sent(): Sent[];
  /** Stops following it. One that was pending may still enter a block. */
  forget(id: string): Promise<void>;
}
