// The keys of those whose transactions are made outside the forger.
import { Ed25519PrivateKey } from '@cardano-sdk/crypto';
import { blake2b } from '@noble/hashes/blake2.js';
import { encode } from 'cborg';

/** The first byte of an address (CIP-19) that is made of keys, on a test network. */
const HEADERS = { base: 0x00, enterprise: 0x60, reward: 0xe0 };

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
export const fromHex = (text: string): Uint8Array => Buffer.from(text, 'hex');
export const hash256 = (bytes: Uint8Array) => blake2b(bytes, { dkLen: 32 });
export const hash224 = (bytes: Uint8Array) => blake2b(bytes, { dkLen: 28 });

/** libsodium must be ready. */
export class Key {
  readonly #secret: Ed25519PrivateKey;
  readonly #public: Uint8Array;
  readonly hash: Uint8Array;

  constructor(secret: Ed25519PrivateKey) {
    this.#secret = secret;
    this.#public = secret.toPublic().bytes();
    this.hash = hash224(this.#public);
  }

  /** Anyone who knows the name has the key. */
  static named(name: string): Key {
    return new Key(Ed25519PrivateKey.fromNormalBytes(hash256(Buffer.from(name))));
  }

  get credential() {
    return [0, this.hash];
  }

  get rewardAddress(): Uint8Array {
    return Uint8Array.of(HEADERS.reward, ...this.hash);
  }

  /** The native script that lets this key mint. */
  get mintingScript() {
    return [0, this.hash];
  }

  get policy(): string {
    return toHex(hash224(Uint8Array.of(0, ...encode(this.mintingScript))));
  }

  address(stakeKeyHash?: Uint8Array): Uint8Array {
    return Uint8Array.of(stakeKeyHash ? HEADERS.base : HEADERS.enterprise, ...this.hash, ...(stakeKeyHash ?? []));
  }

  witness(id: Uint8Array) {
    return [this.#public, this.#secret.sign(toHex(id) as Parameters<Ed25519PrivateKey['sign']>[0]).bytes()];
  }
}
