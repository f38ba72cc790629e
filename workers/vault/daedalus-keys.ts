// The keys of a Daedalus wallet of the Byron era. They follow the first version of BIP32-Ed25519, and each address has
// two random indices, which it carries in encrypted form. Needs `sodium.ready`.
import { Ed25519PrivateKey } from '@cardano-sdk/crypto';
import { blake2b } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { sha3_256 } from '@noble/hashes/sha3.js';
import { clean, concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { hex } from '@scure/base';
import { decode, encode } from 'cborg';
import sodium from 'libsodium-wrappers-sumo';
import { HARDENED, signWith, unpooled } from './key-tree';
import { clamped, THIRD_HIGHEST_BIT } from './master-key';

/** 64 bytes of extended Ed25519 key, and its chain code. */
export interface Key {
  secret: Uint8Array;
  chainCode: Uint8Array;
}

/** What a Byron address says of its key. `attributes` is their CBOR. */
export interface ByronAddress {
  root: Uint8Array;
  attributes: Uint8Array;
}

const NONCE = utf8ToBytes('serokellfore');
const PATH_ATTRIBUTE = 1;
/** A CBOR list of unstated length with two 32-bit numbers. */
const LONGEST_PATH = 12;

const signingKey = ({ secret }: Key) => Ed25519PrivateKey.fromExtendedBytes(secret);
export const publicKeyOf = (key: Key) => Uint8Array.from(unpooled(() => signingKey(key).toPublic()).bytes());
export const signatureBy = (key: Key, message: Uint8Array) => signWith(signingKey(key), message);

export function rootKey(entropy: Uint8Array): Key {
  const seed = encode(blake2b(encode(entropy), { dkLen: 32 }));
  for (let attempt = 1; ; attempt++) {
    const digest = hmac(sha512, seed, utf8ToBytes(`Root Seed Chain ${attempt}`));
    const key = { secret: sha512(digest.subarray(0, 32)), chainCode: digest.slice(32) };
    clean(digest);
    if (key.secret[31]! & THIRD_HIGHEST_BIT) continue;
    clean(seed);
    clamped(key.secret);
    return key;
  }
}

/** This version writes the index big-endian, and drops the carries between bytes when it multiplies and adds. */
export function childKey(parent: Key, index: number): Key {
  const { secret, chainCode } = parent;
  const number = new Uint8Array(4);
  new DataView(number.buffer).setUint32(0, index);
  const [domain, material] = index >= HARDENED ? [0, secret] : [2, publicKeyOf(parent)];
  const hash = (first: number) =>
    hmac.create(sha512, chainCode).update(Uint8Array.of(first)).update(material).update(number).digest();
  const z = hash(domain);

  const sum = new Uint8Array(64);
  for (let at = 0, carry = 0; at <= 32; at++, carry >>= 8) {
    if (at < 32) carry += secret[at]! + ((z[at]! << 3) & 0xff);
    sum[at] = carry;
  }
  const left = sodium.crypto_core_ed25519_scalar_reduce(sum);
  const right = secret.subarray(32).map((byte, at) => byte + z[32 + at]!);
  const child = { secret: concatBytes(left, right), chainCode: hash(domain + 1).slice(32) };
  clean(z, sum, left, right);
  return child;
}

/** The key under which a wallet encrypts the paths in its addresses. */
export const pathKeyOf = (root: Key) =>
  pbkdf2(sha512, concatBytes(publicKeyOf(root), root.chainCode), 'address-hashing', { c: 500, dkLen: 32 });

export class DaedalusKeys {
  readonly #root: Key;
  readonly #pathKey: Uint8Array;
  /** By path. */
  readonly #keys = new Map<string, Key>();

  /** Wipes the entropy. */
  constructor(entropy: Uint8Array) {
    this.#root = rootKey(entropy);
    this.#pathKey = pathKeyOf(this.#root);
    clean(entropy);
  }

  /** The key stream that hides every path of this wallet. It tells the wallet's addresses, and can spend nothing. */
  pathMask(): Uint8Array {
    const zeros = new Uint8Array(LONGEST_PATH);
    return sodium
      .crypto_aead_chacha20poly1305_ietf_encrypt(zeros, null, null, NONCE, this.#pathKey)
      .slice(0, zeros.length);
  }

  /** The account and the index. Undefined if the address has no path, or another wallet's. */
  pathOf({ attributes }: ByronAddress): number[] | undefined {
    try {
      const encrypted = decode((decode(attributes, { useMaps: true }) as Map<number, Uint8Array>).get(PATH_ATTRIBUTE)!);
      const path: unknown = decode(
        sodium.crypto_aead_chacha20poly1305_ietf_decrypt(null, encrypted, null, NONCE, this.#pathKey),
      );
      return Array.isArray(path) && path.length === 2 && path.every(Number.isInteger) ? path : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined unless the address is the wallet's. Its path alone proves nothing, since anyone can copy that. */
  keyOf(address: ByronAddress): Key | undefined {
    const path = this.pathOf(address);
    if (!path) return undefined;
    const key = this.#keyAt(path);
    const spending = encode([0, concatBytes(publicKeyOf(key), key.chainCode)]);
    // The root hashes a list of the address's type, its key and its attributes.
    const root = blake2b(sha3_256(concatBytes(Uint8Array.of(0x83, 0), spending, address.attributes)), { dkLen: 28 });
    return hex.encode(root) === hex.encode(address.root) ? key : undefined;
  }

  wipe(): void {
    for (const { secret } of [this.#root, ...this.#keys.values()]) clean(secret);
    clean(this.#pathKey);
  }

  #keyAt(path: number[]): Key {
    if (path.length === 0) return this.#root;
    const key = this.#keys.get(path.join()) ?? childKey(this.#keyAt(path.slice(0, -1)), path.at(-1)!);
    this.#keys.set(path.join(), key);
    return key;
  }
}
