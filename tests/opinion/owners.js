// Those who can own an output, an account or a policy: keys and scripts.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { encode } from 'cborg';
import sodium from 'sodium-native';
import { MAGIC } from '../spending/imagined.js';
import { blake2b256 } from '../support/mirror.js';
import { blake2b224, hex } from '../support/transactions.js';

export const hash256 = (bytes) => hex(blake2b256(bytes));

/** Addresses are as in CIP-19, and on the test network unless another is given. */
function owner(hash, isScript) {
  const kind = Number(isScript);
  return {
    hash,
    credential: [kind, hash],
    address: (network = 0) => Buffer.of(0x60 | (kind << 4) | network, ...hash),
    stakedAddress: (stake) => Buffer.of((kind << 4) | (stake.credential[0] << 5), ...hash, ...stake.hash),
    account: (network = 0) => Buffer.of(0xe0 | (kind << 4) | network, ...hash),
  };
}

export function key(name) {
  const [publicKey, secretKey] = [Buffer.alloc(32), Buffer.alloc(64)];
  sodium.crypto_sign_seed_keypair(publicKey, secretKey, hash256(Buffer.from(name)));
  function witness(id) {
    const signature = Buffer.alloc(64);
    sodium.crypto_sign_detached(signature, id, secretKey);
    return [publicKey, signature];
  }
  return { ...owner(blake2b224(publicKey), false), witness };
}

/** From one of CSL's BIP-32 keys. */
export function derivedKey(secret) {
  const publicKey = secret.to_public().to_raw_key().as_bytes();
  const witness = (id) => [publicKey, secret.to_raw_key().sign(id).to_bytes()];
  return { ...owner(blake2b224(publicKey), false), witness };
}

export function byronKey(secret) {
  const address = CSL.ByronAddress.icarus_from_key(secret.to_public(), MAGIC);
  const witness = (id) => [...derivedKey(secret).witness(id), secret.chaincode(), address.attributes()];
  return { byron: true, address: () => address.to_bytes(), witness };
}

/** `language` is 0 for a native script, whose `code` is its CBOR structure. A Plutus script's is its bytes. */
export function script(language, code) {
  return { ...owner(blake2b224(Buffer.of(language), language ? code : encode(code)), true), language, code };
}

export const native = {
  signedBy: ({ hash }) => [0, hash],
  all: (...parts) => [1, parts],
  any: (...parts) => [2, parts],
  atLeast: (count, ...parts) => [3, count, parts],
  from: (slot) => [4, slot],
  before: (slot) => [5, slot],
};
