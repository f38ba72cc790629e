// The shared data's tables, which quote no field.
import { readFileSync } from 'node:fs';

/** One object a row, with the fields that the first line names. */
export function readCsv(path) {
  const [names, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
}
