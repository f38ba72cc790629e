// Tells names that a reader could take for each other.

/** Each Latin letter, and the Cyrillic and Greek letters and the signs that pass for it. A capital I passes for an l. */
const DOUBLES: Record<string, string> = {
  a: 'АаΑαɑ',
  b: 'ВЬΒβ',
  c: 'СсϹϲ',
  d: 'ԁ',
  e: 'ЕеΕ',
  g: 'Ԍɡԍ',
  h: 'НһΗ',
  j: 'Јјϳ',
  k: 'КкΚκ',
  l: 'Ii1|ıІіӀӏΙιǀ',
  m: 'МмΜϺ',
  n: 'Νηп',
  o: '0ОоΟοσØø',
  p: 'РрΡρ',
  q: 'Ԛԛ',
  s: 'Ѕѕ',
  t: 'ТтΤτ',
  u: 'υս',
  v: 'νѴѵ',
  w: 'Ԝԝω',
  x: 'ХхΧχ',
  y: 'УуҮΥγ',
  z: 'Ζ',
};

const LATIN = new Map(Object.entries(DOUBLES).flatMap(([latin, doubles]) => [...doubles].map((it) => [it, latin])));

/** The same for texts that differ only in case, width, accents, spaces, punctuation or letters that look alike. */
export function outlineOf(text: string): string {
  const letters = [...text.normalize('NFKD')].map((letter) => LATIN.get(letter) ?? letter.toLowerCase());
  const joined = letters.join('').replace(/[\p{M}\p{P}\s\p{Default_Ignorable_Code_Point}]/gu, '');
  return joined.replaceAll('rn', 'm').replaceAll('vv', 'w');
}

/** Whether a word of it seems to be in Latin letters, and yet has some from another alphabet or invisible ones. */
export function hasDisguisedLetters(text: string): boolean {
  const isDisguise = (letter: string) =>
    /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}]/u.test(letter) && LATIN.has(letter);
  const isHidden = (letter: string) => /\p{Default_Ignorable_Code_Point}/u.test(letter);
  // A Russian or Greek name may have a word that happens to look Latin, which is no disguise.
  const seemsLatin = /^[a-z\d]+$/.test(outlineOf(text));
  return text.split(' ').some((word) => {
    const mixes = /[a-z]/i.test(word) || seemsLatin;
    return mixes && /^[a-z\d]+$/.test(outlineOf(word)) && [...word].some((it) => isDisguise(it) || isHidden(it));
  });
}
