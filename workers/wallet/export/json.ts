// The history as JSON: a `Statement`, written a row at a time.
import type { LazyStatement } from './statement';

/** The same text as `JSON.stringify` gives with that `indent`, and a line's end. */
export function* jsonLines(statement: LazyStatement, indent = 2): Generator<string> {
  const lineAt = (depth: number) => (indent > 0 ? `\n${' '.repeat(depth * indent)}` : '');
  const frame = JSON.stringify({ ...statement, rows: [] }, null, indent);
  // A quote inside a string is escaped, so only the key itself matches.
  const split = frame.indexOf('[', frame.indexOf('"rows":')) + 1;
  yield frame.slice(0, split);
  let comma = '';
  for (const row of statement.rows) {
    yield comma + lineAt(2) + JSON.stringify(row, null, indent).replaceAll('\n', lineAt(2));
    comma = ',';
  }
  yield `${comma && lineAt(1)}${frame.slice(split)}\n`;
}
