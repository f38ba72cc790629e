// The address gap: as it is typed, and what the standard one would miss.
import { PerdixError } from '../../workers/client-api';
import { readGap, STANDARD_GAP } from '../../workers/wallet/typed';

/** Digits only, since a point or a comma groups thousands in one country and begins a fraction in another. */
export function parseGap(typed: string): number {
  const text = typed.trim();
  if (/^\d+$/.test(text)) return readGap(Number(text));
  const fault = text === '' ? 'Enter a gap' : `“${text}” cannot be read as a gap`;
  throw new PerdixError('input', `${fault}. Write it in digits alone, like 1000.`);
}

/** Whether a search with the standard gap finds all of these used addresses, given by their rising indices. */
export function standardSearchFinds(used: number[]): boolean {
  return used.every((index, at) => index - (used[at - 1] ?? -1) <= STANDARD_GAP);
}
