// A transaction as a file: the text envelope that cardano-cli signs and submits.
import { PerdixError } from '../../client-api';
import { MAX_SUBMIT_BYTES } from '../../mirror/submit';
import type { Era } from '../../types';

export function transactionFile(cbor: string, era: Era, { signed = true } = {}): string {
  const type = `${signed ? 'Witnessed' : 'Unwitnessed'} Tx ${era}Era`;
  return `${JSON.stringify({ type, description: 'Ledger Cddl Format', cborHex: cbor }, null, 4)}\n`;
}

/** Its CBOR in hex. A key's file has the same envelope, so the type is checked before the contents go anywhere. */
export async function readTransactionFile(file: Blob): Promise<string> {
  try {
    const { type, cborHex } = JSON.parse(await file.slice(0, 4 * MAX_SUBMIT_BYTES).text()) as Record<string, string>;
    if (/\bTx \w+Era$/.test(type!) && /^([0-9a-f]{2})+$/i.test(cborHex!)) return cborHex!;
  } catch {
    // The parser's message would quote the file.
  }
  throw new PerdixError('input', "This is not a transaction in cardano-cli's format.");
}
