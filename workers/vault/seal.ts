// A master key at rest (docs/keys.md). Needs `sodium.ready`.
import { hex } from '@scure/base';
import sodium from 'libsodium-wrappers-sumo';
import { WalletError } from '../wallet/errors';
import { normalPassword } from './password';
import { BYTES, type SealedKey } from './sealed-key';

/** The second choice of RFC 9106, in the one lane that libsodium has. Its first, 2 GiB, is beyond a phone. */
const COST = { passes: 3, memoryKiB: 64 * 1024 };

/** So that a record opens only as the wallet, and in the format, that it was sealed for. */
const associatedData = (id: string, version: number) => `perdix/keys/${version}/${id}`;

function passwordKey(password: string, { passes, memoryKiB, salt }: SealedKey['argon2id']): Uint8Array {
  const bytes = new TextEncoder().encode(normalPassword(password));
  try {
    const algorithm = sodium.crypto_pwhash_ALG_ARGON2ID13;
    return sodium.crypto_pwhash(BYTES.key, bytes, hex.decode(salt), passes, memoryKiB * 1024, algorithm);
  } finally {
    sodium.memzero(bytes);
  }
}

export function seal(master: Uint8Array, id: string, password: string): SealedKey {
  const argon2id = { ...COST, salt: hex.encode(sodium.randombytes_buf(BYTES.salt)) };
  const nonce = sodium.randombytes_buf(BYTES.nonce);
  const key = passwordKey(password, argon2id);
  const sealed = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(master, associatedData(id, 1), null, nonce, key);
  sodium.memzero(key);
  return { version: 1, argon2id, nonce: hex.encode(nonce), sealed: hex.encode(sealed) };
}

/** The caller wipes the master key. */
export function unseal(record: SealedKey, id: string, password: string): { master: Uint8Array; passwordMs: number } {
  const started = performance.now();
  const key = passwordKey(password, record.argon2id);
  const passwordMs = performance.now() - started;
  try {
    const [sealed, nonce] = [hex.decode(record.sealed), hex.decode(record.nonce)];
    const associated = associatedData(id, record.version);
    const master = sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(null, sealed, associated, nonce, key);
    return { master, passwordMs };
  } catch {
    throw new WalletError('wrongPassword', 'The password is wrong.');
  } finally {
    sodium.memzero(key);
  }
}
