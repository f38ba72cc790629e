// A master key at rest (docs/reference/keys.md). Needs `sodium.ready`.
import { hex } from '@scure/base';
import { decrypt, encrypt } from './password-box';
import type { SealedKey } from './sealed-key';

/** So that a record opens only as the wallet, and in the format, that it was sealed for. */
const purposeOf = (id: string, version: number) => `perdix/keys/${version}/${id}`;

export function seal(master: Uint8Array, id: string, password: string): SealedKey {
  const { argon2id, nonce, ciphertext } = encrypt(master, purposeOf(id, 1), password);
  return { version: 1, argon2id, nonce, sealed: hex.encode(ciphertext) };
}

/** The caller wipes the master key. */
export function unseal(record: SealedKey, id: string, password: string): { master: Uint8Array; passwordMs: number } {
  const box = { ...record, ciphertext: hex.decode(record.sealed) };
  const { bytes: master, passwordMs } = decrypt(box, purposeOf(id, record.version), password);
  return { master, passwordMs };
}
