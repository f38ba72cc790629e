// Builds and signs Conway transactions for one key, with none of the product's code.
import { encode } from 'cborg';
import sodium from 'sodium-native';
import { blake2b256 } from './mirror.js';

export const ADA = 1_000_000;

export const hex = (text) => Buffer.from(text, 'hex');

export function blake2b224(...parts) {
  const hash = Buffer.alloc(28);
  sodium.crypto_generichash(hash, Buffer.concat(parts));
  return hash;
}

/** An Ed25519 key from a seed of 32 bytes. */
export function keyFrom(seed) {
  const [publicKey, secretKey] = [Buffer.alloc(32), Buffer.alloc(64)];
  sodium.crypto_sign_seed_keypair(publicKey, secretKey, seed);
  function witness(id) {
    const signature = Buffer.alloc(64);
    sodium.crypto_sign_detached(signature, hex(id), secretKey);
    return [publicKey, signature];
  }
  return { hash: blake2b224(publicKey), witness };
}

const ownKey = keyFrom(Buffer.alloc(32, 7));

export const keyHash = ownKey.hash;
export const keyAddress = Buffer.concat([hex('60'), keyHash]);
/** `language` is 0 for a native script, and otherwise Plutus's version. */
export const scriptAddress = (language, script) => Buffer.concat([hex('70'), blake2b224(Buffer.of(language), script)]);

const fieldMap = (fields) => new Map(Object.entries(fields).map(([key, value]) => [Number(key), value]));

/**
 * Pays an output of `lovelace`, less the fee, `to` an address. `body` and `witnesses` add fields, by their keys in the
 * CDDL, `signers` are more keys that sign, and `signs` is a hash to sign in place of the transaction's own.
 */
export function spend({ id, index = 0 }, lovelace, options = {}) {
  const { to = keyAddress, fee = ADA, body, witnesses, signers = [], signs, valid = true } = options;
  const fields = fieldMap({ 0: [[hex(id), index]], 1: [[to, lovelace - fee]], 2: fee, ...body });
  const ownId = blake2b256(encode(fields));
  const signatures = [ownKey, ...signers].map((key) => key.witness(signs ?? ownId));
  return { id: ownId, bytes: encode([fields, fieldMap({ 0: signatures, ...witnesses }), valid, null]) };
}
