/** What is wrong with a copy of a phrase, if anything. It never gives a word away, or the copy would stay wrong. */
export function backupFault(words: string[], typed: string): string | undefined {
  const copy =
    typed
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const wrong = copy.slice(0, words.length).findIndex((word, at) => word !== words[at]);
  if (wrong >= 0)
    return `Word ${wrong + 1} is not the one that you were shown. Go back, and compare it with your copy.`;
  if (copy.length !== words.length) return `The phrase has ${words.length} words, and this has ${copy.length}.`;
  return undefined;
}
