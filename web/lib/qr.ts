import { encode } from 'uqr';

/** The quiet zone that the standard asks for. */
const BORDER = 4;

/** A QR code's dark modules as an SVG path, in a square of `size` units. */
export function qrCode(text: string): { size: number; path: string } {
  const { size, data } = encode(text, { ecc: 'M', border: BORDER });
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
  return { size, path };
}
