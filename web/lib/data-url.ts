/** The bytes of a `data:` URL. Undefined if its Base64 is damaged. */
export function bytesOfDataUrl(uri: string): Uint8Array | undefined {
  const comma = uri.indexOf(',');
  // One character for each byte of its UTF-8, with the escapes undone. Many minters leave # and % unescaped.
  const binary = Array.from(new TextEncoder().encode(uri.slice(comma + 1)), (byte) => String.fromCharCode(byte))
    .join('')
    .replace(/%([\da-f]{2})/gi, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)));
  try {
    const isBase64 = /;\s*base64\s*$/i.test(uri.slice(0, comma));
    return Uint8Array.from(isBase64 ? atob(binary) : binary, (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}
