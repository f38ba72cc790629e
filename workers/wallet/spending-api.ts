// Spending from an account: an intent becomes a draft, which is signed, checked by the ledger's rules, and then sent.
import type { KeyPath, OwnOutput } from '../account-types';
import type { SourceOptions } from '../client-api';
import type { TransactionCheck } from '../ledger-types';
import type { Amount, Assets } from '../types';

export interface Payment {
  /** As it was typed or pasted. */
  address: string;
  /** The least that the ledger allows, unless given. */
  lovelace?: Amount;
  assets?: Assets;
}

/** What one transaction is to do. */
export interface Intent {
  payments?: Payment[];
  /** Gets all that is left, tokens too, in place of change. */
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
  /** For how long it may enter a block. Two hours unless given. */
  lifetimeMs?: number;
}

export interface Draft {
  id: string;
  /** Without signatures, in hex. */
  cbor: string;
  fee: Amount;
  deposit: Amount;
  refund: Amount;
  withdrawn: Amount;
  inputs: OwnOutput[];
  outputs: { address: string; lovelace: Amount; assets: Assets; change: boolean }[];
  signers: KeyPath[];
  expiresSlot: number;
  expiresAt: number;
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
  /** Empty if it was only saved. */
  takenBy: string[];
  /** What it does to the account's outputs and rewards together. */
  net: Amount;
  assets: Assets;
  fee: Amount;
  recipients: string[];
}

export interface Spending {
  /** The account's outputs, less those that pending transactions spend, and with those that they make for it. */
  available(): OwnOutput[];
  draft(intent: Intent): Promise<Draft>;
  sign(draft: Draft, password: string): Promise<Signed & { passwordMs: number }>;
  /** By the ledger's rules, after the pending transactions. */
  check(cbor: string, options?: { unsigned?: boolean }): Promise<TransactionCheck>;
  /**
   * Checks a transaction, whoever built it, and submits it. Fails with the code `staleTip` unless the tip is recent or
   * `evenIfStale`, `ruleBroken` if the check fails, and `notTaken` if no source takes it.
   */
  send(cbor: string, options: SourceOptions & { evenIfStale?: boolean }): Promise<Sent>;
  /** Checks it and counts it as pending, for a user who submits it elsewhere. `file` is in cardano-cli's format. */
  save(cbor: string): Promise<Sent & { file: string }>;
  /** Newest first. */
  sent(): Sent[];
  /** Stops following it. One that was pending may still enter a block. */
  forget(id: string): Promise<void>;
}
