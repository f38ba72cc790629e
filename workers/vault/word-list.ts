// A word list of BIP-39, and how a typed word is found in it.
import { wordlist as english } from '@scure/bip39/wordlists/english.js';

/** In a list of Latin letters, no two words share their first four. Steel backups keep only those. */
const PREFIX_LENGTH = 4;

/** No two words differ only by an accent. The marks of Japanese are outside this range, and do tell words apart. */
const withoutAccents = (word: string) => word.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');

export class WordList {
  readonly language: string;
  readonly words: string[];
  readonly #indices = new Map<string, number>();

  constructor(language: string, words: string[]) {
    [this.language, this.words] = [language, words];
    words.map(withoutAccents).forEach((word, index) => {
      const shortest = /^[a-z]+$/.test(word) ? Math.min(PREFIX_LENGTH, word.length) : word.length;
      for (let length = shortest; length <= word.length; length++) this.#indices.set(word.slice(0, length), index);
    });
  }

  /** Of the word, with or without its accents, or of the word that starts with these four or more letters. */
  indexOf(typed: string): number | undefined {
    return this.#indices.get(withoutAccents(typed));
  }
}

export const ENGLISH = new WordList('English', english);
