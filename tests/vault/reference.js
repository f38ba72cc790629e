// A wallet's keys as CSL derives them.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { mnemonicToEntropy } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';

export const PHRASE = 'test walk nut penalty hip pave soap entry language right filter choice';

export const entropyOf = (phrase) => mnemonicToEntropy(phrase, wordlist);

export const rootOf = (entropy, passphrase = '') =>
  CSL.Bip32PrivateKey.from_bip39_entropy(entropy, Buffer.from(passphrase));

export const accountOf = (root, account, purpose = 1852) =>
  [purpose, 1815, account].reduce((key, index) => key.derive(2 ** 31 + index), root);

export const keyOf = (root, account, { purpose, role, index }) =>
  accountOf(root, account, purpose).derive(role).derive(index);
