// Recovery phrases in BIP-39's other languages, and cut to four letters a word.
import { entropyToMnemonic, validateMnemonic } from '@scure/bip39';
import { wordlist as english } from '@scure/bip39/wordlists/english.js';
import { wordlist as french } from '@scure/bip39/wordlists/french.js';
import { bech32 } from '@scure/base';
import { afterAll, describe, expect, test } from 'vitest';
import { looksSecret } from '../../web/lib/route.ts';
import { openVault } from '../../workers/platform/node/vault.ts';
import { readPhraseInAnyLanguage } from '../../workers/vault/languages.ts';
import { readPhrase } from '../../workers/vault/phrase.ts';
import { ledgerRoot } from '../support/ledger/keys.js';
import { scratch } from '../support/scratch.js';
import { accountOf, PHRASE, rootOf } from './reference.js';

const LATIN = ['spanish', 'french', 'italian', 'portuguese', 'czech'];
const LANGUAGES = [...LATIN, 'japanese', 'korean', 'simplified-chinese', 'traditional-chinese'];
const ENTROPY = Uint8Array.from({ length: 32 }, (_, at) => at * 37 + 11);
const ENGLISH = entropyToMnemonic(ENTROPY, english).split(' ');

const vault = openVault(scratch());
afterAll(() => vault.close());

const listOf = async (language) => (await import(/* @vite-ignore */ `@scure/bip39/wordlists/${language}.js`)).wordlist;
/** As a keyboard gives them: with accents and syllables composed. */
const wordsIn = async (language) =>
  entropyToMnemonic(ENTROPY, await listOf(language))
    .normalize('NFC')
    .split(/\s/);
const read = async (text) => (await readPhraseInAnyLanguage(text)).english;
const plain = (word) => word.normalize('NFD').replace(/\p{M}/gu, '');

async function accountKey(phrase, derivation, passphrase) {
  const { accounts } = await vault.preview({ phrase, derivation, passphrase }, [0]);
  return bech32.decodeToBytes(accounts[0].shelley, false).bytes;
}
const keyUnder = (root) => accountOf(root, 0).to_public().as_bytes();

test.each(LANGUAGES)(
  'a phrase in %s gives the keys of its entropy, and on a Ledger those of its text',
  async (language) => {
    const words = await wordsIn(language);
    const typed = words.join(language === 'japanese' ? '\u3000' : ' ');
    expect(await accountKey(typed, 'icarus')).toEqual(keyUnder(rootOf(ENTROPY)));
    expect(await accountKey(typed, 'trezor')).toEqual(await accountKey(ENGLISH.join(' '), 'trezor'));
    expect(await accountKey(typed, 'ledger', 'é')).toEqual(keyUnder(ledgerRoot(typed, 'é')));
    expect(await read(words.map((word, at) => `${at + 1}.${word.normalize('NFD')}`).join('、'))).toEqual(ENGLISH);
    expect(looksSecret(words.slice(0, 12).join(' '))).toBe(true);
  },
);

describe('the same phrase is read', () => {
  test.each(['spanish', 'french'])(
    'in %s without its accents, and a Ledger’s keys are still those of the true text',
    async (language) => {
      const words = await wordsIn(language);
      const typed = words.map(plain).join(' ').toUpperCase();
      expect(typed.toLowerCase()).not.toBe(words.join(' '));
      expect(await accountKey(typed, 'ledger')).toEqual(keyUnder(ledgerRoot(words.join(' '))));
    },
  );

  test.each(['english', ...LATIN])('from four letters of each word in %s', async (language) => {
    expect(await read((await wordsIn(language)).map((word) => word.slice(0, 4)).join(' '))).toEqual(ENGLISH);
  });

  test('from English words that are cut anywhere after four letters', () => {
    expect(readPhrase('TEST WALK NUT PENA HIP PAVE SOAP ENTR LANGUA RIGH FILTER CHOI').join(' ')).toBe(PHRASE);
    expect(() => readPhrase(PHRASE.replace('penalty', 'pna'))).toThrow('Word 4');
  });

  test('from Chinese without spaces', async () => {
    expect(await read((await wordsIn('traditional-chinese')).join(''))).toEqual(ENGLISH);
  });
});

describe('words that the English and the French list share', () => {
  const shared = english.filter((word) => french.includes(word));
  function phraseThatIs(inEnglish, inFrench) {
    for (const first of shared) {
      for (const last of shared) {
        const phrase = [first, ...shared.slice(0, 10), last].join(' ');
        if (validateMnemonic(phrase, english) === inEnglish && validateMnemonic(phrase, french) === inFrench)
          return phrase;
      }
    }
  }

  test.each([
    [false, true, 'French'],
    [true, false, 'English'],
    [true, true, 'English'],
  ])('are told apart by the checksum (%s, %s)', async (inEnglish, inFrench, language) => {
    expect(await readPhraseInAnyLanguage(phraseThatIs(inEnglish, inFrench))).toMatchObject({ language });
  });
});

test('a mistake is named in the phrase’s own language', async () => {
  const [spanish, japanese, chinese] = await Promise.all(['spanish', 'japanese', 'simplified-chinese'].map(wordsIn));
  await expect(read(spanish.with(2, 'arbbol').join(' '))).rejects.toThrow(
    'Word 3, "arbbol", is not in the Spanish list of recovery words. Did you mean "árbol"?',
  );
  await expect(read(japanese.toReversed().join(' '))).rejects.toThrow('checksum');
  await expect(read(chinese.with(4, '龘').join(''))).rejects.toThrow(
    /^Word 5, "龘", is not in the simplified Chinese list of recovery words\.$/,
  );
  await expect(read(PHRASE.replace('hip', 'hxp'))).rejects.toThrow('English list');
});
