// CIP-20 messages as text to read.
import { printable } from '../printable';

const LINE_BYTES = 64;

const utf8 = new TextEncoder();

/** Metadata holds no longer string, so a line with no room for the next character was cut, and goes on in the next. */
function goesOn(line: string, [next = '']: string): boolean {
  return utf8.encode(line + next).length > LINE_BYTES;
}

export function messageText(lines: string[] = []): string {
  return printable(
    lines.map((line, at) => (at === 0 || goesOn(lines[at - 1] ?? '', line) ? line : `\n${line}`)).join(''),
  );
}
