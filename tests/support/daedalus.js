// Addresses of a Daedalus wallet of the Byron era, on a test network. The keys are the product's, which
// tests/vault/daedalus.test.js holds to vectors. The addresses are written here, with Node's cryptography.
import { createCipheriv, createHash } from 'node:crypto';
import { base58 } from '@scure/base';
import { encode, Tagged } from 'cborg';
import sodium from 'libsodium-wrappers-sumo';
import { childKey, pathKeyOf, publicKeyOf, rootKey } from '../../workers/vault/daedalus-keys.ts';
import { crc32 } from '../../workers/wallet/byron-address.ts';
import { entropyOf } from '../vault/reference.js';
import { blake2b224 } from './transactions.js';

await sodium.ready;

/** A paper wallet's words, and the 12 that they hide. Both are from the tests of cardano-crypto.js. */
export const PAPER_PHRASE =
  'force usage medal chapter start myself odor ripple concert aspect wink melt afford lounge smart bulk way hazard burden type broken defense city announce reward same tumble';
export const DAEDALUS_PHRASE = 'swim average antenna there trap nice good stereo lion safe next brief';

/** Gives the address at a path, in Base58. With `keyPath`, it is a forgery: it names one path, and pays the key at another. */
export function daedalusAddresses(phrase, magic) {
  const root = rootKey(entropyOf(phrase));
  const pathKey = pathKeyOf(root);
  return (path, keyPath = path) => {
    const cipher = createCipheriv('chacha20-poly1305', pathKey, Buffer.from('serokellfore'), { authTagLength: 16 });
    const plain = Buffer.concat([Buffer.of(0x9f), ...path.map((step) => encode(step)), Buffer.of(0xff)]);
    const encrypted = Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
    const attributes = new Map().set(1, encode(encrypted)).set(2, encode(magic));
    const key = keyPath.reduce((parent, step) => childKey(parent, step), root);
    const described = encode([0, [0, Buffer.concat([publicKeyOf(key), key.chainCode])], attributes]);
    const payload = encode([blake2b224(createHash('sha3-256').update(described).digest()), attributes, 0]);
    return base58.encode(encode([new Tagged(24, payload), crc32(payload)]));
  };
}

/** As the demo's faucet takes a Byron address. */
export const inHex = (address) => Buffer.from(base58.decode(address)).toString('hex');
