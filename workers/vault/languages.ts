// Reads a recovery phrase in any of BIP-39's ten languages. A list other than English is loaded only when the text is no
// English phrase. That happens outside the vault's worker, which is one file and would otherwise carry every list.
import { PerdixError } from '../base/errors';
import { WalletError } from '../base/wallet-errors';
import { DAEDALUS_LENGTH, readPhraseIn, typedWords } from './phrase';
import type { Secret } from './vault-api';
import { ENGLISH, WordList } from './word-list';

export interface Phrase {
  /** As their list spells them, which is in Unicode's NFKD form. */
  words: string[];
  /** In English, such as `Japanese`. */
  language: string;
  /** The English words with the same numbers. They stand for the same entropy. */
  english: string[];
}

const LATIN = {
  Spanish: () => import('@scure/bip39/wordlists/spanish.js'),
  French: () => import('@scure/bip39/wordlists/french.js'),
  Italian: () => import('@scure/bip39/wordlists/italian.js'),
  Portuguese: () => import('@scure/bip39/wordlists/portuguese.js'),
  Czech: () => import('@scure/bip39/wordlists/czech.js'),
};

const BY_SCRIPT: [RegExp, Record<string, () => Promise<{ wordlist: string[] }>>][] = [
  [/\p{Script=Latin}/u, LATIN],
  [/\p{Script=Hiragana}/u, { Japanese: () => import('@scure/bip39/wordlists/japanese.js') }],
  [/\p{Script=Hangul}/u, { Korean: () => import('@scure/bip39/wordlists/korean.js') }],
  [
    /\p{Script=Han}/u,
    {
      'simplified Chinese': () => import('@scure/bip39/wordlists/simplified-chinese.js'),
      'traditional Chinese': () => import('@scure/bip39/wordlists/traditional-chinese.js'),
    },
  ],
];

/** The lists besides English whose script the text has. */
function otherListsFor(text: string): Promise<WordList[]> {
  const loaders = BY_SCRIPT.flatMap(([script, lists]) => (script.test(text) ? Object.entries(lists) : []));
  return Promise.all(loaders.map(async ([language, load]) => new WordList(language, (await load()).wordlist)));
}

const knownTo = (list: WordList, text: string) =>
  typedWords(text, list).filter((word) => list.indexOf(word) !== undefined).length;

function phraseIn(list: WordList, text: string): Phrase {
  const words = readPhraseIn(text, list);
  return { words, language: list.language, english: words.map((word) => ENGLISH.words[list.indexOf(word)!]!) };
}

function phrasesIn(lists: WordList[], text: string): Phrase[] {
  return lists.flatMap((list) => {
    try {
      return [phraseIn(list, text)];
    } catch (error) {
      if (error instanceof WalletError) return [];
      throw error;
    }
  });
}

/**
 * Some words are in two lists, with different numbers, so the whole phrase and its checksum decide the language. A sound
 * English phrase is always taken as English. A mistake is reported in the language that has most of the words.
 */
export async function readPhraseInAnyLanguage(text: string): Promise<Phrase> {
  const [english] = phrasesIn([ENGLISH], text);
  if (english) return english;
  const isMostlyEnglish = 2 * knownTo(ENGLISH, text) >= typedWords(text, ENGLISH).length;
  const others = await otherListsFor(text.normalize('NFKC')).catch((error: unknown) => {
    if (isMostlyEnglish) return [];
    throw PerdixError.from(error, 'source', 'The word lists of other languages could not be loaded');
  });

  // The two Chinese lists give a character that they share the same number, so those readings agree.
  const [first, ...rest] = phrasesIn(others, text);
  const rival = rest.find((other) => other.english.join() !== first!.english.join());
  if (rival) {
    throw new WalletError(
      'badPhrase',
      `These words make one phrase in ${first!.language} and another in ${rival.language}. Type each word in full.`,
    );
  }
  const likeliest = others.reduce((best, list) => (knownTo(list, text) > knownTo(best, text) ? list : best), ENGLISH);
  return first ?? phraseIn(likeliest, text);
}

/** Whether a Daedalus wallet of the Byron era could have this phrase. Those were in English, and had no passphrase. */
export const mayBeDaedalus = ({ words, language }: Phrase, passphrase: Secret['passphrase']) =>
  words.length === DAEDALUS_LENGTH && language === ENGLISH.language && !passphrase?.length;
