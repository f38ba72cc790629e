// The vault: all that the rest of the product knows of secrets. Only public keys and signatures come out of it, but for
// a phrase that the user is to write down.
import type { KeyPath } from '../protocol/account-types';

/** How a phrase becomes a master key (CIP-3). */
export type Derivation = 'icarus' | 'ledger' | 'trezor';

export interface Secret {
  /** As it was typed or pasted, in any of BIP-39's languages. */
  phrase: string;
  /** `icarus` unless given. */
  derivation?: Derivation;
  /** The optional second factor that goes with the phrase. It is not the spending password. Bytes are used as they are. */
  passphrase?: string | Uint8Array;
}

/** Extended public keys, as `acct_xvk…`. */
export interface AccountKeys {
  index: number;
  /** m/1852'/1815'/index' */
  shelley: string;
  /** m/44'/1815'/index' */
  byron: string;
}

export interface WalletKeys {
  /** The Blake2b-160 hash of the master key's public half, which is also cardano-wallet's id for it. */
  id: string;
  accounts: AccountKeys[];
}

export interface Signature {
  path: KeyPath;
  publicKey: Uint8Array;
  /** For a Byron witness. */
  chainCode: Uint8Array;
  signature: Uint8Array;
}

export interface SignRequest {
  account: number;
  /** A transaction's id, or a COSE structure. */
  message: Uint8Array;
  paths: KeyPath[];
}

/** A wrong password is a `WalletError` with the code `wrongPassword`, and an unknown id one with `noKeys`. */
export interface Vault {
  /** Loads the vault's libraries ahead of an operation, such as while a password is typed. It never fails. */
  prepare(): Promise<void>;
  /** 24 words unless given. */
  newPhrase(words?: 12 | 15 | 18 | 21 | 24): Promise<string[]>;
  /** Stores nothing: for finding out which derivation and accounts have been used. */
  preview(secret: Secret, accounts: number[]): Promise<WalletKeys>;
  /** Seals the secret under a password, in place of any earlier copy of the same wallet. */
  add(secret: Secret, password: string, accounts: number[]): Promise<WalletKeys>;
  accountKeys(id: string, password: string, account: number): Promise<AccountKeys>;
  /** `passwordMs` is the part of the time that went on hashing the password. */
  sign(id: string, password: string, request: SignRequest): Promise<{ signatures: Signature[]; passwordMs: number }>;
  /** As `sign` for each request, but the password is hashed only once. */
  signAll(
    id: string,
    password: string,
    requests: SignRequest[],
  ): Promise<{ signatures: Signature[][]; passwordMs: number }>;
  changePassword(id: string, password: string, next: string): Promise<void>;
  remove(id: string): Promise<void>;
  close(): Promise<void>;
}
