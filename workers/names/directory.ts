// The named pools or DReps of one ledger: each id with the document that has its hash.
import { hasDisguisedLetters, outlineOf } from '../base/look-alike';
import type { DocumentHashes } from '../protocol/types';
import type { Resemblance } from './names-api';

/** What it is known by comes first: a pool's ticker, or a DRep's name. */
type Labels<Content> = (content: Content) => [string, ...string[]];

/** A label that is all punctuation has no outline, and stands for itself. */
const keyOf = (label: string) => outlineOf(label) || label;

export class Directory<Content> {
  readonly #entries = new Map<string, { name: Content & Resemblance; keys: string[] }>();

  constructor(hashes: DocumentHashes['pools'], documents: Map<string, Content>, labelsOf: Labels<Content>) {
    const counts = new Map<string | undefined, number>();
    for (const { id, hash } of hashes) {
      const content = documents.get(hash);
      if (!content) continue;
      const labels = labelsOf(content);
      const keys = labels.map(keyOf);
      this.#entries.set(id, { name: { ...content, namesakes: 0, disguised: hasDisguisedLetters(labels[0]) }, keys });
      counts.set(keys[0], (counts.get(keys[0]) ?? 0) + 1);
    }
    for (const { name, keys } of this.#entries.values()) name.namesakes = counts.get(keys[0])! - 1;
  }

  get(id: string) {
    return this.#entries.get(id)?.name;
  }

  /** The ids, best match first. Among equals, those whose letters are disguised come last. */
  find(text: string, whole: boolean): string[] {
    const sought = keyOf(text.trim().replace(/^\$/, ''));
    if (sought === '') return [];
    const ranked = [...this.#entries].map(([id, { name, keys }]) => {
      const tests = [
        keys[0] === sought,
        keys.some((key) => key.startsWith(sought)),
        keys.some((key) => key.includes(sought)),
      ];
      return { id, rank: tests.indexOf(true), disguised: Number(name.disguised) };
    });
    const found = ranked.filter(({ rank }) => (whole ? rank === 0 : rank >= 0));
    return found.sort((a, b) => a.rank - b.rank || a.disguised - b.disguised).map(({ id }) => id);
  }
}
