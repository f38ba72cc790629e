// A message as the lines of CIP-20.

const MAX_LINE_BYTES = 64;

const encoder = new TextEncoder();
const fits = (text: string) => encoder.encode(text).length <= MAX_LINE_BYTES;

/** What a reader sees as one character, unless even that is too long for a line. */
function* characters(line: string): Generator<string> {
  for (const { segment } of new Intl.Segmenter().segment(line)) yield* fits(segment) ? [segment] : segment;
}

/** Its own lines, and more where one is too long. None for a blank message. */
export function messageLines(message: string): string[] {
  if (message.trim() === '') return [];
  const lines: string[] = [];
  for (const typed of message.toWellFormed().split(/\r\n?|\n/)) {
    let line = '';
    for (const character of fits(typed) ? [typed] : characters(typed)) {
      if (!fits(line + character)) {
        lines.push(line);
        line = '';
      }
      line += character;
    }
    lines.push(line);
  }
  return lines;
}
