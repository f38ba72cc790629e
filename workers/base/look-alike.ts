// Tells names that a reader could take for each other.

/** Each Latin letter, and the letters of other alphabets and the signs that pass for it. A capital I passes for an l. */
const DOUBLES: Record<string, string> = {
  a: 'АаΑαΛɑᴀᎪꭺꓮᗅⲀⲁⱯɐ',
  b: 'ВЬΒβвьʙᏴꓐᗷƄ',
  c: 'СсϹϲᴄᏟꓚⲤⲥ',
  d: 'ԁԀᴅᎠꭰᏧꓓꓒᗞᗪĐđÐƊɗ',
  e: 'ЕеΕεᴇᎬꓰ',
  f: 'ϜꜰꓝƑƒ',
  g: 'ԌɡԍɢᏀꓖց',
  h: 'НһΗнҺʜᎻꓧհĦħ',
  j: 'ЈјϳͿᴊᎫꓙ',
  k: 'КкΚκᴋᏦꓗ',
  l: 'Ii1|ıІіӀӏΙιǀɪʟᏞꓡꓲŁł',
  m: 'МмΜϺᴍᎷꓟ',
  n: 'Νηпɴꓠո',
  o: '0ОоΟοσØøᴏꓳօՕⲞⲟ',
  p: 'РрΡρᴘᏢꓑⲢⲣ',
  q: 'Ԛԛզ',
  r: 'ʀᎡᏒꓣ',
  s: 'ЅѕꜱᏚᏕꓢՏ',
  t: 'ТтΤτᴛᎢꓔ',
  u: 'υսμᴜꓴՍᑌ',
  v: 'νѴѵᴠᏙꓦ',
  w: 'ԜԝωѡᴡᎳꓪ',
  x: 'ХхΧχꓫ',
  y: 'УуҮΥγүʏꓬ',
  z: 'ΖᴢᏃꓜ',
};

const LATIN = new Map(Object.entries(DOUBLES).flatMap(([latin, doubles]) => [...doubles].map((it) => [it, latin])));

/** White capitals in black circles, in black squares and as the halves of flags. Unicode does not fold these. */
const FRAMED_ALPHABETS = [0x1f150, 0x1f170, 0x1f1e6];

/** With each letter in its plainest form. A trademark sign goes, since it would become letters. */
export function plainLetters(text: string): string {
  const unframed = [...text.replace(/[™℠]/g, '')].map((letter) => {
    const code = letter.codePointAt(0)!;
    const first = FRAMED_ALPHABETS.find((start) => code >= start && code < start + 26);
    return first ? String.fromCharCode(0x41 + code - first) : letter;
  });
  return unframed.join('').normalize('NFKD');
}

/** The same for texts that differ only in case, width, accents, spaces, punctuation or letters that look alike. */
export function outlineOf(text: string): string {
  const letters = [...plainLetters(text)].map((letter) => LATIN.get(letter) ?? letter.toLowerCase());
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
