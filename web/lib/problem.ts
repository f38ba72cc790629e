// Failures as the user reads them: a title that names the kind of cause, and the message that names the cause itself.
import { PerdixError } from '../../workers/client-api';
import type { ErrorKind } from '../../workers/types';

export interface Problem {
  kind: ErrorKind;
  title: string;
  message: string;
}

const TITLES: Record<ErrorKind, string> = {
  input: 'Perdix cannot use that',
  source: 'The source could not be used',
  storage: 'Perdix cannot use its storage',
  unsupported: 'Perdix cannot do this here',
  internal: 'Something went wrong in Perdix',
};

/** The engine's messages are written to follow "perdix: " as well. */
export function sentence(message: string): string {
  const capitalised = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

export function problemOf(error: unknown): Problem {
  const kind = error instanceof PerdixError ? error.kind : error instanceof DOMException ? 'storage' : 'internal';
  return { kind, title: TITLES[kind], message: sentence(error instanceof Error ? error.message : String(error)) };
}
