// Reads the values in a mirror's JSON files. They come from a stranger, so each is checked for form and size: hashes
// become paths, and sizes become allocations.
import { PerdixError } from '../../base/errors';

/** What is wrong with a value. `parseFile` says which file it is in. */
export class Malformed extends Error {}

/** The bytes in a file's place are not JSON at all. */
export class NotJson extends PerdixError {}

export function object(value: unknown, where: string): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new Malformed(`${where} is not an object`);
  }
  return value as Record<string, unknown>;
}

export function count(value: unknown, where: string, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== 'number' || !Number.isSafeInteger(value) || value < 0) {
    throw new Malformed(`${where} is not a whole number`);
  }
  if (value > most) throw new Malformed(`${where} is ${value}, over the limit of ${most}`);
  return value;
}

export function hash(value: unknown, where: string): string {
  if (typeof value !== 'string' || !/^[0-9a-f]{64}$/.test(value)) throw new Malformed(`${where} is not 64 hex digits`);
  return value;
}

/** False if it is absent. */
export function flag(value: unknown, where: string): boolean {
  if (value !== undefined && typeof value !== 'boolean') throw new Malformed(`${where} is neither true nor false`);
  return value ?? false;
}

/** Megabytes of bare brackets would take the JSON parser seconds and a gigabyte. A chunk's entry has one in 150 bytes. */
function isMostlyBrackets(bytes: Uint8Array): boolean {
  const [openList, openObject] = [0x5b, 0x7b];
  let allowance = 1000 + bytes.length / 50;
  for (const byte of bytes) if (byte === openList || byte === openObject) allowance--;
  return allowance < 0;
}

export interface FileKind {
  /** For messages. */
  title: string;
  path: string;
  format: string;
  /** The newest that can be read. */
  version: number;
  mostBytes: number;
}

function fieldsOf(bytes: Uint8Array, { title, path, format, version, mostBytes }: FileKind) {
  if (bytes.length > mostBytes) throw new Malformed(`it is over the limit of ${mostBytes} bytes`);
  if (isMostlyBrackets(bytes)) throw new Malformed(`it has far more lists and objects than a ${title} of its size can`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new NotJson('source', `The ${title} is wrong: ${path} is not JSON, so this may not be a mirror.`);
  }
  const fields = object(json, path);
  if (fields.format !== format) throw new Malformed(`its format is not "${format}"`);
  const found = count(fields.version, 'version');
  if (found < 1 || found > version) {
    const advice = `this app reads up to version ${version}. Update the app, or use another source`;
    throw new PerdixError('unsupported', `The ${title} has version ${found}, and ${advice}.`);
  }
  return fields;
}

/** Checks a file's size, format and version, and has `read` take the rest. */
export function parseFile<T>(bytes: Uint8Array, kind: FileKind, read: (fields: Record<string, unknown>) => T): T {
  try {
    return read(fieldsOf(bytes, kind));
  } catch (error) {
    if (error instanceof Malformed) throw new PerdixError('source', `The ${kind.title} is wrong: ${error.message}.`);
    throw error;
  }
}
