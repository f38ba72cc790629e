// From a recovery phrase to a master key (CIP-3): 64 bytes of extended Ed25519 key, and 32 of chain code.
import { hmac } from '@noble/hashes/hmac.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { clean, concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { mnemonicToEntropy } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import { readPhrase } from './phrase';
import type { Derivation, Secret } from './vault-api';

/** A secret whose `phrase` is in English. If the user's was in another language, `original` has those words. */
export interface EnglishSecret extends Secret {
  original?: string;
}

type Passphrase = Required<Secret>['passphrase'];

const LEDGER_KEY = utf8ToBytes('ed25519 seed');
/** BIP32-Ed25519 needs this bit of the scalar's last byte to be clear. */
export const THIRD_HIGHEST_BIT = 0b0010_0000;

/** As BIP-39 asks, and so as hardware wallets do. Icarus takes a passphrase as it is typed. */
const normalised = (passphrase: Passphrase) =>
  typeof passphrase === 'string' ? utf8ToBytes(passphrase.normalize('NFKD')) : passphrase;

export function clamped(key: Uint8Array): Uint8Array {
  key[0]! &= 0b1111_1000;
  key[31] = (key[31]! & 0b0001_1111) | 0b0100_0000;
  return key;
}

/** Wipes the entropy. */
export function icarusKey(entropy: Uint8Array, passphrase: Passphrase): Uint8Array {
  const key = pbkdf2(sha512, passphrase, entropy, { c: 4096, dkLen: 96 });
  clean(entropy);
  return clamped(key);
}

/** Trezor cuts the phrase's bits to whole bytes, which leaves the checksum in where it fills one: at 24 words. */
function trezorKey(phrase: string, passphrase: Passphrase): Uint8Array {
  const entropy = mnemonicToEntropy(phrase, wordlist);
  const checksum = sha256(entropy).subarray(0, entropy.length === 32 ? 1 : 0);
  const salt = concatBytes(entropy, checksum);
  clean(entropy);
  return icarusKey(salt, normalised(passphrase));
}

function ledgerKey(phrase: string, passphrase: Passphrase): Uint8Array {
  const salt = concatBytes(utf8ToBytes('mnemonic'), normalised(passphrase));
  const seed = pbkdf2(sha512, phrase, salt, { c: 2048, dkLen: 64 });
  const chainCode = hmac.create(sha256, LEDGER_KEY).update(Uint8Array.of(1)).update(seed).digest();
  const key = hmac(sha512, LEDGER_KEY, seed);
  while (key[31]! & THIRD_HIGHEST_BIT) hmac.create(sha512, LEDGER_KEY).update(key).digestInto(key);
  const master = concatBytes(key, chainCode);
  clean(salt, seed, key, chainCode);
  return clamped(master);
}

const DERIVATIONS: Record<Derivation, (phrase: string, passphrase: Passphrase) => Uint8Array> = {
  icarus: (phrase, passphrase) => icarusKey(mnemonicToEntropy(phrase, wordlist), passphrase),
  ledger: ledgerKey,
  trezor: trezorKey,
};

/** The caller wipes it. */
export function masterKey({ phrase, original, derivation = 'icarus', passphrase = '' }: EnglishSecret): Uint8Array {
  const english = readPhrase(phrase).join(' ');
  // Ledger's hashes the phrase's text. The others take its entropy, which is the same in every language.
  return DERIVATIONS[derivation](derivation === 'ledger' ? (original ?? english) : english, passphrase);
}
