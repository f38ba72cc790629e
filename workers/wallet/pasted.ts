// Identifiers as they come off a clipboard. No message here repeats the text, which may be a secret pasted by mistake.
import { bech32 } from '@scure/base';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const LIST_MARK = /^\s*(?:[#(]?\d{1,3}(?:[.):]|\s)|[-*•–—>])\s*/u;
const LEADING_MARKS = /^["'`<([«»‹›\p{Pi}\p{Pf}„‚]+/u;
const TRAILING_MARK = /["'`>)\].,;«»‹›\p{Pi}\p{Pf}]/u;
const BECH32_ALPHABET = /^[qpzry9x8gf2tvdw0s3jn54khce6mua7l]*$/;

/** A link to pools or to a DRep: its authority, and all that follows. */
export const DELEGATION_LINK = /^(?:web\+)?cardano:\/\/(stake|drep)((?:[/?].*)?)$/i;

/** Without spaces of any kind, and without the numbering, quotes and punctuation around it. */
export function tidy(text: string): string {
  const bare = text.normalize('NFKC').replace(INVISIBLE, '').replace(LIST_MARK, '').replace(/\s/g, '');
  let end = bare.length;
  while (end > 0 && TRAILING_MARK.test(bare.charAt(end - 1))) end--;
  return bare.slice(0, end).replace(LEADING_MARKS, '');
}

/** The prefix of what is meant as Bech32, in lower case, whether or not the rest is sound. */
export const prefixOf = (text: string) => /^([a-z]+(?:25519e?)?(?:_[a-z]+)*)1/.exec(text.toLowerCase())?.[1];

/** The bytes of Bech32 text in any case. `fail` is told what is wrong, in words that follow "This address". */
export function bech32Bytes(text: string, fail: (fault: string) => never): Uint8Array {
  const lower = text.toLowerCase();
  if (lower.includes('...')) fail('is abbreviated. Copy all of it');
  if (!BECH32_ALPHABET.test(lower.slice(lower.indexOf('1') + 1))) {
    fail('has a character that does not belong in it. Copy it again');
  }
  const decoded = bech32.decodeUnsafe(lower, false);
  const bytes = decoded && bech32.fromWordsUnsafe(decoded.words);
  return bytes || fail('fails its checksum: a character is wrong or missing. Copy it again');
}

export const bech32Text = (prefix: string, bytes: Uint8Array): string =>
  bech32.encode(prefix, bech32.toWords(bytes), false);

const KINDS: [RegExp, string][] = [
  [/(^xprv|_x?sk)$/, 'a private key, which you should never share'],
  [/(^xpub|_x?[vp]k)$/, 'a public key'],
  [/^addr(_test)?$/, 'a payment address'],
  [/^stake(_test)?$/, 'a stake address'],
  [/^pool$/, 'a pool id'],
  [/^drep(_vkh|_script)?$/, 'a DRep id'],
  [/(^script|_vkh)$/, 'the hash of a key or a script'],
  [/^asset$/, "a token's fingerprint"],
];

/** What the text is instead of what was asked for, if that can be told. */
export function kindOf(text: string): string | undefined {
  if (DELEGATION_LINK.test(tidy(text))) return 'a link for delegating, which the search box opens';
  const prefix = prefixOf(tidy(text));
  if (prefix) return KINDS.find(([pattern]) => pattern.test(prefix))?.[1];
  const words = text.match(/(?<![a-z])[a-z]{3,8}(?![a-z])/gi)?.length ?? 0;
  const isPhrase = words >= 12 && !/[a-z]\d+[a-z]/i.test(text);
  return isPhrase ? 'a recovery phrase, which you should never share' : undefined;
}
