// Reads a site's arguments. They have been through JSON, so one that was left out may be null.
import { hex } from '@scure/base';
import { invalidRequest, PaginateError } from './errors';

/** Eight times the largest transaction. */
const MOST_BYTES = 128 * 1024;

export const isAbsent = (param: unknown) => param === undefined || param === null;

export function atMost(count: number, params: unknown[]): unknown[] {
  if (params.slice(count).every(isAbsent)) return params;
  throw invalidRequest(`This method takes ${count === 0 ? 'no arguments' : `at most ${count}`}.`);
}

export const isHex = (text: string) => text.length % 2 === 0 && !/[^0-9a-f]/i.test(text);

export function readBytes(param: unknown, name: string): Uint8Array {
  if (typeof param !== 'string' || !isHex(param)) throw invalidRequest(`The ${name} must be a string of hex bytes.`);
  if (param.length > 2 * MOST_BYTES) throw invalidRequest(`The ${name} has more than ${MOST_BYTES} bytes.`);
  return hex.decode(param);
}

/** Each is checked after all those before it, so the work grows with the square of their number. */
const MOST_IN_A_BATCH = 50;

export function readBatch(param: unknown): unknown[] {
  if (Array.isArray(param) && param.length > 0 && param.length <= MOST_IN_A_BATCH) return param;
  throw invalidRequest(`The transactions must be a list of 1 to ${MOST_IN_A_BATCH}.`);
}

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** The part of a list that `paginate` asks for. The first page of an empty list is empty, and no error. */
export function readPage(paginate: unknown, total: number): { offset: number; limit: number } {
  if (isAbsent(paginate)) return { offset: 0, limit: total };
  const { page, limit } = paginate as Record<string, unknown>;
  if (!isCount(page) || !isCount(limit) || limit === 0) {
    throw invalidRequest('Pagination needs a whole `page` from 0 and a whole `limit` from 1.');
  }
  const pages = Math.ceil(total / limit);
  if (page > 0 && page >= pages) throw new PaginateError(pages);
  return { offset: page * limit, limit };
}
