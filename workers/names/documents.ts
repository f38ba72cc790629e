// What is taken from each kind of document. Strangers write them, so every text is cleaned and cut to a length, and a
// field of the wrong type counts as missing.
import { printable } from '../base/printable';
import { hashOf, jsonIn, NAME_LIMITS, type NameKind } from './files';
import type { AnchorText, DRepName, PoolName, Resemblance } from './names-api';

export interface Contents {
  pools: Omit<PoolName, keyof Resemblance>;
  dreps: Omit<DRepName, keyof Resemblance>;
  proposals: AnchorText;
  /** The entry's JSON, which is parsed only for the tokens that are looked up. */
  registry: string;
}

/** The key is the document's hash, or in the registry its subject. */
export type Entry<Kind extends NameKind> = [key: string, content: Contents[Kind]];

type Fields = Record<string, unknown>;

const SUBJECT = /^[0-9a-f]{56}([0-9a-f]{2}){0,32}$/i;
/** CIP-108 sets no limit on a proposal's motivation and rationale. */
const LONGEST_ESSAY = 20_000;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});

/** JSON-LD may wrap a value in an object. */
const unwrapped = (value: unknown) => fieldsOf(value)['@value'] ?? value;

function paragraphs(field: unknown, longest: number): string {
  const value = unwrapped(field);
  if (typeof value !== 'string') return '';
  const spaced = value
    .slice(0, 4 * longest)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\t', ' ');
  // A tall pile of accents would cover the lines around it.
  const letters = [
    ...printable(spaced)
      .replace(/(\p{M}{3})\p{M}+/gu, '$1')
      .trim(),
  ];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join('')}…` : letters.join('');
}

/** Empty if nothing of it can be seen. */
function line(field: unknown, longest: number): string {
  const text = paragraphs(field, longest).replace(/\s+/g, ' ');
  return /[^\s\u2800\p{Default_Ignorable_Code_Point}]/u.test(text) ? text : '';
}

const READERS: { [Kind in Exclude<NameKind, 'registry'>]: (document: Fields) => Contents[Kind] | undefined } = {
  pools(document) {
    // A ticker should have three to five characters, but the ledger cannot enforce that.
    const ticker = line(document.ticker, 9);
    if (!ticker) return undefined;
    const [name, description] = [line(document.name, 50), line(document.description, 255)];
    return { ticker, name, description, homepage: line(document.homepage, 128) };
  },

  dreps(document) {
    const body = fieldsOf(document.body);
    const name = line(body.givenName, 80);
    if (!name) return undefined;
    const unlisted = unwrapped(body.doNotList);
    return {
      name,
      objectives: paragraphs(body.objectives, 1000),
      motivations: paragraphs(body.motivations, 1000),
      qualifications: paragraphs(body.qualifications, 1000),
      unlisted: unlisted === true || unlisted === 'true',
    };
  },

  proposals(document) {
    const body = fieldsOf(document.body);
    const text = {
      title: line(body.title, 80),
      abstract: paragraphs(body.abstract, 2500),
      motivation: paragraphs(body.motivation, LONGEST_ESSAY),
      rationale: paragraphs(body.rationale, LONGEST_ESSAY),
      comment: paragraphs(body.comment, LONGEST_ESSAY),
    };
    return Object.values(text).some(Boolean) ? text : undefined;
  },
};

/** A registry entry's subject in lower case, or undefined if the value is no such entry. */
export function subjectOf(document: unknown): string | undefined {
  const { subject } = fieldsOf(document);
  return typeof subject === 'string' && SUBJECT.test(subject) ? subject.toLowerCase() : undefined;
}

/** Undefined if it is too large, or says nothing of what its kind should. */
export function readDocument<Kind extends NameKind>(kind: Kind, text: string): Entry<Kind> | undefined {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length > NAME_LIMITS[kind].document) return undefined;
  const document = fieldsOf(jsonIn(text));
  if (kind === 'registry') {
    const subject = subjectOf(document);
    return subject ? ([subject, text] as Entry<Kind>) : undefined;
  }
  const content = READERS[kind as keyof typeof READERS](document);
  return content && ([hashOf(bytes), content] as Entry<Kind>);
}
