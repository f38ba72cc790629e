// The keys below a master key (BIP32-Ed25519, CIP-1852).
import { Bip32PrivateKey, type Ed25519PrivateKey } from '@cardano-sdk/crypto';
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import type { KeyPath } from '../protocol/account-types';
import type { AccountKeys, Signature } from './vault-api';

type HexMessage = Parameters<Ed25519PrivateKey['sign']>[0];

export const HARDENED = 2 ** 31;
const ADA = 1815;

const accountSteps = (purpose: KeyPath['purpose'], account: number) =>
  [purpose, ADA, account].map((index) => index + HARDENED);

/**
 * The library copies keys into Buffers. Node cuts small Buffers from one shared block of memory, which every other
 * Buffer from that block can read, so the sharing is off while the library works.
 */
export function unpooled<Result>(work: () => Result): Result {
  const { poolSize } = Buffer;
  Buffer.poolSize = 0;
  try {
    return work();
  } finally {
    Buffer.poolSize = poolSize;
  }
}

export const signWith = (key: Ed25519PrivateKey, message: Uint8Array) =>
  Uint8Array.from(unpooled(() => key.sign(hex.encode(message) as HexMessage)).bytes());

/** libsodium must be ready. */
export class KeyTree {
  /** By path. Signers mostly share all steps but the last. */
  readonly #keys = new Map<string, Bip32PrivateKey>();

  constructor(master: Uint8Array) {
    this.#keys.set('', Bip32PrivateKey.fromBytes(unpooled(() => Buffer.from(master))));
  }

  id(): string {
    return hex.encode(blake2b(this.#extendedPublicKey([]), { dkLen: 20 }));
  }

  account(index: number): AccountKeys {
    const text = (purpose: KeyPath['purpose']) =>
      bech32.encode('acct_xvk', bech32.toWords(this.#extendedPublicKey(accountSteps(purpose, index))), false);
    return { index, shelley: text(1852), byron: text(44) };
  }

  sign(account: number, path: KeyPath, message: Uint8Array): Signature {
    const steps = [...accountSteps(path.purpose, account), path.role, path.index];
    const extended = this.#extendedPublicKey(steps);
    const signature = signWith(this.#key(steps).toRawKey(), message);
    return { path, publicKey: extended.slice(0, 32), chainCode: extended.slice(32), signature };
  }

  wipe(): void {
    for (const key of this.#keys.values()) key.bytes().fill(0);
    this.#keys.clear();
  }

  #key(steps: number[]): Bip32PrivateKey {
    const key = this.#keys.get(steps.join()) ?? unpooled(() => this.#key(steps.slice(0, -1)).derive(steps.slice(-1)));
    this.#keys.set(steps.join(), key);
    return key;
  }

  #extendedPublicKey(steps: number[]): Uint8Array {
    return Uint8Array.from(this.#key(steps).toPublic().bytes());
  }
}
