// The phrases of Daedalus in the Byron era: a wallet's 12 words, and a paper wallet's 27, which hide such 12.
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { bytesToHex, clean } from '@noble/hashes/utils.js';
import { mnemonicToEntropy, validateMnemonic } from '@scure/bip39';
import { WalletError } from '../base/wallet-errors';
import { DAEDALUS_LENGTH, listedWords, PAPER_WALLET, wrongChecksum } from './phrase';
import { ENGLISH } from './word-list';

const SALT_SIZE = 8;

/** The library takes no phrase shorter than 12 words. Nine hold 96 bits, and then 3 of checksum. */
function isSoundKey(words: string[]): boolean {
  const bits = words.reduce((sum, word) => (sum << 11n) | BigInt(ENGLISH.indexOf(word)!), 0n);
  const entropy = Uint8Array.from({ length: 12 }, (_, at) => Number((bits >> BigInt(91 - 8 * at)) & 0xffn));
  return sha256(entropy)[0]! >> 5 === Number(bits & 7n);
}

/** Its 12 or 27 words. Throws a `WalletError` that names the wrong word, count or checksum. */
export function readDaedalusPhrase(text: string): string[] {
  const words = listedWords(text, ENGLISH);
  if (words.length !== DAEDALUS_LENGTH && words.length !== PAPER_WALLET.length) {
    throw new WalletError(
      'badPhrase',
      `A Daedalus phrase of the Byron era has 12 words, or 27 on a paper wallet, and this one has ${words.length}. ` +
        'A phrase of 15 or 24 words is restored as an ordinary wallet.',
      { count: String(words.length) },
    );
  }
  const [first, key] = [words.slice(0, PAPER_WALLET.scrambled), words.slice(PAPER_WALLET.scrambled)];
  if (!validateMnemonic(first.join(' '), ENGLISH.words) || (key.length > 0 && !isSoundKey(key))) throw wrongChecksum();
  return words;
}

/** The 16 bytes from which the wallet's keys are made. The caller wipes them. */
export function daedalusEntropy(text: string): Uint8Array {
  const words = readDaedalusPhrase(text);
  const printed = mnemonicToEntropy(words.slice(0, PAPER_WALLET.scrambled).join(' '), ENGLISH.words);
  if (words.length === DAEDALUS_LENGTH) return printed;

  const key = pbkdf2(sha512, words.slice(PAPER_WALLET.scrambled).join(' '), 'mnemonic', { c: 2048, dkLen: 32 });
  const [salt, scrambled] = [printed.subarray(0, SALT_SIZE), printed.subarray(SALT_SIZE)];
  // Daedalus passed the key on as text in hex.
  const pad = pbkdf2(sha512, bytesToHex(key), salt, { c: 10_000, dkLen: scrambled.length });
  const entropy = scrambled.map((byte, at) => byte ^ pad[at]!);
  clean(printed, key, pad);
  return entropy;
}
