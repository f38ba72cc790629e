// The unit of speed: one Ed25519 verification in native libsodium, on this machine, now.
import { createRequire } from 'node:module';

const BATCHES = 9;
const VERIFICATIONS = 1000;

/** @param {number[]} values at least one */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** @returns {number} seconds */
export function measureVerifyTime() {
  const sodium = createRequire(import.meta.url)('sodium-native');
  const publicKey = Buffer.alloc(sodium.crypto_sign_PUBLICKEYBYTES);
  const secretKey = Buffer.alloc(sodium.crypto_sign_SECRETKEYBYTES);
  const signature = Buffer.alloc(sodium.crypto_sign_BYTES);
  const transactionId = Buffer.alloc(32, 1);
  sodium.crypto_sign_keypair(publicKey, secretKey);
  sodium.crypto_sign_detached(signature, transactionId, secretKey);

  const batch = () => {
    const began = performance.now();
    for (let i = 0; i < VERIFICATIONS; i++) {
      if (!sodium.crypto_sign_verify_detached(signature, transactionId, publicKey))
        throw new Error('libsodium refused.');
    }
    return (performance.now() - began) / 1000 / VERIFICATIONS;
  };
  return median(Array.from({ length: BATCHES }, batch));
}
