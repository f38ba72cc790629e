// Reads a recovery phrase (BIP-39) as people type and paste it.
import { validateMnemonic } from '@scure/bip39';
import { WalletError } from '../base/wallet-errors';
import { nearestWord } from '../base/nearest-word';
import { ENGLISH, type WordList } from './word-list';

export const PHRASE_LENGTHS = [12, 15, 18, 21, 24] as const;

/** The length of a Daedalus wallet's phrase in the Byron era. Its words do not tell it from any other of that length. */
export const DAEDALUS_LENGTH = 12;
/** A paper wallet has two phrases in a row, each with its own checksum. The second is the key to the first. */
export const PAPER_WALLET = { length: 27, scrambled: 18 };

const MAX_TEXT = 10_000;
const MAX_SHOWN = 20;

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const RUN = /[\p{L}\p{M}\d\p{Default_Ignorable_Code_Point}]+/gu;
/** Each Chinese character is a word, and is often written without spaces. */
const TOKEN = /\d+|\p{Script=Han}|[^\d \p{Script=Han}]+/gu;

const isNumber = (token: string) => /^\d+$/.test(token);

/** An invisible character or a digit may part two words, or be a slip within one. The word list decides. */
function tokensOf(run: string, list: WordList): string[] {
  const visible = run.replace(INVISIBLE, '');
  const readings = [visible, run.replace(INVISIBLE, ' ')].map((text): string[] => text.match(TOKEN) ?? []);
  const unknown = (tokens: string[]) => tokens.filter((it) => !isNumber(it) && list.indexOf(it) === undefined).length;
  const sound = readings.find((tokens) => unknown(tokens) === 0);
  if (sound) return sound;
  if (/\p{Script=Han}/u.test(run)) return readings[0]!;
  // Many words run together with one mistyped, or else a single word such as "c0in".
  return readings.find((tokens) => tokens.length > 3 && unknown(tokens) === 1) ?? visible.match(/^\d+|.+/g)!;
}

/** Numbered columns come out of a copy row by row, so where each word has its own number, that gives the order. */
export function typedWords(text: string, list: WordList): string[] {
  if (text.length > MAX_TEXT) throw new WalletError('badPhrase', 'This text is far too long for a recovery phrase.');
  const tokens = (text.normalize('NFKC').toLowerCase().match(RUN) ?? []).flatMap((run) => tokensOf(run, list));
  const words = tokens.filter((token) => !isNumber(token));
  const numbers = tokens.filter(isNumber).map(Number);
  if (numbers.length !== words.length || new Set(numbers).size !== words.length) return words;
  return words
    .map((word, at) => ({ word, number: numbers[at]! }))
    .sort((a, b) => a.number - b.number)
    .map(({ word }) => word);
}

function wrongWord(word: string, position: number, { language, words }: WordList): WalletError {
  const shown = word.length > MAX_SHOWN ? `${word.slice(0, MAX_SHOWN)}…` : word;
  // Every Chinese word is one character away from every other.
  const suggestion = word.length > 1 ? nearestWord(shown.normalize('NFKD'), words)?.normalize('NFC') : undefined;
  return new WalletError(
    'badPhrase',
    `Word ${position}, "${shown}", is not in the ${language} list of recovery words.` +
      (suggestion ? ` Did you mean "${suggestion}"?` : ''),
    { position: String(position), ...(suggestion && { suggestion }) },
  );
}

/** The typed words as the list spells them. Throws a `WalletError` that names the first one that it lacks. */
export function listedWords(text: string, list: WordList): string[] {
  return typedWords(text, list).map((word, at) => {
    const index = list.indexOf(word);
    if (index === undefined) throw wrongWord(word, at + 1, list);
    return list.words[index]!;
  });
}

export const wrongChecksum = () =>
  new WalletError(
    'badPhrase',
    "The phrase's checksum is wrong. Each word is a recovery word, but one is not the right one, or they are out of order.",
  );

/** As `readPhrase`, in the language of any list. */
export function readPhraseIn(text: string, list: WordList): string[] {
  const words = listedWords(text, list);
  if (words.length === PAPER_WALLET.length) {
    throw new WalletError(
      'legacyPhrase',
      'A phrase of 27 words is from a Daedalus paper wallet of the Byron era. ' +
        'It cannot be restored as a wallet, but Perdix can move its funds into a new one.',
    );
  }
  if (!PHRASE_LENGTHS.some((length) => length === words.length)) {
    const message = `A recovery phrase has 12, 15, 18, 21 or 24 words, and this one has ${words.length}.`;
    throw new WalletError('badPhrase', message, { count: String(words.length) });
  }
  if (!validateMnemonic(words.join(' '), list.words)) throw wrongChecksum();
  return words;
}

/** An English phrase's words, in order. Throws a `WalletError` that names the wrong word, count or checksum. */
export const readPhrase = (text: string): string[] => readPhraseIn(text, ENGLISH);
