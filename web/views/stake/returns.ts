// How a pool's return for one epoch is shown.
import type { ChainParameters } from '../../../workers/protocol';

const DAY_MS = 86_400_000;

const percent = new Intl.NumberFormat('en-US', { style: 'percent', minimumFractionDigits: 2 });
const smallPercent = new Intl.NumberFormat('en-US', { style: 'percent', maximumSignificantDigits: 3 });

export interface ReturnScale {
  /** Follows a figure: "per year". */
  unit: string;
  text(rate: number): string;
}

/** A year's worth, without compounding. A year of a private network's short epochs would mean nothing. */
export function returnScale({ slots, slotMs }: ChainParameters['epoch']): ReturnScale {
  const days = (slots * slotMs) / DAY_MS;
  if (days < 1) return { unit: 'per epoch', text: (rate) => smallPercent.format(rate) };
  return { unit: 'per year', text: (rate) => percent.format((rate * 365) / days) };
}

export const UNRECORDED =
  'This device records returns at each epoch boundary that it checks. Chain data from a snapshot, or from Perdix 0.1.0, has none for the time before.';
