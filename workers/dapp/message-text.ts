// A site's message as text to read before signing. What is read must be what is signed, so a character that cannot be
// seen, or that reorders those around it, is spelled out unless it is a part of how an emoji or a word is written.

export interface MessageText {
  /** Null unless the bytes are UTF-8 with nothing that could hide or reorder a part of them. */
  text: string | null;
  /** For text that has such characters: the text with each one's number in its place, as in `⟨U+202E⟩`. */
  exposed: string | null;
}

/** Scripts whose spelling needs the zero-width joiner or non-joiner, as Persian's does. */
const JOINING = ['Arab', 'Syrc', 'Nkoo', 'Mong', 'Deva', 'Beng', 'Guru', 'Gujr', 'Orya', 'Taml', 'Telu', 'Knda', 'Mlym']
  .concat('Sinh', 'Mymr', 'Khmr')
  .map((script) => String.raw`\p{scx=${script}}`)
  .join('');

/** Each takes one invisible character after a visible one, or a standard emoji whole, so none can carry hidden text. */
const SPELLINGS = [
  String.raw`(?=.[\u200D\uFE0F\u{E0020}-\u{E007E}\p{Emoji_Modifier}])\p{RGI_Emoji}`,
  String.raw`\p{Extended_Pictographic}[\uFE0E\uFE0F]`,
  String.raw`[[${JOINING}]--\p{C}--\p{DI}][\u200C\u200D]`,
  String.raw`\p{Ideographic}\p{Variation_Selector}`,
];
const HIDDEN = String.raw`[[\p{C}\p{DI}\p{Zl}\p{Zp}]--[\t\n\r]]`;
const SPELLING_OR_HIDDEN = new RegExp(`${SPELLINGS.join('|')}|(${HIDDEN})`, 'gv');
/** Bytes that are not meant as text may be valid UTF-8 by chance, but then they have these. */
const CONTROL = /(?![\t\n\r])\p{Cc}/u;

const numberOf = (character: string) => `⟨U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}⟩`;

function decoded(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function readMessage(bytes: Uint8Array): MessageText {
  const text = decoded(bytes);
  if (text === null || CONTROL.test(text)) return { text: null, exposed: null };
  const exposed = text.replace(SPELLING_OR_HIDDEN, (match, hidden?: string) => (hidden ? numberOf(hidden) : match));
  return exposed === text ? { text, exposed: null } : { text: null, exposed };
}
