// The keys below a master key (BIP32-Ed25519, CIP-1852).
import type { Bip32PrivateKey } from '@dcspark/cardano-multiplatform-lib-browser';
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import type { KeyPath } from '../account-types';
import type { Cml } from '../wallet/cml';
import type { AccountKeys, Signature } from './vault-api';

const HARDENED = 2 ** 31;
const ADA = 1815;

const accountSteps = (purpose: KeyPath['purpose'], account: number) =>
  [purpose, ADA, account].map((index) => index + HARDENED);

export class KeyTree {
  /** By path. Signers mostly share all steps but the last. */
  readonly #keys = new Map<string, Bip32PrivateKey>();

  constructor(cml: Cml, master: Uint8Array) {
    this.#keys.set('', cml.Bip32PrivateKey.from_raw_bytes(master));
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
    const key = this.#key(steps).to_raw_key();
    const signed = key.sign(message);
    const signature = signed.to_raw_bytes();
    for (const object of [key, signed]) object.free();
    return { path, publicKey: extended.slice(0, 32), chainCode: extended.slice(32), signature };
  }

  free(): void {
    for (const key of this.#keys.values()) key.free();
    this.#keys.clear();
  }

  #key(steps: number[]): Bip32PrivateKey {
    const key = this.#keys.get(steps.join()) ?? this.#key(steps.slice(0, -1)).derive(steps.at(-1)!);
    this.#keys.set(steps.join(), key);
    return key;
  }

  #extendedPublicKey(steps: number[]): Uint8Array {
    const key = this.#key(steps).to_public();
    const bytes = key.to_raw_bytes();
    key.free();
    return bytes;
  }
}
