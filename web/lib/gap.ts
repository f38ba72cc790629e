// The address gap, as it is typed.
import { PerdixError } from '../../workers/client-api';
import { readGap } from '../../workers/wallet/typed';

/** Digits only, since a point or a comma groups thousands in one country and begins a fraction in another. */
export function parseGap(typed: string): number {
  const text = typed.trim();
  if (/^\d+$/.test(text)) return readGap(Number(text));
  const fault = text === '' ? 'Enter a gap' : `“${text}” cannot be read as a gap`;
  throw new PerdixError('input', `${fault}. Write it in digits alone, like 1000.`);
}
