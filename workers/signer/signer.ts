// Whatever holds one account's secret keys: the vault, or a Ledger. A signer is given the whole
// transaction or message and never a bare hash, since a device must show its user what it signs.
import type { KeyPath } from '../protocol/account-types';
import type { Signature } from '../vault/vault-api';
import type { Message, MessageSignature } from './cose';

export const pathName = ({ purpose, role, index }: KeyPath) => `${purpose}/${role}/${index}`;

export interface TransactionToSign {
  /** The whole transaction, in hex. */
  cbor: string;
  paths: KeyPath[];
}

export interface Signer {
  /** Resolves, for each transaction, with one signature of its id for each path. Both are in the order given. */
  signTransactions(transactions: TransactionToSign[]): Promise<Signature[][]>;
  /** Resolves with a signature of the message's COSE structure (CIP-8). */
  signMessage(message: Message, path: KeyPath): Promise<MessageSignature>;
}
