// RFC 4180 tables that a spreadsheet may open: whoever sends the wallet a token or a message writes into them.

/** A number is written as it is, so that a negative one stays a number. Anything else is made harmless. */
export type Column = 'number' | 'text';

export type Line<Columns> = Partial<Record<keyof Columns, string | number | null>>;

/** Where a formula could begin. In many locales a spreadsheet cuts lines at semicolons, whatever the quotes say. */
const BEFORE_FORMULA = /(?<=^|;)(?=[\s"\p{Cf}]*[-=+@－＝＋＠])/gu;

function textCell(text: string): string {
  const harmless = text.replaceAll('\n', ' ').replace(BEFORE_FORMULA, "'");
  return /[",;]/.test(harmless) ? `"${harmless.replaceAll('"', '""')}"` : harmless;
}

/** A line at a time. Text must be `printable` already. */
export function* table<Columns extends Record<string, Column>>(
  columns: Columns,
  lines: Iterable<Line<Columns>>,
): Generator<string> {
  const names = Object.keys(columns);
  const cell = (name: string, value: string | number) =>
    columns[name] === 'text' && value !== '' ? textCell(String(value)) : value;
  yield `${names.join(',')}\r\n`;
  for (const line of lines) yield `${names.map((name) => cell(name, line[name] ?? '')).join(',')}\r\n`;
}
