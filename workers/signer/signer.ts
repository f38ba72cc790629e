// Whatever holds one account's secret keys: the vault, or a Ledger. A signer is given the whole
// transaction or message and never a bare hash, since a device must show its user what it signs.
import type { KeyPath } from '../protocol/account-types';
import type { Signature } from '../vault/vault-api';
import type { Message, MessageSignature } from './cose';

export const pathName = ({ purpose, role, index }: KeyPath) => `${purpose}/${role}/${index}`;

export interface Signer {
  /** `cbor` is the whole transaction in hex. Resolves with one signature of its id for each path, in their order. */
  signTransaction(cbor: string, paths: KeyPath[]): Promise<Signature[]>;
  /** Resolves with a signature of the message's COSE structure (CIP-8). */
  signMessage(message: Message, path: KeyPath): Promise<MessageSignature>;
}
