// A whole transaction in a request or a reply, where it is in hex or Base64.
import { base64, hex } from '@scure/base';
import type { Field } from './fields';

const LONGEST_TEXT = 1 << 20;

/** In hex. The Base64 of a transaction begins with "g" or "h", so it never passes for hex. */
export function transactionIn(body: Field): string {
  const field = body.get('transaction');
  const text = field.text(1, LONGEST_TEXT);
  try {
    return hex.encode(/^[\da-f]+$/i.test(text) ? hex.decode(text) : base64.decode(text));
  } catch {
    return field.refuse('a transaction in hex or Base64');
  }
}

export const toBase64 = (cbor: string) => base64.encode(hex.decode(cbor));

/** What turns hex into the `encoding` that a body asks for. */
export function encoderIn(body: Field): (cbor: string) => string {
  const field = body.optional('encoding');
  if (field?.value === 'base16') return (cbor) => cbor;
  return !field || field.value === 'base64' ? toBase64 : field.refuse('"base16" or "base64"');
}
