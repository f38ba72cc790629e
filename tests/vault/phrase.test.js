import { describe, expect, test } from 'vitest';
import { readPhrase } from '../../workers/vault/phrase.ts';

const WORDS = 'test walk nut penalty hip pave soap entry language right filter choice'.split(' ');
const numbered = (write) => WORDS.map((word, at) => write(at + 1, word));
const withWord = (position, word) => WORDS.with(position - 1, word).join(' ');
const acrossRows = (cells) => [0, 1, 2, 3].map((row) => [0, 4, 8].map((top) => cells[top + row]).join('\t')).join('\n');
const fullWidth = (text) => text.replace(/[!-~]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));

function refusal(text) {
  try {
    readPhrase(text);
  } catch (error) {
    return error;
  }
  throw new Error('The phrase was accepted');
}

describe('a pasted phrase survives', () => {
  test.each(
    Object.entries({
      capitals: WORDS.join(' ').toUpperCase(),
      '"1. word"': numbered((n, word) => `${n}. ${word}`).join('\r\n'),
      '"1)word"': numbered((n, word) => `${n})${word}`).join(' '),
      '"01-word"': numbered((n, word) => `${String(n).padStart(2, '0')}-${word}`).join(' '),
      'numbers with nothing between': numbered((n, word) => n + word).join(''),
      'numbers on lines of their own': numbered((n, word) => `${n}\n${word}`).join('\n'),
      'numbered columns read across rows': acrossRows(numbered((n, word) => `${n}. ${word}`)),
      'two cards that both count from one': numbered((n, word) => `${((n - 1) % 6) + 1} ${word}`).join(' '),
      'commas and quotes': JSON.stringify(WORDS),
      'curly quotes': `“${WORDS.join(', ')}.”`,
      'odd spaces': `\ufeff ${WORDS.join('\u00a0\u2003\u3000')}\n`,
      'invisible spaces between words': WORDS.join('\u200b'),
      'invisible characters within words': withWord(4, '\u200epen\u00adal\u200bty'),
      'full-width letters and digits': fullWidth(acrossRows(numbered((n, word) => `${n}.${word}`))),
      ligatures: withWord(11, '\ufb01lter'),
    }),
  )('%s', (_, text) => expect(readPhrase(text)).toEqual(WORDS));
});

describe('a bad phrase', () => {
  test.each([
    ['penatly', 'penalty'],
    ['langauge', 'language'],
    ['lagnuage', 'language'],
    ['ch0ice', 'choice'],
    ['fiilter', 'filter'],
  ])('has "%s" named by position, with "%s" suggested', (typed, suggestion) => {
    const error = refusal(withWord(5, typed));
    expect(error).toMatchObject({ code: 'badPhrase', kind: 'input', details: { position: '5', suggestion } });
    expect(error.message).toMatch(new RegExp(`^Word 5, "${typed}", .* "${suggestion}"\\?$`));
  });

  test('has the wrong word named by its own number', () => {
    const cells = numbered((n, word) => `${n}. ${n === 9 ? 'lnguage' : word}`);
    expect(refusal(acrossRows(cells)).details).toEqual({ position: '9', suggestion: 'language' });
    expect(refusal(WORDS.with(8, 'lnguage').join('\u200b')).details.position).toBe('9');
  });

  test('gets no suggestion where nothing is near, and a long word is cut', () => {
    const error = refusal(withWord(1, 'z'.repeat(5000)));
    expect(error.details).toEqual({ position: '1' });
    expect(error.message.length).toBeLessThan(120);
    expect(refusal('zoo '.repeat(1e6)).message).toMatch(/too long/);
  });

  test('has its count named', () => {
    expect(refusal(WORDS.slice(1).join(' ')).message).toMatch(/12, 15, 18, 21 or 24 words, and this one has 11/);
    expect(refusal(' \u200b ').details).toEqual({ count: '0' });
  });

  test('has its checksum named', () => expect(refusal(withWord(12, 'zone')).message).toMatch(/checksum/));

  test('is known for a paper wallet by its 27 words', () => {
    expect(refusal('zoo '.repeat(27))).toMatchObject({
      code: 'legacyPhrase',
      message: expect.stringMatching(/Daedalus paper wallet/),
    });
  });
});
