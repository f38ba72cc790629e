// Lovelace written as ada, and any other count with a decimal point. It goes through BigInt, and never through a float.
import type { Amount } from '../protocol/types';

export const ADA_PLACES = 6;
export const LOVELACE_PER_ADA = 10n ** BigInt(ADA_PLACES);

export interface DecimalStyle {
  /** Commas between the thousands. */
  grouped?: boolean;
  /** A gain has a plus. */
  signed?: boolean;
  /** No zeros at the end of the fraction, and no point if nothing follows it. */
  trimmed?: boolean;
  /** A hyphen unless given, since other programs read that. */
  minus?: string;
}

/** A count of smallest units, of which 10 to the power of `places` make a whole one. Exact. */
export function formatDecimal(count: Amount | bigint, places: number, style: DecimalStyle = {}): string {
  const { grouped, signed, trimmed, minus = '-' } = style;
  const [value, one] = [BigInt(count), 10n ** BigInt(places)];
  const size = value < 0n ? -value : value;
  const sign = value < 0n ? minus : signed && value > 0n ? '+' : '';
  const whole = size / one;
  const fraction = places === 0 ? '' : `.${String(size % one).padStart(places, '0')}`;
  return (
    sign + (grouped ? whole.toLocaleString('en-US') : whole) + (trimmed ? fraction.replace(/\.?0*$/, '') : fraction)
  );
}

/** With no style, it has all six decimals, as in "-1234.500000". */
export const formatAda = (lovelace: Amount | bigint, style?: DecimalStyle) =>
  formatDecimal(lovelace, ADA_PLACES, style);
