// Derives public keys from an extended public key (BIP32-Ed25519). No secret is involved, so this runs outside the vault,
// and does without libsodium, of which a page would otherwise need a second copy.
import { ed25519 } from '@noble/curves/ed25519.js';
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js';
import { hmac } from '@noble/hashes/hmac.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { concatBytes } from '@noble/hashes/utils.js';

const { Point } = ed25519;
const HARDENED = 2 ** 31;
/** The first byte of what is hashed for a child's key, and for its chain code. */
const [FOR_KEY, FOR_CHAIN_CODE] = [2, 3];

export class ExtendedPublicKey {
  readonly #key: Uint8Array;
  readonly #chainCode: Uint8Array;
  readonly #point: InstanceType<typeof Point>;

  /** `bytes` are 32 of key and 32 of chain code. */
  constructor(bytes: Uint8Array) {
    [this.#key, this.#chainCode] = [bytes.slice(0, 32), bytes.slice(32)];
    this.#point = Point.fromBytes(this.#key);
  }

  get bytes(): Uint8Array {
    return concatBytes(this.#key, this.#chainCode);
  }

  child(index: number): ExtendedPublicKey {
    return new ExtendedPublicKey(concatBytes(this.childKey(index), this.#hash(FOR_CHAIN_CODE, index).subarray(32)));
  }

  /** The child's key without its chain code, which is all that an address needs. */
  childKey(index: number): Uint8Array {
    const offset = 8n * bytesToNumberLE(this.#hash(FOR_KEY, index).subarray(0, 28));
    return this.#point.add(Point.BASE.multiplyUnsafe(offset)).toBytes();
  }

  #hash(purpose: number, index: number): Uint8Array {
    if (index >= HARDENED) throw new RangeError('A public key has no hardened children.');
    return hmac(sha512, this.#chainCode, concatBytes(Uint8Array.of(purpose), this.#key, numberToBytesLE(index, 4)));
  }
}
